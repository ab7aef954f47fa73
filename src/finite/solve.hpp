// Equilibria of a table of payoffs, for tools that make finite games of their own.
#pragma once

#include <optional>

#include "finite/table.hpp"
#include "skerry/detail/run.hpp"

namespace skerry::finite {

/// An equilibrium, the same one each time. Its regret is usually within 1e-13 of what a typical
/// wrong strategy loses, and never above 1e-7 of that. A payoff that is not finite is the worst
/// there is. Gives up after about `max_operations` flops, or when the run must halt.
std::optional<Mixed> solve(const Table& table, detail::Run& run, double max_operations);

}  // namespace skerry::finite
