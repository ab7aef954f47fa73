// Fronts are compared by the R2 indicator (Hansen and Jaszkiewicz, 1998): the mean, over many ways
// to weigh the objectives, of the loss at the best point for that way. It rewards both nearness and
// spread, and unlike a hypervolume it is cheap for any number of objectives.
#include "fronts/watch.hpp"

#include <algorithm>
#include <cmath>

namespace skerry::detail {
namespace {

constexpr int weighings = 128;

/// How much better `now` is than `before`, as a share of the front's extent.
double gain(const Points& before, const Points& now) {
  const int objectives = now.objectives;
  std::vector<double> ideal(objectives);
  std::vector<double> extent(objectives);
  std::vector<double> values;
  for (int m = 0; m < objectives; ++m) {
    values.clear();
    for (const Points* front : {&before, &now}) {
      for (int i = 0; i < front->size(); ++i) {
        values.push_back((*front)[i][m]);
      }
    }
    // A far outlier would make all else look still.
    const auto high = values.begin() + std::ssize(values) * 9 / 10;
    std::ranges::nth_element(values, high);
    ideal[m] = std::ranges::min(values);
    extent[m] = std::max({*high - ideal[m], 1e-6 * std::abs(ideal[m]), 1e-100});
  }

  Random random({}, 0);
  std::vector<double> weights(objectives);
  const auto loss = [&](const Points& front) {
    double least = -lost;
    for (int i = 0; i < front.size(); ++i) {
      double worst = 0;
      for (int m = 0; m < objectives; ++m) {
        worst = std::max(worst, weights[m] * (front[i][m] - ideal[m]));
      }
      least = std::min(least, worst);
    }
    return least;
  };
  double total = 0;
  for (int way = 0; way < weighings; ++way) {
    for (int m = 0; m < objectives; ++m) {
      weights[m] = random.uniform() / extent[m];
    }
    total += loss(before) - loss(now);
  }
  return total / weighings;
}

}  // namespace

Watch::Watch(const Setting& setting)
    : interval_(setting.costly ? 5 : 50),
      patience_(setting.costly ? 15 : 250 + 2 * setting.space.free.size()),
      longest_(patience_ * (setting.costly ? 20 : 100)),
      least_gain_(setting.costly ? 2e-3 : 1e-4),
      record_{setting.rules.goals.objectives} {}

void Watch::look(u64 generations, Points front, double violation) {
  now_ = generations;
  const bool gained = front.size() > 0 && record_.size() > 0 ? gain(record_, front) > least_gain_
                                                             : violation < 0.999 * violation_;
  if (gained) {
    record_ = std::move(front);
    violation_ = violation;
    recorded_ = generations;
  }
}

bool Watch::settled() const {
  return now_ - recorded_ >= std::max(patience_, recorded_ / 2) || now_ >= longest_;
}

void Watch::archive(Archive& archive) {
  archive("record", record_.numbers);
  archive("violation", violation_);
  archive("recorded", recorded_);
  archive("now", now_);
}

}  // namespace skerry::detail
