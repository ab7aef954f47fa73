#include "sweep/hills.hpp"

#include <algorithm>

#include "proof/quadratic.hpp"

namespace skerry::sweeps {
namespace {

using proof::Enclosure;
using proof::Gate;
using proof::Interval;
using proof::Shape;

/// Of the least curvature along each variable. Little is needed, and the rest covers cross terms.
constexpr double bend_share = 1e-3;
constexpr int max_caps = 14;

}  // namespace

Hills::Hills(const Conditions& conditions)
    : conditions_(conditions), tapes_(conditions.family.circuit->players) {
  const proof::Circuit& circuit = *conditions.family.circuit;
  const auto first_price = static_cast<int>(circuit.whole.steps.size());
  for (int player = 0; proof::Tape & tape : tapes_) {
    const auto add = [&](const proof::Step& step) {
      tape.steps.push_back(step);
      return static_cast<int>(tape.steps.size()) - 1;
    };
    proof::Aim& aim = tape.aims.front();
    for (int r = 0; r < std::ssize(aim.restrictions); ++r) {
      const int price = add({.a = first_price + conditions.family.price_of(player, r)});
      const int charge = add({.gate = Gate::multiply, .a = price, .b = aim.restrictions[r].amount});
      aim.payoff = add({.gate = Gate::subtract, .a = aim.payoff, .b = charge});
    }
    ++player;
  }
  whole_.attach(circuit.whole.steps, circuit.constants, 0);
}

void Hills::set(std::span<const Interval> inputs, std::span<const Interval> profile) {
  inputs_ = inputs;
  whole_.over(profile, Enclosure::values);
  givens_.assign(whole_.all().begin(), whole_.all().end());
  for (const Interval price : inputs.subspan(conditions_.system.variables, conditions_.prices)) {
    givens_.push_back({price});
  }
}

bool Hills::is_in_cap(const Sides& cell) const {
  return std::ranges::equal(sides(cap_), sides(cell),
                            [](Interval cap, Interval side) { return cap.holds(side); });
}

bool Hills::is_concave(const Sides& box, std::span<double> bends) {
  over_.over(sides(box), Enclosure::bends);
  if (over_.traits(aim_->payoff).shape != Shape::smooth) {
    return false;
  }
  // A variable that has no part in any bend is left out.
  proof::Quadratic form(width_);
  Sides moves{};
  for (int k = 0; k < width_; ++k) {
    for (int j = 0; j <= k; ++j) {
      const Interval bend = over_.bend(aim_->payoff, j, k);
      if (!bend.is_zero() && !box[j].is_point() && !box[k].is_point()) {
        form.bend(j, k) = bend;
        moves[j] = moves[k] = {-1, 1};
      }
    }
  }
  for (int k = 0; k < width_; ++k) {
    bends[k] = std::clamp(-bend_share * form.bend(k, k).hi, 0.0, 1e300);
    form.bend(k, k) = bends[k] + form.bend(k, k);
  }
  return proof::is_concave(form, moves);
}

/// The widest box round the strategies that one enclosure shows to be concave. `over_` must be over
/// the strategies. A variable that is pressed against its bound needs no room.
bool Hills::find_cap(std::span<double> bends) {
  Sides pressed;
  for (int k = 0; k < width_; ++k) {
    const Interval slope = over_.slope(aim_->payoff, k);
    pressed[k] = slope.holds(0) ? proof::nothing()
                                : hull(strategies_[k], slope.lo > 0 ? uppers_[k] : lowers_[k]);
  }
  if (cap_ = outer_; is_concave(cap_, bends)) {
    return true;
  }
  double share = 0.25;
  for (int attempt = 0; attempt < max_caps; ++attempt, share /= 4) {
    bool roomy = false;
    for (int k = 0; k < width_; ++k) {
      const double margin = share * outer_[k].width();
      cap_[k] = pressed[k].empty() ? meet(strategies_[k] + Interval{-margin, margin}, outer_[k])
                                   : pressed[k];
      roomy = roomy || (pressed[k].empty() && margin > strategies_[k].width() / 4);
    }
    if (is_concave(cap_, bends)) {
      return true;
    }
    if (!roomy) {
      break;
    }
  }
  return false;
}

bool Hills::may_hold_top(Sides& cell, double least) {
  // A slope speaks of a real move only if it holds a little beyond the cell.
  Sides beyond;
  for (int k = 0; k < width_; ++k) {
    beyond[k] = meet({proof::next_down(cell[k].lo), proof::next_up(cell[k].hi)}, outer_[k]);
  }
  over_.over(sides(beyond), Enclosure::slopes);
  const Interval values = over_[aim_->payoff].reals;
  const auto is_real = [&](const proof::Restriction& r) { return over_[r.amount].odd == 0; };
  if ((values.empty() || values.hi < least) && std::ranges::all_of(aim_->restrictions, is_real)) {
    return false;
  }
  for (int k = 0; k < width_ && over_.traits(aim_->payoff).shape != Shape::broken; ++k) {
    if (const Interval slope = over_.slope(aim_->payoff, k); slope.lo > 0 || slope.hi < 0) {
      cell[k] = meet(cell[k], slope.lo > 0 ? uppers_[k] : lowers_[k]);
      if (cell[k].empty()) {
        return false;
      }
    }
  }
  return true;
}

/// At a face of the cap, or else across the widest side. Returns false if it is too small.
bool Hills::split(Sides cell) {
  const auto cut = [&](int k, double at) {
    if (!(cell[k].lo < at && at < cell[k].hi)) {
      return false;
    }
    cells_.insert(cells_.end(), 2, cell);
    cells_.back()[k].lo = cells_[cells_.size() - 2][k].hi = at;
    return true;
  };
  const bool touches = std::ranges::equal(
      sides(cap_), sides(cell), [](Interval a, Interval b) { return !meet(a, b).empty(); });
  int widest = 0;
  double most = 0;
  for (int k = 0; k < width_; ++k) {
    if (touches && (cut(k, cap_[k].lo) || cut(k, cap_[k].hi))) {
      return true;
    }
    if (const double share = cell[k].width() / outer_[k].width(); share > most) {
      most = share;
      widest = k;
    }
  }
  return cut(widest, cell[widest].middle());
}

bool Hills::prove(int player, int cells, std::span<double> bends) {
  const Game& game = conditions_.family.game;
  const int first = game.first_variable(player);
  width_ = game.box().width(player);
  bends = bends.subspan(first, width_);
  const auto edge = [&](int i) {
    const auto [value, input] = conditions_.edges[i];
    return input < 0 ? proof::point(value) : inputs_[input];
  };
  for (int k = 0; k < width_; ++k) {
    strategies_[k] = inputs_[first + k];
    lowers_[k] = edge(2 * (first + k));
    uppers_[k] = edge(2 * (first + k) + 1);
    outer_[k] = hull(lowers_[k], uppers_[k]);
  }
  aim_ = &tapes_[player].aims.front();
  over_.attach(tapes_[player].steps, givens_, width_);
  if (!is_concave(strategies_, bends)) {
    return false;
  }
  const double least = over_[aim_->payoff].reals.lo;
  if (!find_cap(bends)) {
    return false;
  }
  for (cells_ = {outer_}; !cells_.empty();) {
    Sides cell = cells_.back();
    cells_.pop_back();
    if (is_in_cap(cell)) {
      continue;
    }
    if (--cells < 0 || (may_hold_top(cell, least) && !is_in_cap(cell) && !split(cell))) {
      return false;
    }
  }
  return true;
}

}  // namespace skerry::sweeps
