// Bounds on what each player of a game can gain by deviating alone. They hold for its formulas in
// real arithmetic: see docs/proofs.md.
//
//   const auto circuit = Circuit::compile(formulas, rules);  // Once.
//   Prover prover(*circuit);                                 // For each thread.
//   if (const auto regret = prover.prove(profile)) ...
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "proof/expectation.hpp"
#include "proof/search.hpp"

namespace skerry::proof {

class Prover {
 public:
  explicit Prover(const Circuit& circuit);

  /// Other bounds than the circuit's, for all variables.
  void set_bounds(std::span<const double> lowers, std::span<const double> uppers);

  /// A bound on the regret, if it is negligible. The profile is taken to obey its constraints, and
  /// has any further entries that the formulas read after the players' variables.
  std::optional<double> prove(std::span<const double> profile, const Terms& terms = {});

  /// The same in two parts, with all that is learned about one player at the profile last set.
  void set(std::span<const double> profile);
  Verdict bound(int player, const Terms& terms = {});

  /// For expected payoffs, on a whole circuit. A deviation must obey its constraints whatever the
  /// rivals play.
  Verdict bound(int player, std::span<const Mixture> mixtures, const Terms& terms = {});

 private:
  Question question_for(int player);
  /// Lets deviations break the shared restrictions by as much as they are broken `at` a point.
  void forgive(const Aim& aim, const Enclosure& at);

  const Circuit& circuit_;
  std::vector<Interval> bounds_;
  std::vector<Interval> profile_;
  std::vector<double> slacks_;
  Enclosure whole_;
  Search search_;
};

}  // namespace skerry::proof
