#include "formula/facts.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>

namespace skerry::formula {
namespace {

constexpr double largest_whole = 1 << 30;

/// Rounding is monotonic, so the rounded ends of a monotonic operation bound its rounded results.
Facts hull(std::initializer_list<double> ends, bool whole) {
  const auto [least, most] = std::minmax(ends);
  const Facts facts{least, most, whole && std::max(-least, most) <= largest_whole};
  return facts.bounded() ? facts : Facts{};
}

Facts truth(bool always, bool never) { return {always ? 1.0 : 0.0, never ? 0.0 : 1.0, true}; }

bool never_zero(Facts a) { return a.bounded() && (a.least > 0 || a.most < 0); }
bool always_zero(Facts a) { return a.least == 0 && a.most == 0; }

Facts arithmetic(Op op, Facts a, Facts b) {
  const bool whole = a.whole && b.whole;
  switch (op) {
    case Op::add:
      return hull({a.least + b.least, a.most + b.most}, whole);
    case Op::subtract:
      return hull({a.least - b.most, a.most - b.least}, whole);
    case Op::multiply:
      return hull({a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most}, whole);
    case Op::divide:
      return never_zero(b)
                 ? hull({a.least / b.least, a.least / b.most, a.most / b.least, a.most / b.most},
                        false)
                 : Facts{};
    case Op::minimum:
      return hull({std::min(a.least, b.least), std::min(a.most, b.most)}, whole);
    case Op::maximum:
      return hull({std::max(a.least, b.least), std::max(a.most, b.most)}, whole);
    case Op::negate:
      return hull({-a.least, -a.most}, a.whole);
    case Op::abs:
      return hull({std::max({a.least, -a.most, 0.0}), std::max(-a.least, a.most)}, a.whole);
    case Op::floor:
      return hull({std::floor(a.least), std::floor(a.most)}, true);
    default:
      return {};
  }
}

}  // namespace

Facts facts_of(std::span<const double> values) {
  if (values.empty() || std::ranges::any_of(values, [](double x) { return std::isnan(x); })) {
    return {};
  }
  const auto [least, most] = std::ranges::minmax_element(values);
  return hull({*least, *most},
              std::ranges::all_of(values, [](double x) { return x == std::floor(x); }));
}

Facts facts_of(Op op, Facts a, Facts b, Facts c) {
  const bool known = a.bounded() && (kernel::arity(op) == 1 || b.bounded());
  switch (op) {
    case Op::less:
      return truth(known && a.most < b.least, known && a.least >= b.most);
    case Op::less_equal:
      return truth(known && a.most <= b.least, known && a.least > b.most);
    case Op::equal:
      return truth(false, known && (a.least > b.most || a.most < b.least));
    case Op::both:
      return truth(never_zero(a) && never_zero(b), always_zero(a) || always_zero(b));
    case Op::either:
      return truth(never_zero(a) || never_zero(b), always_zero(a) && always_zero(b));
    case Op::select:
      return b.bounded() && c.bounded()
                 ? hull({b.least, b.most, c.least, c.most}, b.whole && c.whole)
                 : Facts{};
    default:
      return known ? arithmetic(op, a, b) : Facts{};
  }
}

}  // namespace skerry::formula
