// Who lives on, of parents and children together.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "fronts/points.hpp"

namespace skerry::detail {

/// Cuts a scaled front down to a number of points, and gives the room around each, as `thin` does.
using Cull = std::function<std::vector<double>(const Points& front, int keep)>;

/// The merit of each point, of which more is better, or minus infinity for all but the best `keep`.
/// Feasible points come first, by front and then by room, and the first front has 0 or more. Then
/// come the infeasible by violation, then repeats of a later point, and last the lost.
std::vector<double> merits(const Points& points, std::span<const double> violations, int keep,
                           const Cull& cull);

}  // namespace skerry::detail
