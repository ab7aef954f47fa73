// The C++ API on each device. The host compiler and nvcc both build this file. nvcc wants its
// lambdas in functions of their own, and not in the body of a test.
#include <array>
#include <atomic>
#include <cmath>
#include <limits>
#include <vector>

#include "skerry/skerry.hpp"
#include "support.hpp"

namespace skerry::test {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;

template <int Size>
using Bits = std::array<unsigned char, Size>;

/// Fitness is the number of ones.
template <int Size = 40, class... Extras>
Result<Bits<Size>> count_ones(const Options& options, Extras... extras) {
  using Genome = Bits<Size>;
  return evolve(
      options,
      [] __host__ __device__(Island, Random & random) {
        Genome bits{};
        for (auto& bit : bits) {
          bit = random.chance(0.1) ? 1 : 0;
        }
        return bits;
      },
      [] __host__ __device__(Island, const Genome& bits, Random&) {
        int ones = 0;
        for (const auto bit : bits) {
          ones += bit;
        }
        return ones;
      },
      [] __host__ __device__(Island, Genome & bits, Random & random) {
        bits[random.below(Size)] ^= 1;
      },
      [] __host__ __device__(Island, const Genome& a, const Genome& b, Random& random) {
        Genome child = a;
        for (int k = random.below(Size); k < Size; ++k) {
          child[k] = b[k];
        }
        return child;
      },
      extras...);
}

/// Genomes are the number of the island where they were born, and never change. Only island `judge`
/// of kingdom 0 counts in the result, and it likes the genome `wanted` best of all.
bool has_reached(Options options, int wanted, int judge) {
  options.genetic.elite = options.migration.migrants;
  const int islands = options.islands;
  const auto result = evolve(
      options,
      [=] __host__ __device__(Island at, Random&) { return at.kingdom * islands + at.index; },
      [=] __host__ __device__(Island at, const int& born, Rivals<int>, Random&) {
        return (born == wanted ? 1 : 0) + (at.index == judge ? 0.5 : 0);
      },
      [] __host__ __device__(Island, int&, Random&) {},
      [] __host__ __device__(Island, const int& a, const int&, Random&) { return a; });
  return result.fitness() == 1.5;
}

Result<double> tariffs_by_hand(Options options) {
  options.kingdoms = 2;
  return evolve(
      options, [] __host__ __device__(Island, Random & random) { return random.uniform(0, 20); },
      [] __host__ __device__(Island at, const double& t, Rivals<double> rivals, Random&) {
        return -t * (t - rivals[1 - at.kingdom] - (at.kingdom == 0 ? 2 : 8));
      },
      [] __host__ __device__(Island, double& t, Random& random) {
        t += random.uniform(-1, 1) / (1 << random.below(24));
      },
      [] __host__ __device__(Island, const double& a, const double& b, Random&) {
        return (a + b) / 2;
      });
}

Result<Bits<40>> with_every_option(const Options& options) {
  return count_ones(
      options,
      StopWhen([] __host__ __device__(Island at, const Bits<40>& bits, double fitness, Random&) {
        return at.index == 1 && bits[7] == 1 && fitness >= 30;
      }),
      Select([] __host__ __device__(Island, View<double> fitness, Random & random) {
        const int a = random.below(fitness.size());
        const int b = random.below(fitness.size());
        return fitness[a] > fitness[b] ? a : b;
      }),
      Improve([] __host__ __device__(Island, Bits<40> & bits, Random&) { bits[0] = 0; }));
}

/// The peak is at x[k] = k / 10. Any negative first variable is undefined or infinite.
Result<std::vector<double>> climb_a_hill(const Options& options, int size) {
  return evolve_reals(options, std::vector<Bounds>(size, {-1, 20}),
                      [] __host__ __device__(Island, Variables x, Random&) {
                        if (x[0] < 0) {
                          return x[0] < -0.5 ? std::numeric_limits<double>::infinity()
                                             : std::numeric_limits<double>::quiet_NaN();
                        }
                        double fitness = 0;
                        for (int k = 0; k < x.size(); ++k) {
                          fitness -= (x[k] - (k + 1) / 10.0) * (x[k] - (k + 1) / 10.0);
                        }
                        return fitness;
                      });
}

/// A leader with two variables, and three followers who each want to be at its sum.
Game leader_and_followers() {
  return Game(Player({{0, 5}, {-5, 5}},
                     [] __host__ __device__(Variables x) {
                       const double off = x[0] - 1 - (x[2] + x[3] + x[4]) / 12;
                       return -off * off - (x[1] + 0.5) * (x[1] + 0.5);
                     }),
              Player(
                  {-10, 10},
                  [] __host__ __device__(Variables x) {
                    const double off = x.own() - x[0] - x[1] - x.me();
                    return -off * off;
                  },
                  3));
}

class OnDevice : public testing::TestWithParam<Device> {
 protected:
  void SetUp() override {
#if defined(__CUDACC__)
    const bool usable = GetParam() == Device::cpu || detail::has_gpu();
#else
    const bool usable = GetParam() == Device::cpu;
#endif
    if (!usable) {
      GTEST_SKIP() << "needs nvcc and a GPU";
    }
  }

