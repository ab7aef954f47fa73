#include "nash/starts.hpp"

#include <cmath>

#include "nash/limits.hpp"
#include "skerry/error.hpp"

namespace skerry::games {

/// Where a shared resource runs out, payoffs may be undefined over nearly all of the box, and no
/// player can leave that region alone. So all move together, towards either corner or zero.
Vector Starts::usable(const Vector& profile) {
  Board board(match_);
  std::optional<Vector> lawful;
  const auto suits = [&](const Vector& at) {
    board.set(made_lawful(match_, at));
    if (!breaches(board).empty()) {
      return false;
    }
    lawful_ = true;
    lawful = lawful.value_or(board.profile());
    return board.payoffs(board.profile()).isFinite().all();
  };
  if (suits(profile)) {
    return board.profile();
  }
  for (int halvings = 1; halvings <= (match_.frugal ? 3 : 32); ++halvings) {
    match_.checkpoint();
    for (const Vector& anchor : {match_.lower, match_.upper, match_.clamp(0 * profile)}) {
      if (suits(anchor + std::ldexp(1, -halvings) * (profile - anchor))) {
        return board.profile();
      }
    }
  }
  if (const std::string failure = match_.objective.failure();
      !failure.empty() && searches_ == 0 && match_.latest_regret == -lost) {
    throw Error(failure);  // It has worked nowhere, so the fault is in the command.
  }
  if (lawful) {
    return *lawful;
  }
  ++searches_;
  suits(least_unlawful(match_, match_.clamp(profile)));
  return board.profile();
}

}  // namespace skerry::games
