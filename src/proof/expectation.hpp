// A player's expected payoff against rivals who mix, as a tape of its own.
#pragma once

#include <optional>
#include <vector>

#include "proof/circuit.hpp"
#include "skerry/nash.hpp"

namespace skerry::proof {

struct Expectation {
  /// Its variables are the player's own. Its one aim has the restrictions of every outcome.
  Tape tape;
  std::vector<Range> constants;
};

/// Nothing if the rivals have too many outcomes to write out.
std::optional<Expectation> expect(const Circuit& circuit, int player,
                                  std::span<const Mixture> mixtures);

}  // namespace skerry::proof
