#include "skerry/finite.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "finite/bimatrix.hpp"
#include "finite/examiner.hpp"
#include "finite/solve.hpp"
#include "skerry/error.hpp"

namespace skerry {
namespace {

using finite::Table;
using testing::ElementsAre;
using testing::SizeIs;

Table table_of(const FiniteGame& game) { return game.description().payoffs.table(); }

FiniteGame all_pay(int players, int bids) {
  return FiniteGame::tabulate(std::vector(players, bids), [=](int me, std::span<const int> bid) {
    const int highest = std::ranges::max(bid);
    const auto winners = static_cast<double>(std::ranges::count(bid, highest));
    return (bid[me] == highest ? 1 / winners : 0) - bid[me] / (bids - 1.0);
  });
}

double regret_of_solving(const FiniteGame& game) {
  detail::Run run(1, {});
  const auto profile = finite::solve(table_of(game), run, 1e10);
  return profile ? check(game, *profile).regret : HUGE_VAL;
}

TEST(Finite, MatricesGiveExactFractions) {
  const FiniteGame game({{2, 0}, {0, 1}}, {{0.1, 0}, {0, 0.2}});
  const FiniteEquilibria all = all_equilibria(game);
  ASSERT_THAT(all.equilibria, SizeIs(3));
  EXPECT_TRUE(all.complete);
  EXPECT_THAT(all.equilibria[2].fractions,
              ElementsAre(ElementsAre("2/3", "1/3"), ElementsAre("1/3", "2/3")));
  EXPECT_EQ(check_fractions(game, all.equilibria[2].fractions).bound, 0);
  EXPECT_EQ(check(game, {{1, 0}, {0, 1}}).regret, 1);
  EXPECT_THAT(nash(FiniteGame::zero_sum({{3, -1}, {-2, 1}})).payoff_fractions,
              ElementsAre("1/7", "-1/7"));
}

TEST(Finite, RaggedEmptyOrUndefinedMatricesAreRefused) {
  EXPECT_THROW(FiniteGame({{1, 2}, {3, 4}}, {{1, 2}, {3}}), Error);
  EXPECT_THROW(FiniteGame::zero_sum({}), Error);
  EXPECT_THROW(FiniteGame::zero_sum({{1, NAN}}), Error);
}

TEST(Finite, AuctionsWithTiesAreSolved) {
  EXPECT_LT(regret_of_solving(all_pay(2, 129)), 1e-11);
  EXPECT_LT(regret_of_solving(all_pay(3, 17)), 1e-11);
  const FiniteResult exact = nash(all_pay(2, 65));
  EXPECT_TRUE(exact.equilibrium && exact.bound == 0);
}

TEST(Finite, NearDuplicatesAreSolvedAtAnyScale) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<> uniform(-1, 1);
  for (int trial = 0; trial < 60; ++trial) {
    const int players = 2 + trial % 2;
    const double scale = std::pow(10, 200 * uniform(random));
    std::vector<double> x{-1, 0.2, 1};
    while (x.size() < 10) {
      x.push_back(x[random() % x.size()] + std::pow(10, 5 * uniform(random) - 6));
    }
    const auto chase = [&](int me, std::span<const int> s) {
      const double gap = x[s[me]] - x[s[(me + 1) % players]];
      return scale * ((me == 0 ? 1 : -1) * gap * gap + 0.1 * x[s[me]]);
    };
    EXPECT_LT(regret_of_solving(FiniteGame::tabulate(std::vector(players, 10), chase)),
              1e-7 * scale);
  }
}

TEST(Finite, ATableMayHaveOnePlayerOrUndefinedPayoffs) {
  detail::Run run(1, {});
  EXPECT_EQ(finite::solve({{3}, {1, NAN, 2}}, run, 1e6), (finite::Mixed{{0, 0, 1}}));
  const Table pennies{{3, 2}, {1, -1, NAN, -1, 1, HUGE_VAL, -1, 1, 0, 1, -1, 0}};
  const finite::Listing listing = finite::list(pennies, run, 1e8);
  EXPECT_THAT(listing.equilibria, ElementsAre(finite::Mixed{{0.5, 0.5, 0}, {0.5, 0.5}}));
  EXPECT_TRUE(listing.complete && !listing.continuum && !listing.stable[0]);
  EXPECT_NEAR(finite::solve(pennies, run, 1e8).value_or(finite::Mixed{{0}})[0][0], 0.5, 1e-12);
}

TEST(Finite, TooLittleWorkGivesNoAnswer) {
  detail::Run run(1, {});
  const Table table = table_of(all_pay(3, 17));
  EXPECT_FALSE(finite::solve(table, run, 1e4));
  EXPECT_FALSE(finite::list(table, run, 1e6).complete);
}

TEST(Finite, ThePointOfAStalledMethodIsRejected) {
  const FiniteGame game = all_pay(3, 3);
  detail::Run run(1, {});
  finite::Effort effort(run, 1e9);
  finite::Examiner examiner(game.description().payoffs, 1e-8, effort);
  const finite::Mixed stalled(3, {0.34, 0.33, 0.33});
  EXPECT_FALSE(examiner.examine(finite::Candidate{stalled, finite::supports_of(stalled)}));
}

TEST(Finite, PivotingInIntegersSolvesDegenerateGames) {
  std::mt19937_64 random(2);
  detail::Run run(1, {});
  finite::Effort effort(run, 1e10);
  for (int trial = 0; trial < 200; ++trial) {
    const std::vector sizes{2 + trial % 5, 2 + trial % 7};
    const FiniteGame game =
        FiniteGame::tabulate(sizes, [&](auto...) { return static_cast<double>(random() % 3) - 1; });
    const finite::Payoffs& payoffs = game.description().payoffs;
    const auto profile = finite::pivot_exactly(payoffs, finite::all_of(sizes), effort);
    EXPECT_TRUE(profile && finite::assess(payoffs, *profile, 0).bound == 0);
  }
}

}  // namespace
}  // namespace skerry
