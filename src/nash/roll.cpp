#include "nash/roll.hpp"

#include <algorithm>

#include "nash/limits.hpp"
#include "nash/methods.hpp"
#include "nash/stability.hpp"
#include "nash/tolerance.hpp"
#include "proof/exclusion.hpp"

namespace skerry::games {
namespace {

constexpr std::size_t max_equilibria = 1000;
constexpr std::size_t max_representatives = 4;
constexpr int max_variables_in_turn = 64;
// As shares of each variable's size.
constexpr double blur = 1e-2;
constexpr double apart = 0.1;

double distance(const Vector& a, const Vector& b, const Vector& unit) {
  return ((a - b).abs() / unit).maxCoeff();
}

}  // namespace

bool Roll::is_full() const { return profiles_.size() >= max_equilibria; }

bool Roll::coincide(const Vector& a, const Vector& b) const {
  for (int k = 0; k < a.size(); ++k) {
    const double most = match_.rules.discrete(k) ? 0 : proof::resolution(a[k], match_.range[k]);
    if (std::abs(a[k] - b[k]) > most) {
      return false;
    }
  }
  return true;
}

bool Roll::looks_settled(const Vector& profile, bool exactly) const {
  constexpr double rounding = 1e-13;
  Board board(match_);
  board.set(profile);
  const Responses responses = respond_locally(board, examiner_.hints());
  if (!gains_are_negligible(board, responses)) {
    return false;
  }
  const Vector moves = (responses.moves - profile).abs() / scales_of(match_, profile);
  const Vector noise = rounding * (responses.payoffs.abs() + stakes_at(board));
  for (int player = 0; exactly && player < match_.players; ++player) {
    if (responses.gains[player] > noise[player] && match_.part(moves, player).maxCoeff() > 1e-9) {
      return false;
    }
  }
  return true;
}

/// Where payoffs are flat, profiles some way apart pass for one equilibrium, and so do those
/// between them.
bool Roll::is_known(const Vector& candidate) const {
  if (census_.equilibria.empty()) {
    return false;
  }
  const Vector unit = sizes_of(match_, candidate) + 0.1 * spans_at(match_, candidate);
  const Vector& nearest =
      std::ranges::min_element(census_.equilibria, {}, [&](const Examined& known) {
        return distance(candidate, known.profile, unit);
      })->profile;
  if (coincide(nearest, candidate)) {
    return true;
  }
  for (int k = 0; k < candidate.size(); ++k) {
    if (match_.rules.discrete(k) && candidate[k] != nearest[k]) {
      return false;
    }
  }
  // The share is one that no even spacing of equilibria has.
  return distance(candidate, nearest, unit) < blur &&
         looks_settled(made_lawful(match_, nearest + 0.382 * (candidate - nearest)), false);
}

/// How far off another equilibrium is that a search from a step away ends at, if it is within
/// `most`.
std::optional<double> Roll::neighbour(const Vector& equilibrium, const Vector& step,
                                      double most) const {
  const Vector unit = scales_of(match_, equilibrium);
  const double least = (step.abs() / unit).maxCoeff() / 10;
  const auto how_far = [&](const Vector& other) {
    const double far = distance(other, equilibrium, unit);
    return far > least && far < most && looks_settled(other, true) ? std::optional(far)
                                                                   : std::nullopt;
  };
  const Vector start = made_lawful(match_, equilibrium + step);
  if (const auto far = match_.box.size() <= max_variables_in_turn
                           ? how_far(take_turns(match_, start, {}))
                           : std::nullopt) {
    return far;
  }
  const auto root = solve_first_order(match_, start);
  return root ? how_far(made_lawful(match_, *root)) : std::nullopt;
}

/// Ever shorter steps must find ever nearer neighbours.
bool Roll::lies_on_continuum(const Vector& equilibrium) const {
  Random random({kernel::make_key(0, 0)}, 0);
  const Vector unit = scales_of(match_, equilibrium);
  for (int ways = 0; ways < (match_.frugal || unit.size() > max_variables_in_turn ? 1 : 3);
       ++ways) {
    const Vector way = Vector::NullaryExpr(unit.size(), [&](Eigen::Index k) {
      const double sign =
          ways == 0 || (k + ways) % 2 == 0 || (k > 1 && random.chance(0.3)) ? 1 : -1;
      return match_.rules.discrete(static_cast<int>(k)) ? 0
                                                        : sign * random.uniform(0.3, 1) * unit[k];
    });
    for (const double side : {1, -1}) {
      std::optional<double> far = (way != 0).any() ? std::optional(4.0) : std::nullopt;
      for (const double share : {2 * blur, 1e-3, 1e-4}) {
        far = far ? neighbour(equilibrium, side * share * way, *far / 4) : std::nullopt;
      }
      if (far) {
        return true;
      }
    }
  }
  return false;
}

/// Sizes shrink towards zero, so where responses touch there, all that is near would seem a
/// continuum.
Vector Roll::at_origin_if_alike(const Vector& candidate) const {
  const Vector origin = match_.clamp(0 * candidate);
  const bool alike = distance(candidate, origin, match_.range) < 1e-4 &&
                     (candidate != origin).any() && looks_settled(origin, true) &&
                     looks_settled(match_.clamp(0.382 * candidate), false);
  return alike ? origin : candidate;
}

Roll::Outcome Roll::offer(const Vector& profile, bool variational) {
  const Vector candidate = at_origin_if_alike(profile);
  if (is_full() || is_known(candidate)) {
    return Outcome::known;
  }
  Examined examined = examiner_.examine(candidate);
  if (!examined.equilibrium) {
    objection_ = std::move(examined.responses.moves);
    return Outcome::refuted;
  }
  if (lies_on_continuum(candidate)) {
    census_.continuum = true;
    const Vector unit = scales_of(match_, candidate);
    const auto is_near = [&](const Vector& other) {
      return distance(candidate, other, unit) < apart;
    };
    std::vector<Vector>& alike = representatives_.at(variational ? 1 : 0);
    if (alike.size() == max_representatives || std::ranges::any_of(alike, is_near)) {
      return Outcome::known;
    }
    alike.push_back(candidate);
  }
  census_.stable.push_back(is_stable(match_, candidate));
  census_.equilibria.push_back(std::move(examined));
  profiles_.push_back(as_list(candidate));
  return Outcome::added;
}

}  // namespace skerry::games
