// Where a game's pure equilibria are not. Parts of the box of profiles are ruled out by the
// first-order conditions, by a deviation that gains throughout, and by a test of uniqueness round
// the equilibria that are known.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "proof/circuit.hpp"

namespace skerry::proof {

using Profiles = std::vector<std::vector<double>>;

struct Exclusion {
  /// The equilibria so far, which `inspect` may add to.
  const Profiles& known;
  /// Is shown each speck that cannot be ruled out, and returns whether to go on.
  std::function<bool(std::span<const double>)> inspect;
  /// Is called now and then, and may throw.
  std::function<void()> checkpoint;
  /// The most arithmetic, in units of about 10 ns.
  long long work = 0;
};

/// How near to a known equilibrium another is taken for the same.
double resolution(double value, double range);

/// Whether every pure equilibrium is within the resolution of a known one, or shares with a known
/// one a box that has no second. False at once for more than `max_width` variables in all.
bool leaves_only_known(const Circuit& circuit, const Exclusion& exclusion);

}  // namespace skerry::proof
