#include "proof/enclosure.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace skerry::proof {
namespace {

constexpr double open = std::numeric_limits<double>::quiet_NaN();
constexpr int many_switches = 1000;

unsigned signs_of(Interval gap) {
  return (gap.lo < 0 ? unsigned{negative} : 0) | (gap.holds(0) ? unsigned{zero} : 0) |
         (gap.hi > 0 ? unsigned{positive} : 0);
}

}  // namespace

std::vector<Case> cases_of(const Step& step, Interval gap) {
  const double edge = step.gate == Gate::floor ? std::ceil(floor(gap).middle()) : 0;
  const auto below = [&](bool strict) {
    return Case{step.c, {-unbounded, edge}, {-unbounded, strict ? next_down(edge) : edge}};
  };
  const auto above = [&](bool strict) {
    return Case{step.c, {edge, unbounded}, {strict ? next_up(edge) : edge, unbounded}};
  };
  if (step.gate != Gate::compare) {
    return {below(step.gate == Gate::floor), above(false)};
  }
  const auto parts_from_zero = [&](Sign side) {
    return ((step.signs & side) != 0) != ((step.signs & zero) != 0);
  };
  std::vector cases{below(parts_from_zero(negative)), above(parts_from_zero(positive))};
  if (parts_from_zero(negative) && parts_from_zero(positive)) {
    cases.push_back({step.c, point(0), point(0)});
  }
  return cases;
}

void Enclosure::attach(std::span<const Step> steps, std::span<const Range> givens, int width) {
  steps_ = steps;
  width_ = width;
  stride_ = width + triangle(width, 0);
  values_.resize(steps.size());
  traits_.resize(steps.size());
  decisions_.resize(steps.size());
  assumed_.resize(steps.size(), everything());
  rates_.resize(std::max(rates_.size(), steps.size() * stride_));
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].gate == Gate::given) {
      values_[i] = givens[steps[i].a];
      traits_[i] = {values_[i].odd == 0 ? Shape::smooth : Shape::broken};
    } else if (steps[i].gate == Gate::variable) {
      traits_[i] = {.reads = width > 0 ? 1U << steps[i].a : 0};
      if (width > 0) {
        rates_[i * stride_ + steps[i].a] = point(1);
      }
    }
  }
}

bool Enclosure::over(std::span<const Interval> box, Order order, std::span<const Case> cases) {
  order_ = order;
  guide_ = nullptr;
  for (const Case& c : cases) {
    assumed_[c.gap] = meet(assumed_[c.gap], c.inner);
  }
  run(box);
  bool possible = true;
  for (const Case& c : cases) {
    possible = possible && !meet(assumed_[c.gap], values_[c.gap].reals).empty();
    assumed_[c.gap] = everything();
  }
  return possible;
}

void Enclosure::along(const Enclosure& guide, std::span<const Interval> box, Order order) {
  order_ = order;
  guide_ = &guide;
  run(box);
}

void Enclosure::run(std::span<const Interval> box) {
  const auto count = static_cast<int>(steps_.size());
  work += count;
  for (int i = 0; i < count; ++i) {
    const Step& step = steps_[i];
    if (step.gate == Gate::variable) {
      values_[i] = {box[step.a]};
    } else if (step.gate >= Gate::select) {
      branch(i, step);
    } else if (step.gate != Gate::given) {
      arithmetic(i, step);
    }
  }
}

bool Enclosure::inherit(int i, int a, int b) {
  Traits traits = traits_[a];
  if (b >= 0) {
    const Traits& other = traits_[b];
    traits = {std::max(traits.shape, other.shape),
              static_cast<int>(std::min<unsigned>(traits.culprit, other.culprit)),
              std::min(traits.switches + other.switches, many_switches), traits.reads | other.reads,
              traits.curved || other.curved};
  }
  traits.shape = values_[i].odd == 0 ? traits.shape : Shape::broken;
  traits_[i] = traits;
  return order_ != values && traits.shape != Shape::broken && traits.reads != 0;
}

