// Every profile that is reported has come through here.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "nash/examined.hpp"

namespace skerry::games {

class Examiner {
 public:
  explicit Examiner(Match& match) : match_(match), board_(match) {}

  /// A brief search for deviations, and the full check if that finds none.
  Examined examine(const Vector& profile);
  /// A thorough search with random numbers that no other search has used.
  Examined check(const Vector& profile);
  /// Polishing alone. It throws no `Halt`, but on a large game finds less after one.
  Examined glance(const Vector& profile);

  /// The profile of least regret so far.
  [[nodiscard]] const std::optional<Examined>& best() const { return best_; }
  /// The latest global responses.
  [[nodiscard]] std::span<const Vector> hints() const { return hints_; }

 private:
  Examined search(Effort effort);
  void remember(const Examined& examined);

  Match& match_;
  Board board_;
  std::optional<Examined> best_;
  std::vector<Vector> hints_;
};

}  // namespace skerry::games
