// What only the CPU does, and what the API refuses. nvcc builds this too, for the CPU.
#include <algorithm>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "skerry/skerry.hpp"
#include "support.hpp"

namespace skerry::test {
namespace {

using testing::HasSubstr;

const auto keep_first = [](Island, const auto& a, const auto&, Random&) { return a; };
const auto leave_alone = [](Island, auto&, Random&) {};

Result<std::string> spell(const Options& options, const std::string& word) {
  return evolve(
      options, [](Island, Random&) { return std::string(); },
      [&](Island, const std::string& text, Random&) {
        const auto right = std::ranges::mismatch(text, word).in1 - text.begin();
        return 2 * right - std::ssize(text);
      },
      [](Island, std::string& text, Random& random) {
        text.resize(text.size() - (!text.empty() && random.chance(0.3) ? 1 : 0));
        text += static_cast<char>('a' + random.below(26));
      },
      keep_first);
}

TEST(Genome, MayChangeItsLength) {
  const std::string word = "archipelagoswithlongnamesneedtheheap";
  EXPECT_EQ(spell({.stop = {.generations = 200}}, word).best(), word);
}

TEST(Genome, NeedsNoDefaultConstructor) {
  struct Wrapped {
    explicit Wrapped(int number) : value(number) {}
    int value;
  };
  const auto result = evolve(
      {.stop = {.generations = 30}},
      [](Island, Random& random) { return Wrapped(random.below(10)); },
      [](Island, const Wrapped& genome, Random&) { return genome.value; }, leave_alone, keep_first);
  EXPECT_EQ(result.best().value, 9);
}

TEST(Genome, MayBeAnyContainer) {
  using Set = std::set<int>;
  const auto result = evolve(
      {.stop = {.generations = 30}}, [](Island, Random&) { return Set(); },
      [](Island, const Set& set, Random&) { return set.size(); },
      [](Island, Set& set, Random& random) { set.insert(random.below(5)); }, keep_first);
  EXPECT_THAT(result.best(), testing::ElementsAre(0, 1, 2, 3, 4));
}

TEST(Genome, MayBeABool) {
  const auto result = evolve(
      {.stop = {.generations = 30}}, [](Island, Random& random) { return random.chance(0.1); },
      [](Island, bool genome, Random&) { return genome ? 1 : 0; }, leave_alone, keep_first);
  EXPECT_TRUE(result.best());
}

TEST(Evolve, PassesOnALambdasException) {
  const auto fail = [](Island at, Variables, Random&) {
    return at.index == 5 ? throw std::domain_error("five") : 0.0;
  };
  EXPECT_THROW(evolve_reals({.threads = 2}, {{0, 1}}, fail), std::domain_error);
}

TEST(Evolve, RefusesAParentWhoDoesNotExist) {
  const auto zero = [](Island, const auto&... /*ignored*/) { return 0; };
  const Select beyond([](Island, View<double> fitness, Random&) { return fitness.size(); });
  EXPECT_THAT(error_of([&] { evolve({}, zero, zero, leave_alone, keep_first, beyond); }),
              HasSubstr("Select gave 128"));
}

TEST(Evolve, EvaluatesNothingOutsideTheBoundsAndCountsEveryCall) {
  for (const auto algorithm : {Algorithm::genetic, Algorithm::differential}) {
    std::uint64_t calls = 0;
    bool inside = true;
    const auto result = evolve_reals(
        {.threads = 1, .population = 13, .algorithm = algorithm, .stop = {.generations = 200}},
        {{2, 2}, {-1, 0.1}}, [&](Island, Variables x, Random&) {
          ++calls;
          inside = inside && x[0] == 2 && x[1] >= -1 && x[1] <= 0.1;
          return x[1];
        });
    EXPECT_TRUE(inside);
    EXPECT_EQ(result.evaluations, calls);
    EXPECT_NEAR(result.fitness(), 0.1, 1e-12);
  }
}

TEST(Evolve, MayRunInsideItsOwnLambda) {
  const Options options{.threads = 2, .islands = 2, .population = 8, .stop = {.generations = 60}};
  const auto result = evolve_reals(options, {{-1, 1}}, [&](Island, Variables x, Random&) {
    const auto inner = [at = x[0]](Island, Variables y, Random&) { return at * y[0] + y[0] / 4; };
    return -evolve_reals(options, {{-1, 1}}, inner).fitness();
  });
  EXPECT_NEAR(result.best()[0], -0.25, 1e-3);
}

TEST(Evolve, NamesABadSettingAndWhatWouldWork) {
  const auto error = [](const Options& options) { return error_of([&] { spell(options, "a"); }); };
  EXPECT_THAT(error({.population = 1}), HasSubstr("population is 1, but it must be from 2"));
  EXPECT_THAT(error({.islands = 0}), HasSubstr("islands is 0"));
  EXPECT_THAT(error({.kingdoms = -1}), HasSubstr("kingdoms is -1"));
  EXPECT_THAT(error({.threads = -2}), HasSubstr("threads is -2"));
  EXPECT_THAT(error({.migration = {.interval = 0}}), HasSubstr("interval is 0"));
  EXPECT_THAT(error({.migration = {.migrants = 128}}), HasSubstr("fewer than the population"));
  EXPECT_THAT(error({.genetic = {.elite = 128}}), HasSubstr("elite is 128"));
  EXPECT_THAT(error({.genetic = {.mutation = 1.5}}), HasSubstr("mutation is 1.5"));
  EXPECT_THAT(error({.algorithm = Algorithm::differential}), HasSubstr("needs real variables"));
  EXPECT_THAT(error({.stop = {.evaluations = 10}}), HasSubstr("one generation takes 1024"));
  EXPECT_THAT(error({.stop = {.seconds = 0}}), HasSubstr("above 0 seconds"));
  EXPECT_THAT(error({.device = Device::cuda}), HasSubstr("compiled by nvcc"));
  EXPECT_THAT(error({.islands = 1 << 23, .population = 1 << 21}), HasSubstr("fewer or smaller"));
  EXPECT_THAT(
      error_of([] { evolve_reals({}, {{1, 0}}, [](Island, Variables, Random&) { return 0; }); }),
      HasSubstr("variable 0 has the bounds [1, 0]"));
}

[[maybe_unused]] const auto by_value = [](Island, int, Random&) {};
[[maybe_unused]] const auto forgets_the_stream = [](Island, const int&) { return 0.0; };
static_assert(!ChangesGenomeInPlace<decltype(by_value), int>);
static_assert(!EvaluatesGenome<decltype(forgets_the_stream), int>);
static_assert(!SpawnsGenome<decltype(by_value)>);
static_assert(!OptionalOperator<Improve<decltype(by_value)>, int>);

}  // namespace
}  // namespace skerry::test
