#pragma once

#include <optional>

#include "nash/examiner.hpp"

namespace skerry::games {

/// Refuses options that the default method has no use for, and chooses its device.
void prepare_to_solve(Match& match);

/// An equilibrium that passed the check, an approximate one, the best mixtures, or nothing when the
/// methods run out. Throws `Halt`.
std::optional<Examined> solve(Match& match, Examiner& examiner);

/// The profile that plain co-evolution ends at, and why it ended.
struct Coevolved {
  Vector profile;
  StopReason stop;
};
Coevolved coevolve(Match& match, Examiner& examiner);

}  // namespace skerry::games
