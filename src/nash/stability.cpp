// The power method on the map of best responses. It needs no slopes, so it serves at kinks, bounds
// and limits too.
#include "nash/stability.hpp"

#include <algorithm>
#include <cmath>

#include "nash/limits.hpp"
#include "nash/responses.hpp"

namespace skerry::games {
namespace {

/// Of a variable's size: far above the error of a response, which is about 1e-8.
constexpr double nudge = 1e-4;
constexpr double died_out = 1e-3;
constexpr double blown_up = 1e4;
/// Over the later half of the steps, what neither dies out nor blows up must shrink to this.
constexpr double shrinking = 0.95;

bool dies_out(Match& match, const Vector& equilibrium, const Vector& unit, Vector offset) {
  const int steps = match.frugal ? 8 : 128;
  Board board(match);
  double growth = 1;
  double earlier = 0;
  double later = 0;
  for (int step = 0; step < steps; ++step) {
    match.checkpoint();
    board.set(match.clamp(equilibrium + offset * unit));
    const Vector moved = (respond_locally(board).moves - equilibrium) / unit;
    const double distance = moved.abs().maxCoeff();
    // Each offset is brought back to one unit, so that responses stay both local and exact.
    growth *= distance;
    if (growth < died_out || growth > blown_up) {
      return growth < died_out;
    }
    offset = moved / distance;
    earlier = step / (steps / 4) == 1 ? std::max(earlier, growth) : earlier;
    later = step / (steps / 4) == 3 ? std::max(later, growth) : later;
  }
  return later < shrinking * earlier;
}

/// With no real variable, the least disturbance is one player's step to a neighbouring value.
bool returns_from_steps(Match& match, const Vector& equilibrium) {
  constexpr int max_variables = 16;
  constexpr int max_steps = 32;
  Board board(match);
  for (int k = 0; k < std::min(match.box.size(), max_variables); ++k) {
    const std::vector<double>& choices = match.rules.domains[k].choices;
    const double place =
        choices.empty()
            ? equilibrium[k] - match.lower[k]
            : static_cast<double>(std::ranges::find(choices, equilibrium[k]) - choices.begin());
    for (const double next : {place - 1, place + 1}) {
      Vector profile = equilibrium;
      if (next >= 0 && next < match.values_of(k)) {
        profile[k] = match.nth_value(k, static_cast<std::int64_t>(next));
      }
      for (int step = 0; (profile != equilibrium).any(); ++step) {
        if (step == max_steps) {
          return false;
        }
        match.checkpoint();
        board.set(profile);
        profile = respond_locally(board).moves;
      }
    }
  }
  return true;
}

}  // namespace

Vector scales_of(const Match& match, const Vector& profile) {
  const Vector sizes = sizes_of(match, profile);
  const Vector span = spans_at(match, profile);
  return (sizes > 1e-9 * span).select(sizes, 0.1 * span);
}

bool is_stable(Match& match, const Vector& equilibrium) {
  const Vector real = Vector::NullaryExpr(equilibrium.size(), [&](Eigen::Index k) {
    return match.values_of(static_cast<int>(k)) == -lost ? 1.0 : 0.0;
  });
  if ((real == 0).all()) {
    return match.rules.domains.empty() || returns_from_steps(match, equilibrium);
  }
  Random random({kernel::make_key(0, 0)}, 0);  // The same verdict for every seed.
  const Vector unit = nudge * scales_of(match, equilibrium);
  const Vector together = real.unaryExpr([&](double x) { return x * random.uniform(0.5, 1); });
  Vector apart = together;
  for (Eigen::Index k = 1; k < apart.size(); k += 2) {
    apart[k] = -apart[k];
  }
  // Bounds and kinks make one side differ from another. The way off a bound is always tried.
  const Vector inwards = (equilibrium < match.upper).select(together, -together);
  const auto holds = [&](const Vector& offset) {
    return dies_out(match, equilibrium, unit, offset);
  };
  return holds(inwards) && (match.frugal || (holds(-together) && holds(apart) && holds(-apart)));
}

}  // namespace skerry::games
