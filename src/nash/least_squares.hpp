#pragma once

#include <utility>
#include <vector>

#include "nash/board.hpp"

namespace skerry::games {

/// Finds the step whose image under an unknown linear map is nearest to a target, from pairs of
/// step and image. With pairs from a Krylov space this is GMRES, and with pairs from the history of
/// an iteration it is Anderson's acceleration.
class LeastSquares {
 public:
  explicit LeastSquares(Vector target)
      : solution(Vector::Zero(target.size())), left(std::move(target)) {}

  /// Returns false, and leaves the pair out, if its image is within `angle` of the earlier ones.
  bool add(Vector step, Vector image, double angle) {
    const double length = image.matrix().norm();
    for (const auto& [earlier_step, earlier_image] : pairs_) {
      const double overlap = (earlier_image * image).sum();
      image -= overlap * earlier_image;
      step -= overlap * earlier_step;
    }
    const double rest = image.matrix().norm();
    if (!(rest > angle * length)) {
      return false;
    }
    image /= rest;
    step /= rest;
    const double share = (image * left).sum();
    solution += share * step;
    left -= share * image;
    pairs_.emplace_back(std::move(step), std::move(image));
    return true;
  }

  /// The newest image, at right angles to all before it.
  [[nodiscard]] const Vector& last_image() const { return pairs_.back().second; }

  Vector solution;
  Vector left;  ///< The target, less the solution's image.

 private:
  std::vector<std::pair<Vector, Vector>> pairs_;
};

}  // namespace skerry::games