template <class Slope, class Bend>
void Enclosure::differentiate(int i, Slope slope_by, Bend bend_by) {
  const Traits& traits = traits_[i];
  const bool second = order_ == bends && traits.curved && traits.shape == Shape::smooth;
  Interval* rates = &rates_[i * stride_];
  for (unsigned rows = traits.reads; rows != 0; rows &= rows - 1) {
    const int j = std::countr_zero(rows);
    rates[j] = slope_by(j);
    ++work;
    for (unsigned columns = second ? rows : 0; columns != 0; columns &= columns - 1) {
      const int k = std::countr_zero(columns);
      rates[width_ + triangle(j, k)] = bend_by(j, k);
      ++work;
    }
  }
}

void Enclosure::chain(int i, const Step& step, const Partials& p) {
  const int a = step.a;
  const int b = step.b < 0 || traits_[step.b].reads == 0 ? -1 : step.b;
  // An unbounded slope, as of a root at zero, leaves no second derivative to rely on.
  const bool steep = !p.a.bounded() || (b >= 0 && !p.b.bounded());
  Traits& traits = traits_[i];
  traits.shape = std::max({traits.shape, p.shape, steep ? Shape::kinked : Shape::smooth});
  traits.curved |= !p.aa.is_zero() ||
                   (b >= 0 && (!p.bb.is_zero() || (traits_[a].reads != 0 && !p.ab.is_zero())));
  const auto add = [](Interval& sum, Interval x, Interval y) {
    if (!x.is_zero() && !y.is_zero()) {
      sum = sum + x * y;
    }
  };
  const auto alone = [&](Interval& sum, int of, Interval first, Interval second, int j, int k) {
    add(sum, first, bend(of, j, k));
    if (!second.is_zero()) {
      add(sum, second, j == k ? square(slope(of, j)) : slope(of, j) * slope(of, k));
    }
  };
  differentiate(
      i,
      [&](int k) {
        Interval sum;
        add(sum, p.a, slope(a, k));
        if (b >= 0) {
          add(sum, p.b, slope(b, k));
        }
        return sum;
      },
      [&](int j, int k) {
        Interval sum;
        alone(sum, a, p.a, p.aa, j, k);
        if (b >= 0) {
          alone(sum, b, p.b, p.bb, j, k);
          Interval cross;
          add(cross, slope(a, j), slope(b, k));
          add(cross, slope(a, k), slope(b, j));
          add(sum, p.ab, cross);
        }
        return sum;
      });
}

void Enclosure::copy(int i, int from, bool negated) {
  values_[i] = negated ? -values_[from] : values_[from];
  if (inherit(i, from, -1)) {
    const auto sign = [&](Interval x) { return negated ? -x : x; };
    differentiate(
        i, [&](int k) { return sign(slope(from, k)); },
        [&](int j, int k) { return sign(bend(from, j, k)); });
  }
}

void Enclosure::constant(int i, double value) {
  values_[i] = {point(value)};
  traits_[i] = {};
}

void Enclosure::arithmetic(int i, const Step& step) {
  const Range a = values_[step.a];
  const Range b = step.b < 0 ? Range{} : values_[step.b];
  const Interval& value = values_[i].reals;
  const auto set = [&](Range result) {
    values_[i] = result;
    return inherit(i, step.a, step.b);
  };
  switch (step.gate) {
    case Gate::add:
    case Gate::subtract: {
      const auto sign = [&](auto x) { return step.gate == Gate::add ? x : -x; };
      if (set(a + sign(b))) {
        differentiate(
            i, [&](int k) { return slope(step.a, k) + sign(slope(step.b, k)); },
            [&](int j, int k) { return bend(step.a, j, k) + sign(bend(step.b, j, k)); });
      }
      break;
    }
    case Gate::multiply:
      if (set(a * b)) {
        chain(i, step, {.a = b.reals, .b = a.reals, .ab = point(1)});
      }
      break;
    case Gate::divide:
      if (set(a / b)) {
        const Interval inverse = 1 / b.reals;
        const Interval fall = -square(inverse);
        chain(i, step, {.a = inverse, .b = a.reals * fall, .ab = fall, .bb = -2 * value * fall});
      }
      break;
    case Gate::negate:
      copy(i, step.a, true);
      break;
    case Gate::square:
      if (set(square(a))) {
        chain(i, step, {.a = a.reals + a.reals, .aa = point(2)});
      }
      break;
    case Gate::sqrt:
      if (set(sqrt(a))) {
        const Interval rise = value.is_zero() ? Interval{0, unbounded} : 0.5 / value;
        chain(i, step, {.a = rise, .aa = -2 * rise * square(rise)});
      }
      break;
    case Gate::entropy:
      work += 8;
      if (set(entropy(a))) {
        chain(i, step, {.a = 1 + call(cpu::Function::log, a).reals, .aa = 1 / a.reals});
      }
      break;
    default:
      work += 4;
      if (set(call(step.function, a, b))) {
        work += 8;
        chain(i, step,
              partials(step.function, a.reals, b.reals, value,
                       step.b >= 0 && traits_[step.b].reads != 0));
      }
      if (step.function == cpu::Function::atan2 && value.holds(hull(-pi(), pi()))) {
        traits_[i].shape = Shape::broken;
      }
  }
}

