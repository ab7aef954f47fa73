#include "nash/grids.hpp"

#include <algorithm>
#include <cmath>

namespace skerry::games {

Grids::Grids(const Match& match, double max_profiles)
    : match_(match),
      finest_(static_cast<int>(std::min(257.0, std::pow(max_profiles, 1.0 / match.box.size())))),
      side_(std::min(17, finest_)),
      steps_left_(finest_ >= 4 ? 24 : 0),
      low_(match.lower),
      high_(match.upper) {}

std::vector<Vector> Grids::grid(int player) const {
  std::vector<Vector> points{match_.part(low_, player)};
  for (int k = 0; k < match_.box.width(player); ++k) {
    const int place = match_.box.offsets[player] + k;
    const std::size_t before = points.size();
    double last = low_[place];
    for (int i = 1; i < side_; ++i) {
      double value = std::lerp(low_[place], high_[place], static_cast<double>(i) / (side_ - 1));
      value = match_.rules.discrete(place) ? match_.snap(place, value) : value;
      for (std::size_t p = 0; p < before && value != last; ++p) {
        points.push_back(points[p]);
        points.back()[k] = value;
      }
      last = value;
    }
  }
  return points;
}

Supports Grids::supports() const {
  Supports grids(match_.players);
  for (int player = 0; player < match_.players; ++player) {
    grids[player] = grid(player);
  }
  return grids;
}

void Grids::advance(const Examined& examined) {
  const Vector before = high_ - low_;
  const Vector& moves = examined.responses.moves;
  const bool cramped = (moves < low_ || moves > high_).any();
  close_in(examined, before * (cramped ? 0.25 : 2.0 / (side_ - 1)));
  --steps_left_;
  if (!cramped && (high_ - low_ >= before / 2).all()) {
    steps_left_ = side_ == finest_ ? 0 : steps_left_;
    side_ = std::min(4 * side_ - 3, finest_);
  }
}

/// To a `margin` beyond the atoms and responses. Players with the same bounds keep the same grid,
/// as their ties would otherwise fall by chance.
void Grids::close_in(const Examined& examined, const Vector& margin) {
  Vector least = examined.responses.moves;
  Vector most = least;
  for (int player = 0; player < match_.players; ++player) {
    for (const Atom& atom : examined.mixtures[player]) {
      match_.part(least, player) = match_.part(least, player).min(as_vector(atom.strategy));
      match_.part(most, player) = match_.part(most, player).max(as_vector(atom.strategy));
    }
  }
  for (int k = 0; k < low_.size(); ++k) {
    const auto alike = match_.lower == match_.lower[k] && match_.upper == match_.upper[k] &&
                       least <= most[k] + margin[k] && most >= least[k] - margin[k];
    low_[k] = alike.select(least - margin, -lost).minCoeff();
    high_[k] = alike.select(most + margin, lost).maxCoeff();
  }
  low_ = match_.clamp(low_);
  high_ = match_.clamp(high_);
}

}  // namespace skerry::games
