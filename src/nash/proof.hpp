// Bounds on what any deviation gains, where payoffs are formulas.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "nash/responses.hpp"

namespace skerry::proof {
struct Circuit;
class Prover;
}  // namespace skerry::proof

namespace skerry::games {

/// It compiles the game when first asked, and learns whether its bounds tend to close.
class Proofs {
 public:
  explicit Proofs(Match& match);
  Proofs(const Proofs&) = delete;
  Proofs& operator=(const Proofs&) = delete;
  ~Proofs();

  /// Nothing for a black box, or a game too large.
  const proof::Circuit* circuit();

  /// If the bounds close, `responses` then has every player's best deviation, and the result is a
  /// bound on all gains. Otherwise it still has any better deviation that was met. A brief attempt
  /// is for any profile, and a thorough one for those that look like equilibria.
  std::optional<double> settle(const Board& board, Effort effort, Responses& responses);

 private:
  /// The circuit of as many players as there is room for.
  const proof::Circuit* first_part();

  Match& match_;
  bool compiled_ = false;
  std::unique_ptr<const proof::Circuit> circuit_;
  std::unique_ptr<proof::Prover> prover_;
  long long wasted_work_ = 0;  ///< On brief attempts that did not close.
};

/// Tries to show that no player gains much more than its entry of `allowances` by leaving
/// `mixtures`, where it gets `responses.payoffs`. Returns the greatest bound if that succeeds for
/// all. Any better deviation that it meets is offered to `responses`.
std::optional<double> prove(Match& match, std::span<const Mixture> mixtures,
                            const Vector& allowances, Responses& responses);

}  // namespace skerry::games
