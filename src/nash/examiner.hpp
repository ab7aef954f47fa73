// Every profile that is reported has come through here.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "nash/examined.hpp"
#include "nash/proof.hpp"

namespace skerry::games {

class Examiner {
 public:
  explicit Examiner(Match& match) : match_(match), board_(match), proofs_(match) {}

  /// A brief proof or search for deviations, and the full check if that leaves a doubt.
  Examined examine(const Vector& profile);
  /// A proof, or else a thorough search with random numbers that no other search has used.
  Examined check(const Vector& profile);
  /// Polishing alone. It throws no `Halt`, but on a large game finds less after one.
  Examined glance(const Vector& profile);

  /// Global responses, as `examine` finds them, for a method to follow. They leave no trace here.
  Responses respond(const Board& board);

  [[nodiscard]] Proofs& proofs() { return proofs_; }
  /// The profile of least regret so far.
  [[nodiscard]] const std::optional<Examined>& best() const { return best_; }
  /// The latest global responses.
  [[nodiscard]] std::span<const Vector> hints() const { return hints_; }

  /// Of least regret so far, for when a halt ends the search for mixtures.
  std::optional<Examined> best_mixed;

 private:
  Examined look(const Board& board, Effort effort);
  Examined judge(Effort effort);
  void remember(const Examined& examined);

  Match& match_;
  Board board_;
  Proofs proofs_;
  std::optional<Examined> best_;
  std::vector<Vector> hints_;
};

}  // namespace skerry::games
