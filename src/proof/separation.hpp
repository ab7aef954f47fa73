// Payoffs that are sums of terms in one variable each, or products of such factors, as where a
// budget is split over markets. Once the restrictions are priced, each variable can be bounded
// alone, and the work grows with their number and not exponentially.
#pragma once

#include <optional>

#include "proof/search.hpp"

namespace skerry::proof {

struct Separated {
  double bound = unbounded;  ///< On the gain.
  Point best{};              ///< Each variable's best at those prices.
  long long work = 0;
};

/// With the prices that hold at `centre`, which makes the bound tight if that is the optimum. It
/// aims to come within `terms.allowance` of the gain there. Nothing for any other payoff.
std::optional<Separated> bound_separately(const Question& question, const Point& centre,
                                          const Terms& terms);

}  // namespace skerry::proof
