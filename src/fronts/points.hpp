// Points in the space of objectives, all of which are minimised.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace skerry::detail {

/// Finite numbers, point after point.
struct Points {
  int objectives = 1;
  std::vector<double> numbers{};

  [[nodiscard]] int size() const { return static_cast<int>(numbers.size()) / objectives; }
  [[nodiscard]] const double* operator[](int i) const {
    return numbers.data() + static_cast<std::ptrdiff_t>(i) * objectives;
  }
  void add(const double* point) { numbers.insert(numbers.end(), point, point + objectives); }

  /// Some of the points, with each objective scaled to run from 0 to 1 among them.
  [[nodiscard]] Points scaled(std::span<const int> members) const {
    Points result{objectives, std::vector<double>(members.size() * objectives)};
    for (int m = 0; m < objectives && !members.empty(); ++m) {
      // Halves, so that no range overflows.
      const auto half = [&](int i) { return (*this)[i][m] / 2; };
      double low = half(members[0]);
      double high = low;
      for (const int i : members) {
        low = std::min(low, half(i));
        high = std::max(high, half(i));
      }
      for (std::size_t i = 0; i < members.size() && low < high; ++i) {
        result.numbers[i * objectives + m] = (half(members[i]) - low) / (high - low);
      }
    }
    return result;
  }
};

}  // namespace skerry::detail
