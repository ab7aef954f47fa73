// Bounds on what any deviation gains.
#pragma once

#include <optional>
#include <span>

#include "nash/responses.hpp"

namespace skerry::games {

/// Tries to show that no player gains much more than its entry of `allowances` by leaving
/// `mixtures`, where it gets `responses.payoffs`. Returns the greatest bound if that succeeds for
/// all. Any better deviation that it meets is offered to `responses`.
std::optional<double> prove(Match& match, std::span<const Mixture> mixtures,
                            const Vector& allowances, Responses& responses);

}  // namespace skerry::games
