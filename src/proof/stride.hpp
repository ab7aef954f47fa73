// One step of sequential quadratic programming. It is plain floating point, as any point and any
// multipliers give a true bound: good ones only make it tight.
#pragma once

#include "proof/region.hpp"

namespace skerry::proof {

struct Stride {
  Point to{};
  double rise = 0;                    ///< What the slopes promise for it.
  std::vector<double> multipliers{};  ///< For each row: positive at its upper end.
};

/// From `centre`, at which `at` has bends. `multipliers` are the last step's, or empty. Nothing if
/// there is no slope to follow.
std::optional<Stride> stride(const Enclosure& at, int payoff, std::span<const Row> rows,
                             std::span<const Interval> box, const Point& centre,
                             std::span<const double> multipliers);

}  // namespace skerry::proof
