#include "finite/solve.hpp"

#include <algorithm>
#include <cmath>

#include "finite/bimatrix.hpp"
#include "finite/census.hpp"
#include "finite/methods.hpp"

namespace skerry::finite {
namespace {

/// With a great loss in place of each payoff that is not finite.
Payoffs defined(Table table) {
  double greatest = 1;
  for (const double payoff : table.payoffs) {
    greatest = std::isfinite(payoff) ? std::max(greatest, std::abs(payoff)) : greatest;
  }
  for (double& payoff : table.payoffs) {
    payoff = std::isfinite(payoff) ? std::clamp(payoff, -1e300, 1e300)
                                   : std::max(-1e3 * greatest, -1e303);
  }
  return Payoffs(std::move(table));
}

}  // namespace

std::optional<Mixed> solve(const Table& table, detail::Run& run, double max_operations) {
  Effort effort(run, max_operations);
  std::optional<Mixed> best;
  double least = 1e-7;
  double wanted = 1e-13;
  search(table, effort, [&](Candidate& candidate) {
    if (candidate.regret < least) {
      least = candidate.regret;
      best = std::move(candidate.profile);
    }
    wanted *= 4;  // Near duplicates may allow no better.
    return best && least <= wanted;
  });
  if (!best && !effort.spent() && movers_of(table.sizes).size() == 2) {
    const Payoffs payoffs = defined(table);
    if (const auto profile = pivot_exactly(payoffs, all_of(table.sizes), effort)) {
      return assess(payoffs, *profile, 0).profile;
    }
  }
  return best;
}

Listing list(const Table& table, detail::Run& run, double max_operations) {
  Effort effort(run, max_operations);
  FiniteEquilibria found =
      census(defined(table), NashOptions{}.tolerance, effort, max_operations / 4);
  Listing listing{{}, {}, found.complete, found.continuum};
  for (FiniteAssessment& equilibrium : found.equilibria) {
    listing.equilibria.push_back(std::move(equilibrium.profile));
    listing.stable.push_back(equilibrium.stable);
  }
  return listing;
}

}  // namespace skerry::finite
