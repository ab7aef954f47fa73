// Every equilibrium that has given supports, for any number of players, by branch and bound.
#pragma once

#include <functional>

#include "finite/effort.hpp"
#include "finite/table.hpp"

namespace skerry::finite {

/// Calls `account_for` with points such that each equilibrium on exactly these supports is within
/// 1e-9 of one. False if that does, if the effort runs out, or if the equilibria cannot be told
/// apart, as in a continuum. `table` is `sharpened`.
bool isolate(const Table& table, const Supports& supports, Effort& effort,
             const std::function<bool(const Mixed&)>& account_for);

}  // namespace skerry::finite
