#include "nash/proof.hpp"

namespace skerry::games {

std::optional<double> prove(Match& /*match*/, std::span<const Mixture> /*mixtures*/,
                            const Vector& /*allowances*/, Responses& /*responses*/) {
  return std::nullopt;
}

}  // namespace skerry::games
