#include "sweep/rounding.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "formula/rewrite.hpp"
#include "proof/functions.hpp"

namespace skerry::sweeps {
namespace {

using formula::Id;
using formula::Kind;
using kernel::Op;
using proof::epsilon;
using proof::Interval;
using proof::Range;

/// Once for the computed value, once for a game whose constant terms were worked out in doubles,
/// and the rest for the rounding of this analysis.
constexpr double safety = 2.5;

Range truth(bool surely, bool surely_not) { return {{surely ? 1.0 : 0, surely_not ? 0.0 : 1}}; }

/// What an operand's error is worth. No error is worth nothing, however steep the slope.
double worth(double error, double slope) { return error == 0 ? 0 : error * slope; }

/// The rules of differentiation bring in halves, and rounded numbers such as 1/3.
Range constant(double value) {
  if (!std::isfinite(value) || 2 * value == std::floor(2 * value)) {
    return proof::range_of(value);
  }
  return {{proof::next_down(value), proof::next_up(value)}};
}

}  // namespace

Rounding::Rounding(const Conditions& conditions) : conditions_(conditions) {
  const std::vector<Id> ids =
      formula::walk(conditions.graph, conditions.unfolded, [](Id) { return true; });
  const auto place = [&](Id id) {
    return static_cast<int>(std::ranges::lower_bound(ids, id) - ids.begin());
  };
  for (const Id id : ids) {
    formula::Node& node = nodes_.emplace_back(conditions.graph[id]);
    const Id first = node.args[0];
    for (Id& operand : node.args) {
      operand = place(operand == formula::no_node ? first : operand);
    }
  }
  std::ranges::transform(conditions.unfolded, std::back_inserter(roots_), place);
  blurs_.resize(nodes_.size());
  errors_.resize(roots_.size());
}

Rounding::Blur Rounding::of_exact(Op op, const Blur& a, const Blur& b, const Blur& c) {
  const Interval x = a.range.reals;
  const Interval y = b.range.reals;
  const bool real = (a.range.odd | b.range.odd) == 0;
  const auto rounded = [](Range range, double error) {
    return Blur{range, error + epsilon * range.reals.magnitude() + proof::minute};
  };
  switch (op) {
    case Op::add:
    case Op::subtract:
      return rounded(a.range + (op == Op::add ? b.range : -b.range), a.error + b.error);
    case Op::multiply:
      return rounded(&a == &b ? square(a.range) : a.range * b.range,
                     worth(a.error, y.magnitude()) + worth(b.error, x.magnitude()));
    case Op::divide:
      return rounded(a.range / b.range,
                     (a.error + worth(b.error, x.magnitude() / abs(y).lo)) / abs(y).lo);
    case Op::sqrt:
      return rounded(sqrt(a.range), worth(a.error, 0.5 / std::sqrt(x.lo)));
    case Op::negate:
      return {-a.range, a.error};
    case Op::abs:
      return {abs(a.range), a.error};
    case Op::minimum:
      return {minimum(a.range, b.range), std::max(a.error, b.error)};
    case Op::maximum:
      return {maximum(a.range, b.range), std::max(a.error, b.error)};
    case Op::floor:
      return {{floor(x), a.range.odd}};
    case Op::less:
      return {truth(real && x.hi < y.lo, real && x.lo >= y.hi)};
    case Op::less_equal:
      return {truth(real && x.hi <= y.lo, real && x.lo > y.hi)};
    case Op::equal:
      return {truth(real && hull(x, y).is_point(), real && meet(x, y).empty())};
    case Op::select:
      if (a.range.odd == 0 && (x.is_zero() || !x.holds(0))) {
        return x.is_zero() ? c : b;
      }
      return {hull(b.range, c.range), a.error == 0 ? std::max(b.error, c.error) : proof::unbounded};
    default:
      return {truth(false, false)};
  }
}

Rounding::Blur Rounding::of_call(cpu::Function function, const Blur& a, const Blur& b) {
  const Range range = proof::call(function, a.range, b.range);
  if ((range.odd | a.range.odd | b.range.odd) != 0) {
    return {{proof::everything(), range.odd | Range::nan}};
  }
  // The GPU turns some angles into half turns, which rounds them again.
  const bool wave = function == cpu::Function::sin || function == cpu::Function::cos;
  const double fresh = 9 * epsilon * range.reals.magnitude() + proof::minute +
                       (wave ? 4 * epsilon * a.range.reals.magnitude() : 0);
  const proof::Partials slopes =
      proof::partials(function, a.range.reals, b.range.reals, range.reals, b.error > 0);
  return {{range.reals + Interval{-fresh, fresh}},
          slopes.shape == proof::Shape::broken ? proof::unbounded
                                               : fresh + worth(a.error, slopes.a.magnitude()) +
                                                     worth(b.error, slopes.b.magnitude())};
}

std::span<const double> Rounding::errors(std::span<const Interval> unknowns,
                                         std::span<const Interval> profile) {
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    const formula::Node& node = nodes_[i];
    const Blur& a = blurs_[node.args[0]];
    Blur blur;
    if (node.kind == Kind::constant) {
      blur = {constant(std::bit_cast<double>(node.bits))};
    } else if (node.kind == Kind::load) {
      const auto at = static_cast<std::size_t>(a.range.reals.lo);
      const std::span<const Interval> space = node.own ? unknowns : profile;
      blur = {at < space.size() ? Range{space[at]}
                                : conditions_.family.circuit->constants[at - space.size()],
              0};
    } else if (node.kind == Kind::call) {
      blur = of_call(node.function, a, blurs_[node.args[1]]);
    } else {
      blur = of_exact(node.op, a, blurs_[node.args[1]], blurs_[node.args[2]]);
    }
    // An overflow may end as NaN.
    if (blur.range.odd != 0 || !blur.range.reals.bounded()) {
      blur = {{proof::everything(), Range::infinities | Range::nan}};
    }
    blurs_[i] = {blur.range, std::fmin(blur.error, blur.range.reals.width())};
  }
  std::ranges::transform(roots_, errors_.begin(),
                         [&](int root) { return safety * blurs_[root].error; });
  return errors_;
}

}  // namespace skerry::sweeps
