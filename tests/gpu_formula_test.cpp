// Formulas in fused kernels. Compiling them needs NVRTC, and running them a GPU too.
#include <vector>

#include "cuda/compiler.hpp"
#include "cuda/shape.hpp"
#include "formula/objective.hpp"
#include "nash/graded.hpp"
#include "random_formula.hpp"
#include "skerry/nash.hpp"
#include "support.hpp"

namespace skerry::test {
namespace {

using cuda::Lodging;

/// Between them these have every algorithm, selection, topology and precision.
struct Variant {
  Options options;
  Precision precision;
  bool rivals;
  Lodging lodging;
};

const std::vector<Variant>& variants() {
  static const std::vector<Variant> all{
      {{.population = 64, .algorithm = Algorithm::both}, Precision::f64, false, Lodging::registers},
      {{.population = 500, .migration = {.interval = 4}}, Precision::f64, true, Lodging::registers},
      {{.population = 37,
        .migration = {.within = Topology::full, .interval = 3, .migrants = 2},
        .genetic = {.selection = Selection::proportional, .elite = 3}},
       Precision::f32,
       true,
       Lodging::registers},
      {{.population = 1030, .migration = {.interval = 5}, .algorithm = Algorithm::differential},
       Precision::f32,
       false,
       Lodging::global},
      {{.population = 5000,
        .migration = {.interval = 5},
        .genetic = {.selection = Selection::tournament}},
       Precision::f64,
       true,
       Lodging::global},
  };
  return all;
}

std::string every_function() {
  std::string sum = "sqrt(y) + floor(y) + (y <= 1 or y > 2) + (y > 0 and x[1] == y)";
  for (const auto& [name, arity, evaluate] : formula::functions()) {
    sum += fmt::format(" + {}({}{})", name, name == "acosh" ? "1 + y" : "y",
                       arity == 2 ? ", x[2]" : "");
  }
  return fmt::format(
      "[players.p]\nvariables = {{ x = {{ bounds = [0.1, 0.9], size = 2 }}, y = [0.1, 0.9] "
      "}}\nmaximize = '{}'",
      sum);
}

void expect_compiles(const Game& game, const Variant& variant) {
  constexpr std::size_t h100_shared_memory = 227 << 10;
  const detail::Search search(variant.options, game.box().offsets, variant.rivals);
  const auto& objective = dynamic_cast<const formula::FormulaObjective&>(game.objective());
  const detail::GpuJob job{{.function = {}, .tailored = true},
                           cuda::value_bytes(variant.precision),
                           sizeof(double),
                           variant.precision};
  const detail::KernelShape shape = cuda::choose_shape(search, job, h100_shared_memory);
  EXPECT_EQ(shape.lodging, variant.lodging);
  EXPECT_THAT(cuda::compile(objective.cuda_source(shape), 90), testing::StartsWith("\177ELF"));
}

/// Every island's champions and their fitness, after a short search.
std::vector<double> champions(const Game& game, const Variant& variant, Device device) {
  Options options = variant.options;
  options.islands = 3;
  options.stop.generations = 12;
  detail::Search search(options, game.box().offsets, variant.rivals);
  search.plan.survey = 2;
  detail::Run run(0, {});
  const std::vector<double> start(game.variables(), 0.25);
  std::vector<double> context(game.objective().context_size());
  game.objective().prepare_all(start.data(), context.data(), run);
  const detail::RealProblem problem{game.box(), game.objective(), variant.precision, start,
                                    context};
  const auto backend = detail::make_real_islands(search, problem, device, run);
  const detail::Snapshot end = detail::drive(search, *backend, run, {});
  std::vector<double> all;
  for (int index = 0; index < options.islands; ++index) {
    const auto profile = end.profile<double>(index);
    all.insert(all.end(), profile.begin(), profile.end());
    all.push_back(end.fitness({0, index}));
  }
  return all;
}

/// Too many variables for a thread's registers, and each with its own bounds.
Game wide_game() {
  return Game::parse(R"toml(
[players.p]
count = 3
variables.x = { bounds = ["-me", 2], size = 70 }
minimize = "sum(k in 1..70, (x[me][k] - sum(j in 1..3, x[j][k])/k)^2)"
)toml");
}

/// Every kind of variable and of limit. Its payoffs have many peaks, so a search's path shows.
Game bound_game(int size) {
  return Game::parse(fmt::format(R"toml(
shared_constraints = ["sum(j in 1..2, n[j] + x[j][1]) + z <= 9"]
parameters.worth = [3, 1, 4, 1, 5, 9, 2, 6]
[players.p]
count = 2
variables = {{ x = {{ bounds = [0, 2], size = {0} }}, n = {{ integer = [1, "6 + me"] }}, c = {{ choice = [0.5, 7, 2] }} }}
maximize = "worth[n[me]] + sum(k in 1..{0}, mod(91*x[me][k]*c[me] + z, 1))"
constraints = ["x[me][2] + x[me][3] == 1", "c[me]*x[me][1] < 3"]
[players.q]
variables.z = [0, 5]
maximize = "mod(37*z, 1) + z"
)toml",
                                 size));
}

/// The islands' champions alone, as polishing would hide any difference between them.
std::vector<double> graded_champions(const Game& game, Device device) {
  games::Match match(game, {});
  games::Board board(match);
  board.set(match.lower);
  const games::Graded graded(board);
  const Options options{
      .islands = 2, .population = 64, .algorithm = Algorithm::both, .stop = {.generations = 30}};
  const detail::Search search(options, game.box().offsets, false);
  const detail::RealProblem problem = graded.problem(Precision::f64);
  const auto backend = detail::make_real_islands(search, problem, device, match.run);
  const detail::Snapshot end = detail::drive(search, *backend, match.run, {});
  std::vector<double> all(end.profile<double>(1).begin(), end.profile<double>(1).end());
  all.insert(all.end(), {end.fitness({0, 0}), end.fitness({1, 1}), end.fitness({2, 0})});
  return all;
}

Variant in_shared_memory() {
  return {variants()[0].options, Precision::f64, true, Lodging::shared};
}

Game random_game(int seed) {
  FormulaMaker maker(seed, true);
  return Game::parse(maker.game(maker.make()));
}

class Nvrtc : public testing::Test {
 protected:
  void SetUp() override {
    if (!cuda::has_compiler()) {
      GTEST_SKIP() << "needs NVRTC";
    }
  }
};

class Gpu : public testing::Test {
 protected:
  void SetUp() override {
    if (!detail::has_gpu() || !cuda::has_compiler()) {
      GTEST_SKIP() << "needs a GPU and NVRTC";
    }
  }
};

TEST_F(Nvrtc, CompilesEveryShapeOfKernelForSm90) {
  int seed = 0;
  for (const auto& variant : variants()) {
    expect_compiles(random_game(++seed), variant);
    expect_compiles(random_game(++seed), variant);
  }
  expect_compiles(wide_game(), in_shared_memory());
}

TEST_F(Nvrtc, CompilesLimitsAndWholeNumbers) {
  expect_compiles(bound_game(3), variants()[0]);
  expect_compiles(bound_game(70), {variants()[0].options, Precision::f64, false, Lodging::shared});
}

TEST_F(Gpu, GradesLimitsAndWholeNumbersAsTheCpuDoes) {
  for (const int size : {3, 70}) {
    EXPECT_EQ(graded_champions(bound_game(size), Device::cuda),
              graded_champions(bound_game(size), Device::cpu));
  }
}

TEST_F(Nvrtc, CompilesEveryFunctionInBothPrecisions) {
  expect_compiles(Game::parse(every_function()), variants()[0]);
  expect_compiles(Game::parse(every_function()), variants()[2]);
}

TEST_F(Gpu, GivesTheBitsOfTheCpuForExactOperations) {
  for (int seed = 0; seed < 15; ++seed) {
    const Game game = random_game(seed);
    const auto& variant = variants()[seed % variants().size()];
    EXPECT_EQ(champions(game, variant, Device::cuda), champions(game, variant, Device::cpu))
        << "seed " << seed;
  }
  EXPECT_EQ(champions(wide_game(), in_shared_memory(), Device::cuda),
            champions(wide_game(), in_shared_memory(), Device::cpu));
}

TEST_F(Gpu, AgreesOnEveryFunctionAndRepeatsItself) {
  const Game game = Game::parse(every_function());
  const std::vector<double> gpu = champions(game, variants()[0], Device::cuda);
  EXPECT_THAT(gpu, testing::Pointwise(testing::DoubleNear(1e-9),
                                      champions(game, variants()[0], Device::cpu)));
  EXPECT_EQ(gpu, champions(game, variants()[0], Device::cuda));
}

TEST_F(Gpu, SaysWhenItIsOutOfMemory) {
  const NashOptions huge{.device = Device::cuda,
                         .method = Method::coevolution,
                         .islands = 1 << 20,
                         .population = 1 << 20};
  EXPECT_THAT(error_of([&] { nash(random_game(1), huge); }),
              testing::HasSubstr("fewer or smaller islands"));
}

}  // namespace
}  // namespace skerry::test
