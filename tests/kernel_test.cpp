// Random numbers and selection, against plain references.
#include <Random123/philox.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "skerry/detail/host_islands.hpp"
#include "skerry/kernel/selection.hpp"
#include "skerry/random.hpp"
#include "support.hpp"

namespace skerry::kernel {
namespace {

using Team = Serial<Scalar<double>>;
using testing::Each;

Random stream(u64 seed) { return {{make_key(seed, 0)}, 0}; }

TEST(Philox, MatchesItsAuthorsLibrary) {
  Random random = stream(1);
  for (int trial = 0; trial < 1000; ++trial) {
    const philox4x32_ctr_t counter{{random(), random(), random(), random()}};
    const philox4x32_key_t key{{random(), random()}};
    const auto theirs = philox4x32_R(7, counter, key);
    const auto ours =
        philox<Scalar<double>>({counter[0], counter[1], counter[2], counter[3]}, {key[0], key[1]});
    ASSERT_THAT(theirs.v, testing::ElementsAre(ours.a, ours.b, ours.c, ours.d));
  }
}

TEST(Random, DiffersByEveryPartOfItsName) {
  const Key key = make_key(0, 0);
  std::vector<double> draws{Random({key}, 0).uniform(),
                            Random({key}, 1).uniform(),
                            Random({make_key(1, 0)}, 0).uniform(),
                            Random({make_key(0, 1)}, 0).uniform(),
                            Random({key, 1}, 0).uniform(),
                            Random({key, 0, 1}, 0).uniform(),
                            Random({key, 0, u64{1} << 32}, 0).uniform(),
                            Random({key, 0, 0, Purpose::breed}, 0).uniform()};
  std::ranges::sort(draws);
  EXPECT_EQ(std::ranges::adjacent_find(draws), draws.end());
}

TEST(Random, HasTheRightMoments) {
  constexpr int draws = 200'000;
  Random random = stream(2);
  double uniform = 0;
  double normal = 0;
  double squares = 0;
  std::vector<double> faces(6);
  for (int i = 0; i < draws; ++i) {
    uniform += random.uniform(2, 4) / draws;
    const double z = random.normal();
    normal += z / draws;
    squares += z * z / draws;
    faces.at(random.below(6)) += 1.0 / draws;
  }
  EXPECT_NEAR(uniform, 3, 0.01);
  EXPECT_NEAR(normal, 0, 0.01);
  EXPECT_NEAR(squares, 1, 0.02);
  EXPECT_THAT(faces, Each(testing::DoubleNear(1.0 / 6, 0.005)));
}

/// The parents that selection picks from a population with this fitness.
std::vector<int> parents(const std::vector<double>& fitness, const Genetic& genetic,
                         u64 generation = 1) {
  const Plan plan{.key = make_key(3, 0),
                  .population = static_cast<int>(fitness.size()),
                  .migration = {},
                  .genetic = genetic,
                  .differential = {}};
  const std::vector<int> offsets{0, 1};
  const World world{offsets.data()};
  const Workspace room(plan.stride(), sizeof(double), 0, 0);
  const detail::Array<std::byte> memory(room.bytes, {});
  auto colony =
      detail::settle<Team, double>(plan, world, {0, room, memory.data(), nullptr, nullptr}, 0);
  std::ranges::copy(fitness, colony.fitness);
  select_parents(colony, generation);
  return {colony.pool, colony.pool + fitness.size()};
}

std::vector<double> shares(const std::vector<double>& fitness, const Genetic& genetic) {
  constexpr int generations = 20'000;
  std::vector<double> share(fitness.size());
  for (u64 generation = 0; generation < generations; ++generation) {
    for (const int parent : parents(fitness, genetic, generation)) {
      share.at(parent) += 1.0 / generations / static_cast<double>(fitness.size());
    }
  }
  return share;
}

auto near(const std::vector<double>& expected) {
  return testing::Pointwise(testing::DoubleNear(0.006), expected);
}

TEST(Selection, KnockOutGivesEachMatchToItsWinner) {
  Random random = stream(4);
  for (const int count : {2, 3, 7, 8, 9, 33, 64, 500}) {
    std::vector<double> fitness(count);
    std::ranges::generate(fitness, [&] { return random.normal(); });
    const std::vector<int> pool = parents(fitness, {});
    for (int seat = 0; seat < count; ++seat) {
      const int half = seat == 0 ? count : seat & -seat;
      const auto best = std::max_element(fitness.begin() + std::max(0, seat - half),
                                         fitness.begin() + std::min(count, seat + half));
      ASSERT_EQ(pool[seat], best - fitness.begin()) << count << " entrants, seat " << seat;
    }
  }
}

TEST(Selection, ATournamentOfTwoFavoursByRank) {
  EXPECT_THAT(shares({3, 1, 4, 2}, {.selection = Selection::tournament, .elite = 0}),
              near({5.0 / 16, 1.0 / 16, 7.0 / 16, 3.0 / 16}));
}

TEST(Selection, TheWheelIsProportionalToFitness) {
  const Genetic wheel{.selection = Selection::proportional, .elite = 0};
  constexpr auto lost = -infinity<double>();
  EXPECT_THAT(shares({1, 2, lost, 3, 4}, wheel), near({0.1, 0.2, 0, 0.3, 0.4}));
  EXPECT_THAT(shares({-3, -2, lost, 0}, wheel), near({0, 0.25, 0, 0.75}));
  EXPECT_THAT(shares({1e308, 1e308, -1e308}, wheel), near({0.5, 0.5, 0}));
  EXPECT_THAT(parents({lost, 0, lost}, wheel), Each(1));
}

TEST(Selection, TheEliteHeadThePoolInOrder) {
  for (const auto selection :
       {Selection::knockout, Selection::tournament, Selection::proportional}) {
    std::vector<int> pool = parents({5, 9, 1, 7, 3, 8}, {.selection = selection, .elite = 3});
    pool.resize(3);
    EXPECT_THAT(pool, testing::ElementsAre(1, 5, 3));
  }
}

}  // namespace
}  // namespace skerry::kernel
