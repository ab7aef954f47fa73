#include "skerry/sweep.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "cuda/compiler.hpp"
#include "sweep/roots.hpp"
#include "sweep/rounding.hpp"

namespace skerry {
namespace {

std::string game_of(const std::string& payoff, const std::string& more = "") {
  return "[parameters]\na = 1\n[players.p]\nvariables = { x = [0, 2] }\nmaximize = '" + payoff +
         "'\n" + more;
}

struct Open {
  explicit Open(const std::string& text)
      : family(Game::parse(text, "game", variation), variation) {}

  formula::Variation variation{{{"a", 1}}, 1};
  sweeps::Family family;
  sweeps::Conditions conditions{family};
};

TEST(Sweep, GivesARowForEachValue) {
  const Sweep result = sweep_text(game_of("x*(2*a - x)"), "game", {{"a", 0, 3, 301}});
  ASSERT_EQ(result.rows.size(), 301);
  EXPECT_EQ(result.stop, StopReason::converged);
  for (std::size_t row = 0; row < result.rows.size(); ++row) {
    EXPECT_EQ(result.rows[row].evidence, Evidence::proved);
    EXPECT_NEAR(result.profile(row)[0], std::min(result.parameter(row, 0), 2.0), 1e-14);
  }
}

TEST(Sweep, ComputedSlopesAreWithinTheirBoundOnRounding) {
  const Open open(game_of("(1e9*a + 0.1)*x - 1e9*a*x + x^(1/a)*exp(-a*x)"));
  const sweeps::Conditions& conditions = open.conditions;
  const proof::Interval xs{0.5, 0.6};
  const proof::Interval as{1.1, 1.2};
  const double error =
      sweeps::Rounding(conditions).errors(std::array{xs}, std::array{xs, as, as}).front();
  double worst = 0;
  for (int i = 0; i <= 1000; ++i) {
    const double x = 0.5 + 1e-4 * i;
    const double a = 1.2 - 1e-4 * i;
    const double slope = 0.1 + std::pow(x, 1 / a) * std::exp(-a * x) * (1 / (a * x) - a);
    worst = std::max(worst, std::abs(conditions.model->at(std::array{x, a}).front() - slope));
  }
  EXPECT_LT(worst, error);
  EXPECT_GT(worst, error / 1000);
}

TEST(Sweep, ItsKernelCompiles) {
  if (!cuda::has_compiler()) {
    GTEST_SKIP() << "needs NVRTC";
  }
  const Open open(game_of("cos(3*x) - abs(x - a)^1.5", "constraints = ['x*x <= a']"));
  EXPECT_THAT(cuda::compile(sweeps::GpuRoots::source(open.conditions), 90),
              testing::StartsWith("\177ELF"));
}

}  // namespace
}  // namespace skerry
