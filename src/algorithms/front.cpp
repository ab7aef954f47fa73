#include "algorithms/front.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "algorithms/algorithms.hpp"
#include "fronts/sorting.hpp"
#include "fronts/thinning.hpp"

namespace skerry::detail {
namespace {

Points points_of(const std::vector<Candidate>& candidates, int objectives) {
  Points points{objectives};
  for (const Candidate& candidate : candidates) {
    points.add(candidate.outputs.data());
  }
  return points;
}

std::vector<int> all_of(const std::vector<Candidate>& candidates) {
  std::vector<int> numbers(candidates.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

}  // namespace

int front_size(const Setting& setting) {
  const int costly = std::min(8 * setting.rules.goals.objectives, 48);
  return setting.options.population.value_or(setting.costly ? costly : 100);
}

std::unique_ptr<Strategy> make_front_search(const Setting& setting, int island) {
  const Algorithm algorithm = setting.options.algorithm;
  const bool niches = algorithm == Algorithm::nsga3 ||
                      (algorithm == Algorithm::automatic && setting.rules.goals.objectives > 2);
  return (niches ? make_nsga3 : make_nsga2)(setting, island);
}

std::vector<Candidate> front_of(const Setting& setting, std::vector<Candidate> candidates) {
  if (candidates.empty()) {
    return {};
  }
  if (const auto least = std::ranges::min_element(candidates, {}, &Candidate::violation);
      least->violation > 0) {
    return {*least};
  }
  std::erase_if(candidates, [](const Candidate& candidate) { return candidate.violation > 0; });
  // Of equal points the last stays, and the first are the ones whose values are exact.
  std::ranges::reverse(candidates);
  const Points points = points_of(candidates, setting.rules.goals.objectives);
  const Fronts fronts = sort_fronts(points, all_of(candidates));
  std::vector<int> kept(fronts[0].begin(), fronts[0].end());
  for (const int most = front_size(setting); std::ssize(kept) > most;) {
    const auto rooms = thin(points.scaled(kept), std::max(most, static_cast<int>(kept.size()) / 2));
    for (std::size_t i = 0; i < rooms.size(); ++i) {
      kept[i] = rooms[i] == no_room ? -1 : kept[i];
    }
    std::erase(kept, -1);
  }
  std::vector<Candidate> front(kept.size());
  std::ranges::transform(kept, front.begin(), [&](int i) { return std::move(candidates[i]); });
  return front;
}

// With every objective scaled from 0 to 1, the least sum lies farthest beyond the plane through the
// extremes. A front that is flat or hollow has no such bulge, and gets its most even compromise.
std::size_t knee_of(const std::vector<Candidate>& front, int objectives) {
  const Points points = points_of(front, objectives).scaled(all_of(front));
  std::pair<double, std::size_t> bulge{-lost, 0};
  std::pair<double, std::size_t> even = bulge;
  for (int i = 0; i < points.size(); ++i) {
    bulge = std::min(bulge, {std::accumulate(points[i], points[i] + objectives, 0.0), i});
    even = std::min(even, {*std::max_element(points[i], points[i] + objectives), i});
  }
  return bulge.first < 0.98 ? bulge.second : even.second;
}

}  // namespace skerry::detail
