// Equilibria of a table of payoffs, for tools that make finite games of their own.
#pragma once

#include <optional>

#include "finite/table.hpp"
#include "skerry/detail/run.hpp"

namespace skerry::finite {

/// An equilibrium, the same one each time. Its regret is usually within 1e-13 of what a typical
/// wrong strategy loses, and never above 1e-7 of that or of the penalties in play. A payoff that is
/// not finite is the worst there is. Gives up after about `max_operations` flops, or when the run
/// must halt.
std::optional<Mixed> solve(const Table& table, detail::Run& run, double max_operations);

struct Listing {
  std::vector<Mixed> equilibria;
  std::vector<bool> stable;  ///< Under best response: whether each is strict.
  bool complete = false;     ///< Whether it is known that there are no others, pure or mixed.
  bool continuum = false;    ///< Whether there are infinitely many.
};

/// The distinct equilibria that so much work finds, with the pure ones first.
Listing list(const Table& table, detail::Run& run, double max_operations);

}  // namespace skerry::finite
