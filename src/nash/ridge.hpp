// Best responses that lie on a kink or a cliff which no axis follows, as with a budget written as a
// penalty. Slopes and scans both stall there, however far away the optimum is.
#pragma once

#include "nash/local.hpp"

namespace skerry::games {

/// If the way uphill from `reply` is blocked by a ridge, learns its direction from samples and
/// follows it. Returns whether it was. On a smooth peak or at a bound this costs two evaluations.
bool follow_ridge(Seat& seat, Reply& reply);

}  // namespace skerry::games
