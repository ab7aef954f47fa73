#include "nash/refine.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "nash/limits.hpp"
#include "nash/methods.hpp"
#include "nash/tidy.hpp"

namespace skerry::games {

double rounding_in(const Examined& examined) {
  const double least = examined.responses.payoffs.abs().minCoeff();
  return std::isfinite(examined.regret()) ? 8 * std::numeric_limits<double>::epsilon() * least : 0;
}

std::optional<Vector> tidy_root(Match& match, Examiner& examiner, const Vector& from) {
  std::optional<Vector> root = solve_first_order(match, from);
  if (root) {
    root = made_lawful(match, tidy_rounding(match, *root));
    const Vector zeroed = made_lawful(match, (root->abs() < 1e-9 * match.range).select(0, *root));
    if ((zeroed != *root).any() &&
        examiner.glance(zeroed).regret() <= examiner.glance(*root).regret()) {
      root = zeroed;
    }
  }
  return root;
}

Vector round_off(Match& match, Examiner& examiner, const Vector& rough,
                 const std::optional<Vector>& root) {
  Vector best = made_lawful(match, rough);
  const Examined first = examiner.glance(best);
  double least = first.regret();
  // Between regrets that are all rounding, the rough profile's may be the less by luck.
  const double noise = rounding_in(first);
  const auto offer = [&](const Vector& near, double slack = 0) {
    if (const Vector profile = made_lawful(match, near); (profile != best).any()) {
      if (const double regret = examiner.glance(profile).regret();
          regret <= std::max(least, slack)) {
        least = regret;
        best = profile;
      }
    }
  };
  if (root) {
    offer(*root, noise);
  }
  // A rough profile's rounding must not displace an exact root.
  const Vector base = least <= noise ? best : rough;
  offer(tidy_rounding(match, base));
  for (const double radius : {1e-12, 1e-9, 1e-7, 1e-5, 1e-3}) {
    if (!match.frugal || radius == 1e-7 || radius == 1e-3) {
      offer(tidy(match, base, radius * match.range));
    }
  }
  return best;
}

}  // namespace skerry::games
