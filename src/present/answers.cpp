// One shape of answer, whether a game was solved, listed or checked.
#include "present/finite.hpp"
#include "present/nash.hpp"

namespace skerry::present {

Equilibria answer(const NashRequest& request, const Game& game,
                  const std::vector<Mixture>& profile) {
  if (request.all) {
    return all_equilibria(game, request.options);
  }
  const NashResult one =
      request.check ? check_mixed(game, profile, request.options) : nash(game, request.options);
  Equilibria list;
  static_cast<NashSummary&>(list) = one;
  const Assessment& assessment = one;
  if (one.equilibrium || one.approximate) {
    list.equilibria = {assessment};
  } else {
    list.best = assessment;
  }
  return list;
}

FiniteOutcome answer(const NashRequest& request, const FiniteGame& game,
                     const std::vector<std::vector<std::string>>& profile) {
  if (request.all) {
    return {request, game, all_equilibria(game, request.options), {}};
  }
  const FiniteResult one =
      request.check ? check_fractions(game, profile, request.options) : nash(game, request.options);
  FiniteOutcome outcome{request, game, {}, {}};
  static_cast<Summary&>(outcome.list) = static_cast<const Summary&>(one);
  const FiniteAssessment& assessment = one;
  if (one.equilibrium) {
    outcome.list.equilibria.push_back(assessment);
  } else {
    outcome.best = assessment;
  }
  return outcome;
}

}  // namespace skerry::present