double Enclosure::decide(const Step& step, Interval gap) const {
  const Range& range = values_[step.c];
  if (step.gate == Gate::compare) {
    // The gap between equal infinities is NaN.
    const bool tie = values_[step.a].may_be(values_[step.b].odd & Range::infinities);
    unsigned signs = signs_of(gap) | range.given(Range::minus_infinity, negative) |
                     range.given(Range::plus_infinity, positive) |
                     range.given(Range::nan, unordered) | (tie ? unsigned{zero} : 0);
    signs &= step.a == step.b ? unsigned{zero | unordered} : signs;
    if ((signs & step.signs) == signs || (signs & step.signs) == 0) {
      return (signs & step.signs) == 0 ? 0 : 1;
    }
  } else if (range.odd != 0) {
    return open;
  } else if (step.gate == Gate::floor) {
    return floor(gap).is_point() ? floor(gap).lo : open;
  } else if (gap.lo >= 0 || gap.hi <= 0) {
    return gap.lo >= 0 ? 1 : -1;
  }
  return open;
}

void Enclosure::branch(int i, const Step& step) {
  if (step.gate == Gate::select) {
    if (const Interval test = values_[step.c].reals; test.is_point()) {
      copy(i, test.lo != 0 ? step.a : step.b, false);
    } else {
      values_[i] = hull(values_[step.a], values_[step.b]);
      inherit(i, step.a, step.b);
      inherit(i, i, step.c);
      traits_[i].shape = Shape::broken;
      traits_[i].culprit = traits_[step.c].culprit;
    }
    return;
  }
  const Interval gap = meet(values_[step.c].reals, assumed_[step.c]);
  double decision = guide_ == nullptr ? open : guide_->decisions_[i];
  decision = std::isnan(decision) ? decide(step, gap) : decision;
  decisions_[i] = decision;
  if (std::isnan(decision)) {
    leave_open(i, step, gap);
  } else if (step.gate >= Gate::floor) {
    constant(i, decision);
  } else if (step.gate == Gate::abs) {
    copy(i, step.a, decision < 0);
  } else {
    copy(i, (decision > 0) == (step.gate == Gate::maximum) ? step.a : step.b, false);
  }
}

void Enclosure::leave_open(int i, const Step& step, Interval gap) {
  const Range a = values_[step.a];
  switch (step.gate) {
    case Gate::minimum:
      values_[i] = minimum(a, values_[step.b]);
      break;
    case Gate::maximum:
      values_[i] = maximum(a, values_[step.b]);
      break;
    case Gate::abs:
      values_[i] = abs(a);
      break;
    case Gate::floor:
      values_[i] = {floor(gap), a.odd};
      break;
    default:
      values_[i] = {{0, 1}};
  }
  const bool wanted = inherit(i, step.a, step.b);
  Traits& traits = traits_[i];
  traits.shape = std::max(traits.shape, step.gate >= Gate::floor ? Shape::broken : Shape::kinked);
  ++traits.switches;
  // Beyond this, not every integer is a double.
  const bool countable = step.gate != Gate::floor || gap.magnitude() < 1 / epsilon;
  if (traits.culprit < 0 && values_[step.c].odd == 0 && traits.reads != 0 && countable) {
    traits.culprit = i;
  }
  if (wanted && traits.shape == Shape::kinked) {
    differentiate(
        i,
        [&](int k) {
          return hull(slope(step.a, k), step.b < 0 ? -slope(step.a, k) : slope(step.b, k));
        },
        [](int, int) { return everything(); });
  }
}

}  // namespace skerry::proof
