#include "formula/builtins.hpp"

namespace skerry::formula {
namespace {

using Arguments = std::span<const Id>;

Builtin unary(Op op) {
  return {1, [op](Graph& g, Arguments x) { return g.apply(op, x[0]); }};
}

Builtin extreme(Op op) {
  return {Builtin::two_or_more, [op](Graph& g, Arguments x) {
            Id result = x[0];
            for (const Id next : x.subspan(1)) {
              result = g.apply(op, result, next);
            }
            return result;
          }};
}

Id ceil(Graph& g, Arguments x) {
  return g.apply(Op::negate, g.apply(Op::floor, g.apply(Op::negate, x[0])));
}

/// Zero and NaN are their own signs.
Id sign(Graph& g, Arguments x) {
  const Id zero = g.constant(0);
  return g.select(g.apply(Op::less, zero, x[0]), g.constant(1),
                  g.select(g.apply(Op::less, x[0], zero), g.constant(-1), x[0]));
}

/// Halves go away from zero. Adding a half first would round the number just below it up.
Id round(Graph& g, Arguments x) {
  const Id size = g.apply(Op::abs, x[0]);
  const Id whole = g.apply(Op::floor, size);
  const Id up = g.apply(Op::less_equal, g.constant(0.5), g.subtract(size, whole));
  return g.multiply(sign(g, x), g.add(whole, up));
}

/// With the sign of the divisor, so that `mod(me - 2, n) + 1` walks round a ring.
Id mod(Graph& g, Arguments x) {
  return g.subtract(x[0], g.multiply(x[1], g.apply(Op::floor, g.divide(x[0], x[1]))));
}

std::map<std::string_view, Builtin> make_builtins() {
  std::map<std::string_view, Builtin> all{
      {"abs", unary(Op::abs)},       {"floor", unary(Op::floor)},   {"sqrt", unary(Op::sqrt)},
      {"min", extreme(Op::minimum)}, {"max", extreme(Op::maximum)}, {"ceil", {1, ceil}},
      {"sign", {1, sign}},           {"round", {1, round}},         {"mod", {2, mod}},
  };
  for (std::size_t number = 0; number < functions().size(); ++number) {
    const auto function = static_cast<Function>(number);
    all[functions()[number].name] = {functions()[number].arity, [function](Graph& g, Arguments x) {
                                       return g.call(function, x[0], x.size() > 1 ? x[1] : no_node);
                                     }};
  }
  all["ln"] = all["log"];
  return all;
}

}  // namespace

const std::map<std::string_view, Builtin>& builtins() {
  static const auto all = make_builtins();
  return all;
}

}  // namespace skerry::formula
