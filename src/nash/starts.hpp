// Profiles to start from, at which the limits hold and the payoffs are defined.
#pragma once

#include "nash/board.hpp"

namespace skerry::games {

class Starts {
 public:
  explicit Starts(Match& match) : match_(match), random_(match.fresh_random()) {}

  /// Each is the best that can be had, so it may still break a limit or have no payoffs.
  Vector centre() { return usable((match_.lower + match_.upper) / 2); }
  Vector random() { return usable(match_.random_profile(random_)); }

  /// Whether searches for a profile that meets the limits have failed, and none has ever done so.
  [[nodiscard]] bool hopeless() const { return !lawful_ && searches_ >= max_searches; }

 private:
  static constexpr int max_searches = 3;

  Vector usable(const Vector& profile);

  Match& match_;
  Random random_;
  bool lawful_ = false;
  int searches_ = 0;
};

}  // namespace skerry::games
