// The rule by which a search for a front stops by itself.
#pragma once

#include "engine/strategy.hpp"
#include "fronts/points.hpp"

namespace skerry::detail {

/// Keeps the last front that was a clear gain, and waits for the next.
class Watch {
 public:
  /// The most points that it need be shown of a front: those with the most room.
  static constexpr int sample = 500;

  explicit Watch(const Setting& setting);

  /// The generations between looks.
  [[nodiscard]] u64 interval() const { return interval_; }
  /// While nothing is feasible, `front` is empty and `violation` is the least.
  void look(u64 generations, Points front, double violation);
  [[nodiscard]] bool settled() const;

  void archive(Archive& archive);

 private:
  u64 interval_;
  u64 patience_;
  u64 longest_;
  double least_gain_;

  Points record_;
  double violation_ = -lost;
  u64 recorded_ = 0;
  u64 now_ = 0;
};

}  // namespace skerry::detail
