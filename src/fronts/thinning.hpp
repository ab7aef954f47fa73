// Choosing a well-spread part of a front.
#pragma once

#include <span>
#include <vector>

#include "fronts/points.hpp"

namespace skerry::detail {

/// The room of a point that was thinned out.
inline constexpr double no_room = -1;

/// Thins a scaled front, in lexicographic order, to `keep` points, and returns the room around
/// each. The points in `favoured` have infinite room, and so does the best in each objective. At
/// least half should stay, or a large front's points lose sight of their neighbours.
std::vector<double> thin(const Points& front, int keep, std::span<const int> favoured = {});

}  // namespace skerry::detail