  static Options with(Stop stop) {
    return {.device = GetParam(), .islands = 4, .population = 50, .stop = std::move(stop)};
  }
};

#if defined(__CUDACC__)
INSTANTIATE_TEST_SUITE_P(Gpu, OnDevice, testing::Values(Device::cuda));
#endif
INSTANTIATE_TEST_SUITE_P(Cpu, OnDevice, testing::Values(Device::cpu));

TEST_P(OnDevice, EverySelectionFindsTheOptimum) {
  for (const auto selection :
       {Selection::knockout, Selection::tournament, Selection::proportional}) {
    Options options = with({.generations = 5000, .target = 40});
    options.genetic = {.selection = selection, .elite = 2};
    const auto result = count_ones(options);
    EXPECT_EQ(result.stop, StopReason::target);
    EXPECT_EQ(result.device, GetParam());
    EXPECT_THAT(result.best(), Each(1));
  }
}

TEST_P(OnDevice, MigrantsGoRoundARingOneIslandAnEpoch) {
  Options options = with({.generations = 30});
  options.migration.interval = 10;
  EXPECT_TRUE(has_reached(options, 0, 2));
  EXPECT_FALSE(has_reached(options, 0, 3));
  options.stop.generations = 31;
  EXPECT_TRUE(has_reached(options, 0, 3));
}

TEST_P(OnDevice, MigrantsReachEveryIslandAtOnceOrNone) {
  Options options = with({.generations = 11});
  options.migration = {.within = Topology::full, .interval = 10, .migrants = 3};
  EXPECT_TRUE(has_reached(options, 0, 3));
  options.migration.within = Topology::none;
  EXPECT_FALSE(has_reached(options, 0, 1));
}

TEST_P(OnDevice, MigrantsCrossBetweenMatchingIslandsOfKingdoms) {
  Options options = with({.generations = 5});
  options.kingdoms = 3;
  options.migration = {.within = Topology::none, .between = Topology::ring, .interval = 10};
  EXPECT_TRUE(has_reached(options, 2 * 4 + 1, 1));
  EXPECT_FALSE(has_reached(options, 2 * 4 + 1, 2));
  EXPECT_FALSE(has_reached(options, 1 * 4 + 1, 1));
  options.migration.between = Topology::full;
  EXPECT_TRUE(has_reached(options, 1 * 4 + 1, 1));
  options.migration.between = Topology::none;
  EXPECT_FALSE(has_reached(options, 2 * 4 + 1, 1));
}

TEST_P(OnDevice, KingdomsEvolveAgainstEachOther) {
  const auto result = tariffs_by_hand(with({.generations = 1000}));
  EXPECT_NEAR(result.best(0), 4, 1e-5);
  EXPECT_NEAR(result.best(1), 6, 1e-5);
  EXPECT_EQ(result.evaluations, 2U * 4 * 50 * (1000 + 40));
}

TEST_P(OnDevice, StopsAtACountOfGenerationsOrEvaluations) {
  EXPECT_EQ(count_ones(with({})).generations, 1000U);
  EXPECT_EQ(count_ones(with({.generations = 0})).evaluations, 200U);
  const auto result = count_ones(with({.evaluations = 7777}));
  EXPECT_EQ(result.stop, StopReason::evaluations);
  EXPECT_EQ(result.evaluations, 7600U);
  for (const std::uint64_t limit : {400, 10'400, 10'800, 11'200, 30'000}) {
    const auto spent = tariffs_by_hand(with({.evaluations = limit})).evaluations;
    EXPECT_LE(spent, limit);
    EXPECT_GT(spent + 800, limit);
  }
}

TEST_P(OnDevice, StopsWhenItStalls) {
  const auto reached = count_ones(with({.target = 40}));
  const auto stalled = count_ones(with({.stall = 100}));
  EXPECT_EQ(stalled.stop, StopReason::stall);
  EXPECT_EQ(stalled.generations, reached.generations + 100);
}

TEST_P(OnDevice, StopsForTheClockACallbackOrAnInterrupt) {
  EXPECT_EQ(count_ones(with({.seconds = 0.01})).stop, StopReason::time);

  std::vector<std::uint64_t> seen;
  const auto result = count_ones(with({.callback = [&](const Progress& progress) {
    seen.push_back(progress.generations);
    return progress.generations >= 70 && progress.fitness[0] > 0;
  }}));
  EXPECT_EQ(result.stop, StopReason::callback);
  EXPECT_THAT(seen, ElementsAre(25, 50, 75));

  const std::atomic<bool> interrupt = true;
  const auto interrupted = tariffs_by_hand(with({.interrupt = &interrupt}));
  EXPECT_EQ(interrupted.stop, StopReason::interrupted);
  EXPECT_TRUE(std::isfinite(interrupted.fitness()));
}

TEST_P(OnDevice, TakesSelectionImprovementAndStopping) {
  const auto result = with_every_option(with({}));
  EXPECT_EQ(result.stop, StopReason::callback);
  EXPECT_GE(result.fitness(), 30);
  EXPECT_EQ(result.champions[0].island.index, 1);
  EXPECT_EQ(result.best()[0], 0);
}

TEST_P(OnDevice, RealVariablesConvergeAndUndefinedFitnessLoses) {
  for (const auto algorithm : {Algorithm::genetic, Algorithm::differential, Algorithm::both}) {
    Options options = with({.generations = 400});
    options.algorithm = algorithm;
    EXPECT_THAT(climb_a_hill(options, 3).best(),
                ElementsAre(DoubleNear(0.1, 1e-7), DoubleNear(0.2, 1e-7), DoubleNear(0.3, 1e-7)));
  }
}

/// The shapes are those that a GPU handles in different ways: an island too large for a block's
/// threads or its shared memory, and more islands than it holds at once.
TEST_P(OnDevice, GivesTheBitsOfOneCpuThread) {
  for (const auto& [islands, population] :
       {std::pair{3, 2}, {4, 33}, {2, 300}, {2, 1000}, {1, 6000}, {4400, 4}}) {
    Options options = with({.generations = 7});
    options.seed = 5;
    options.islands = islands;
    options.population = population;
    options.migration.interval = 3;
    Options plain = options;
    plain.device = Device::cpu;
    plain.threads = 1;
    for (const int threads : {2, 16}) {
      options.threads = threads;
      EXPECT_EQ(count_ones(options).best(), count_ones(plain).best());
      EXPECT_EQ(tariffs_by_hand(options).best(1), tariffs_by_hand(plain).best(1));
      EXPECT_EQ(climb_a_hill(options, 40).best(), climb_a_hill(plain, 40).best());
    }
    ++options.seed;
    EXPECT_NE(climb_a_hill(options, 40).best(), climb_a_hill(plain, 40).best());
  }
}

TEST_P(OnDevice, SolvesAGameOfLambdas) {
  const Game game = leader_and_followers();
  const auto near = [](double x) { return DoubleNear(x, 1e-6); };
  const double lead = 11.0 / 6;
  for (const auto method : {Method::automatic, Method::coevolution}) {
    const NashResult result = nash(game, {.device = GetParam(), .method = method});
    EXPECT_TRUE(result.equilibrium);
    EXPECT_THAT(result.profile, ElementsAre(near(lead), near(-0.5), near(lead + 0.5),
                                            near(lead + 1.5), near(lead + 2.5)));
  }
  const NashResult wrong =
      check(game, std::vector{1.0, 0.0, 2.0, 3.0, 7.0}, {.device = GetParam()});
  EXPECT_FALSE(wrong.equilibrium);
  EXPECT_NEAR(wrong.regret, 9, 1e-12);
}

}  // namespace skerry::test
