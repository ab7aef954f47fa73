// Problems with several objectives, and the measure of their fronts.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "skerry/optimize.hpp"

namespace skerry::test {

using Front = std::vector<std::vector<double>>;

inline Front front_in(const OptimizeResult& result) {
  Front front;
  for (const Solution& solution : result.solutions) {
    front.push_back(solution.objectives);
  }
  return front;
}

inline bool dominates(const std::vector<double>& a, const std::vector<double>& b) {
  return a != b && std::ranges::equal(a, b, std::less_equal{});
}

/// The volume that a front dominates up to 1.1 in every objective, slice by slice.
inline double hypervolume(Front front) {
  constexpr double reference = 1.1;
  std::erase_if(front, [](const auto& point) { return std::ranges::max(point) >= reference; });
  std::ranges::sort(front);
  if (!front.empty() && front[0].size() == 1) {
    return reference - front[0][0];
  }
  double volume = 0;
  Front slice;
  for (std::size_t i = 0; i < front.size(); ++i) {
    slice.emplace_back(front[i].begin() + 1, front[i].end());
    volume +=
        ((i + 1 < front.size() ? front[i + 1][0] : reference) - front[i][0]) * hypervolume(slice);
  }
  return volume;
}

/// Zitzler, Deb and Thiele (2000).
inline Problem zdt1(int size = 30) {
  const auto f = [size](Point x) {
    double g = 1;
    for (int k = 1; k < size; ++k) {
      g += 9 * x[k] / (size - 1);
    }
    return std::array{x[0], g - std::sqrt(x[0] * g)};
  };
  return {{Variable::real(0, 1, size)}, f, {2}};
}

inline Problem zdt4() {
  const auto f = [](Point x) {
    double g = 1;
    for (int k = 1; k < 10; ++k) {
      g += 10 + x[k] * x[k] - 10 * std::cos(4 * std::numbers::pi * x[k]);
    }
    return std::array{x[0], g - std::sqrt(x[0] * g)};
  };
  return {{Variable::real(0, 1), Variable::real(-5, 5, 9)}, f, {2}};
}

/// Deb, Thiele, Laumanns and Zitzler (2002). Its front is part of the unit sphere.
inline Problem dtlz2(int objectives = 3) {
  const auto f = [objectives](Point x) {
    double radius = 1;
    for (int k = objectives - 1; k < objectives + 9; ++k) {
      radius += (x[k] - 0.5) * (x[k] - 0.5);
    }
    std::vector<double> point;
    for (int k = 0; k < objectives - 1; ++k) {
      point.push_back(radius * std::sin(std::numbers::pi / 2 * x[k]));
      radius *= std::cos(std::numbers::pi / 2 * x[k]);
    }
    point.push_back(radius);
    return point;
  };
  return {{Variable::real(0, 1, objectives + 9)}, f, {objectives}};
}

}  // namespace skerry::test
