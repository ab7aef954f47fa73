// In lexicographic order a point can be dominated only by those before it, and the first objective
// needs no further look. If a front dominates it, so does every earlier front, so a binary search
// finds its own (Jensen, 2003; Zhang, Tian, Cheng and Jin, 2015). What remains is to ask a front
// quickly whether it covers a point, and each number of objectives has its way.
#include "fronts/sorting.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <limits>
#include <map>
#include <numeric>

namespace skerry::detail {
namespace {

/// Two objectives: only the latest member matters.
struct Ledge {
  double height = 0;

  [[nodiscard]] bool covers(std::span<const double> p) const { return height <= p[1]; }
  void add(std::span<const double> p) { height = p[1]; }
};

/// Three: the members that are not dominated in the last two.
struct Staircase {
  std::map<double, double> steps;

  [[nodiscard]] bool covers(std::span<const double> p) const {
    const auto after = steps.upper_bound(p[1]);
    return after != steps.begin() && std::prev(after)->second <= p[2];
  }
  void add(std::span<const double> p) {
    auto next = steps.lower_bound(p[1]);
    while (next != steps.end() && next->second >= p[2]) {
      next = steps.erase(next);
    }
    steps.emplace_hint(next, p[1], p[2]);
  }
};

/// Any number: all members, of which the latest are the likeliest to cover a point.
struct Pile {
  std::vector<double> numbers;

  [[nodiscard]] bool covers(std::span<const double> p) const {
    for (std::size_t end = numbers.size(); end > 0; end -= p.size()) {
      const double* member = &numbers[end - p.size()];
      bool covered = true;
      for (std::size_t m = 1; m < p.size(); ++m) {
        covered &= member[m] <= p[m];
      }
      if (covered) {
        return true;
      }
    }
    return false;
  }
  void add(std::span<const double> p) { numbers.insert(numbers.end(), p.begin(), p.end()); }
};

template <class Front>
Fronts rank_in_order(const Points& points, const std::vector<int>& order) {
  std::vector<Front> fronts;
  std::vector<int> ranks;
  ranks.reserve(order.size());
  Fronts result;
  for (const int i : order) {
    const std::span<const double> point(points[i], points.objectives);
    const auto covers = [&](const Front& front) { return front.covers(point); };
    const auto rank = std::ranges::partition_point(fronts, covers) - fronts.begin();
    if (rank == std::ssize(fronts)) {
      fronts.emplace_back();
      result.starts.push_back(0);
    }
    fronts[rank].add(point);
    ranks.push_back(static_cast<int>(rank));
    ++result.starts[rank + 1];
  }
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  std::vector<int> next = result.starts;
  result.members.resize(order.size());
  for (std::size_t at = 0; at < order.size(); ++at) {
    result.members[next[ranks[at]]++] = order[at];
  }
  return result;
}

/// Of equal points the later comes first. Dealing them into bins by their first objective leaves
/// little to compare, and so few branches to mispredict.
std::vector<int> in_order(const Points& points, std::span<const int> entrants) {
  double low = std::numeric_limits<double>::max();
  double high = -low;
  for (const int i : entrants) {
    low = std::min(low, points[i][0]);
    high = std::max(high, points[i][0]);
  }
  const std::size_t bins = entrants.size();
  const double scale = static_cast<double>(bins) / (high - low);
  const auto bin_of = [&](int i) {
    const double place = (points[i][0] - low) * scale;
    return place < static_cast<double>(bins) ? static_cast<std::size_t>(place) : bins;
  };
  std::vector<int> starts(bins + 2);
  for (const int i : entrants) {
    ++starts[bin_of(i)];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int> order(entrants.size());
  for (const int i : entrants) {
    order[--starts[bin_of(i)]] = i;
  }
  for (std::size_t bin = 0; bin <= bins; ++bin) {
    if (starts[bin + 1] - starts[bin] > 1) {
      std::sort(order.begin() + starts[bin], order.begin() + starts[bin + 1], [&](int a, int b) {
        const double* end = points[a] + points.objectives;
        const auto [ours, theirs] = std::mismatch(points[a], end, points[b]);
        return ours == end ? a > b : *ours < *theirs;
      });
    }
  }
  return order;
}

}  // namespace

Fronts sort_fronts(const Points& points, std::span<const int> entrants) {
  const int objectives = points.objectives;
  std::vector<int> order;
  std::vector<int> twins;
  order.reserve(entrants.size());
  for (const int i : in_order(points, entrants)) {
    const bool twin =
        !order.empty() && std::equal(points[i], points[i] + objectives, points[order.back()]);
    (twin ? twins : order).push_back(i);
  }
  constexpr std::array ways{rank_in_order<Pile>, rank_in_order<Ledge>, rank_in_order<Staircase>};
  Fronts fronts = ways.at(objectives <= 3 ? objectives - 1 : 0)(points, order);
  fronts.twins = std::move(twins);
  return fronts;
}

}  // namespace skerry::detail
