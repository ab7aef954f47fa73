// From a rough mixture to an exact one. An oracle only closes in on each true atom, with a cluster.
#pragma once

#include <optional>

#include "nash/standoff.hpp"

namespace skerry::games {

int atoms_in(const Mixtures& mixtures);

/// Puts one atom at the mean of those within `radius`, a share of each variable's range or, if
/// `relative`, of its value. Atoms that crowd towards zero need that.
Mixtures merge_atoms(const Match& match, const Mixtures& mixtures, double radius,
                     bool relative = false);

/// Moves atoms and probabilities by Newton's method, until each atom is on a peak of its player's
/// expected payoff and all of a player's peaks are as high.
std::optional<Mixtures> sharpen_atoms(Match& match, const Mixtures& mixtures);

/// In order, with the last bits cleared and probabilities that add up to 1.
Mixtures tidy_atoms(const Match& match, Mixtures mixtures);

}  // namespace skerry::games
