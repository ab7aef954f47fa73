#pragma once

#include <optional>

#include "nash/examiner.hpp"

namespace skerry::games {

/// An equilibrium that passed the check, or nothing when the methods run out. Throws `Halt`.
std::optional<Examined> solve(Match& match, Examiner& examiner);

/// The profile that plain co-evolution ends at, and why it ended.
struct Coevolved {
  Vector profile;
  StopReason stop;
};
Coevolved coevolve(Match& match, Examiner& examiner);

}  // namespace skerry::games
