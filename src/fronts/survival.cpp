#include "fronts/survival.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "fronts/sorting.hpp"
#include "fronts/thinning.hpp"

namespace skerry::detail {

std::vector<double> merits(const Points& points, std::span<const double> violations, int keep,
                           const Cull& cull) {
  using Limits = std::numeric_limits<double>;
  std::vector<int> feasible;
  feasible.reserve(violations.size());
  std::vector<std::pair<double, int>> rest;  // Its numbers are negated, so the newest win ties.
  for (int i = 0; i < points.size(); ++i) {
    if (violations[i] == 0) {
      feasible.push_back(i);
    } else {
      rest.emplace_back(violations[i], -i);
    }
  }

  std::vector<double> result(points.size(), -Limits::infinity());
  const Fronts fronts = sort_fronts(points, feasible);
  int rank = 0;
  for (; rank < fronts.size() && keep > 0; ++rank) {
    const auto front = fronts[rank];
    const auto size = static_cast<int>(front.size());
    const Points scaled = points.scaled(front);
    const auto rooms = size > keep ? cull(scaled, keep) : thin(scaled, size);
    for (int i = 0; i < size; ++i) {
      if (rooms[i] != no_room) {
        result[front[i]] = std::min(rooms[i], 9.0) / 10 - rank;
      }
    }
    keep -= size;
  }

  if (keep > 0) {
    for (const int i : fronts.twins) {
      rest.emplace_back(Limits::max(), -i);
    }
    std::ranges::sort(rest);
    for (int place = 0; place < keep && place < std::ssize(rest); ++place) {
      result[-rest[place].second] = -1 - rank - place;
    }
  }
  return result;
}

}  // namespace skerry::detail
