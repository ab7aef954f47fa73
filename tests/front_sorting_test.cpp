#include <numeric>
#include <random>

#include "fronts.hpp"
#include "fronts/sorting.hpp"
#include "fronts/survival.hpp"
#include "fronts/thinning.hpp"
#include "support.hpp"

namespace skerry::test {
namespace {

using detail::Points;
using testing::ElementsAre;

constexpr int twin = -1;

/// Straight from the definition.
std::vector<int> ranks_by_definition(const Front& points) {
  std::vector<int> ranks(points.size());
  for (auto point = points.begin(); point != points.end(); ++point) {
    ranks[point - points.begin()] = std::count(point + 1, points.end(), *point) > 0 ? twin : 0;
  }
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (std::size_t j = 0; j < points.size() && ranks[i] != twin; ++j) {
        if (ranks[j] >= ranks[i] && dominates(points[j], points[i])) {
          ranks[i] = ranks[j] + 1;
          changed = true;
        }
      }
    }
  }
  return ranks;
}

TEST(FrontSorting, AgreesWithTheDefinitionOnSetsWithTies) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    Points points{1 + trial % 5};
    Front plain(random() % 70, std::vector<double>(points.objectives));
    const auto levels = 2 + random() % 30;
    for (auto& point : plain) {
      std::ranges::generate(point, [&] { return static_cast<double>(random() % levels) - 3; });
      points.add(point.data());
    }
    std::vector<int> ranks(plain.size());
    std::iota(ranks.begin(), ranks.end(), 0);
    const detail::Fronts fronts = sort_fronts(points, ranks);
    EXPECT_EQ(fronts.members.size() + fronts.twins.size(), plain.size());
    std::ranges::fill(ranks, twin);
    for (int rank = 0; rank < fronts.size(); ++rank) {
      for (const int i : fronts[rank]) {
        ranks[i] = rank;
      }
    }
    ASSERT_EQ(ranks, ranks_by_definition(plain)) << "trial " << trial;
  }
}

std::vector<int> kept(const std::vector<double>& scores, double least) {
  std::vector<int> numbers(scores.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  std::erase_if(numbers, [&](int i) { return scores[i] <= least; });
  return numbers;
}

TEST(FrontThinning, TakesOnlyOneOfTwoCloseNeighbours) {
  Points line{2};
  for (const double x : {0.0, 0.29, 0.3, 0.31, 0.32, 0.7, 1.0}) {
    line.add(std::array{x, 1 - x}.data());
  }
  EXPECT_THAT(kept(thin(line, 4), detail::no_room),
              ElementsAre(0, testing::AnyOf(1, 2, 3, 4), 5, 6));
}

TEST(FrontSurvival, PrefersTheFeasibleThenTheLeastViolatingThenRepeatsThenTheLost) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Points points{2, {NAN, 0, 1, 1, 0, 0, 0, 0, 2, 2, 1, 1}};
  const auto merits = detail::merits(points, std::array{infinity, 0.0, 3.0, 2.0, 0.0, 0.0}, 6, {});
  auto order = kept(merits, -infinity);
  std::ranges::sort(order, std::greater(), [&](int i) { return merits[i]; });
  EXPECT_THAT(order, ElementsAre(5, 4, 3, 2, 1, 0));
}

}  // namespace
}  // namespace skerry::test
