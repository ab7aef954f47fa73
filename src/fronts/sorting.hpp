// Non-dominated sorting.
#pragma once

#include <span>
#include <vector>

#include "fronts/points.hpp"

namespace skerry::detail {

/// Points in fronts. Nothing dominates the first front, and only earlier fronts dominate another.
struct Fronts {
  std::vector<int> members;    ///< Front after front, each in lexicographic order.
  std::vector<int> starts{0};  ///< Of each front among `members`, and then their end.
  std::vector<int> twins;      ///< Points that equal a later one. They are in no front.

  [[nodiscard]] int size() const { return static_cast<int>(starts.size()) - 1; }
  [[nodiscard]] std::span<const int> operator[](int rank) const {
    return {members.data() + starts[rank], members.data() + starts[rank + 1]};
  }
};

/// Sorts the points numbered in `entrants`. For N of them this takes O(N log N) with two
/// objectives, O(N log^2 N) with three, and at worst O(N^2) with more.
Fronts sort_fronts(const Points& points, std::span<const int> entrants);

}  // namespace skerry::detail
