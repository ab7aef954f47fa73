// Forward differentiation, kept sparse: a node's derivative lists the variables that it reads. In a
// loop over k, `x[k]` then picks out a single turn, so a whole gradient costs about as much as the
// formula does, where dense forward mode would cost that for every variable.
#include "formula/slope.hpp"

#include <cmath>
#include <map>
#include <numbers>
#include <unordered_map>

#include "formula/rewrite.hpp"

namespace skerry::formula {
namespace {

/// From a variable's address to the derivative by it. The counter `which` is itself an address.
using Tangent = std::map<Id, Id>;

class Differentiator {
 public:
  Differentiator(Graph& graph, Loop which) : g_(graph), which_(graph.index(which)) {}

  Id run(Id root) {
    for (const Id id : walk(g_, root, [&](Id node) { return g_[node].own; })) {
      constexpr std::size_t max_terms = 8;
      const Tangent tangent = differentiate(id, g_[id]);
      tangents_[id] = tangent.size() > max_terms ? Tangent{{which_, densify(tangent)}} : tangent;
    }
    return densify(tangents_[root]);
  }

 private:
  Id number(double value) { return g_.constant(value); }
  Id negate(Id a) { return g_.apply(Op::negate, a); }
  Id square(Id a) { return g_.multiply(a, a); }
  Id over(double top, Id bottom) { return g_.divide(number(top), bottom); }
  Id root_of(Id a) { return g_.apply(Op::sqrt, a); }
  Id is_wanted(Id address) { return g_.apply(Op::equal, address, which_); }

  Id densify(const Tangent& tangent) {
    Id sum = number(0);
    for (const auto& [address, rate] : tangent) {
      sum = g_.add(sum, g_.select(is_wanted(address), rate, number(0)));
    }
    return sum;
  }

  Tangent sum(Tangent a, const Tangent& b) {
    for (const auto& [address, rate] : b) {
      const auto [entry, fresh] = a.try_emplace(address, rate);
      entry->second = fresh ? rate : g_.add(entry->second, rate);
    }
    return a;
  }

  template <class F>
  Tangent map(Id of, F f) {
    Tangent result = tangents_[of];
    for (auto& [address, rate] : result) {
      rate = f(rate);
    }
    return result;
  }

  Tangent times(Id of, Id factor) {
    return map(of, [&](Id rate) { return g_.multiply(rate, factor); });
  }

  /// For a factor that may be infinite where the operand stands still, as in `sqrt(max(x, 0))`.
  Tangent times_steep(Id of, Id factor) {
    return map(of, [&](Id rate) {
      return g_.select(g_.is_zero(rate), number(0), g_.multiply(rate, factor));
    });
  }

  Tangent choose(Id test, Id yes, Id no) {
    return sum(map(yes, [&](Id rate) { return g_.select(test, rate, number(0)); }),
               map(no, [&](Id rate) { return g_.select(test, number(0), rate); }));
  }

  Tangent differentiate(Id id, const Node& node) {
    switch (node.kind) {
      case Kind::load:
        // A table that a whole number looks into is flat.
        return g_.array(node.array).space == Space::own ? Tangent{{node.args[0], number(1)}}
                                                        : Tangent{};
      case Kind::exact:
        return of_exact(id, node);
      case Kind::call:
        return of_call(id, node);
      default:
        return of_reduction(id, node);
    }
  }

  Tangent of_exact(Id id, const Node& node) {
    const auto [a, b, c] = node.args;
    switch (node.op) {
      case Op::add:
        return sum(tangents_[a], tangents_[b]);
      case Op::subtract:
        return sum(tangents_[a], times(b, number(-1)));
      case Op::multiply:
        return sum(times(a, b), times(b, a));
      case Op::divide:
        return sum(times(a, over(1, b)), times(b, negate(g_.divide(id, b))));
      case Op::minimum:
        return choose(g_.apply(Op::less, b, a), b, a);
      case Op::maximum:
        return choose(g_.apply(Op::less, a, b), b, a);
      case Op::negate:
        return times(a, number(-1));
      case Op::abs:
        return times(
            a, g_.subtract(g_.apply(Op::less, number(0), a), g_.apply(Op::less, a, number(0))));
      case Op::sqrt:
        return times_steep(a, over(0.5, id));
      case Op::select:
        return choose(a, b, c);
      default:
        return {};
    }
  }

  Tangent of_call(Id id, const Node& node) {
    const Id a = node.args[0];
    const Id b = node.args[1];
    switch (node.function) {
      case Function::pow: {
        const Id by_base = g_.multiply(b, g_.call(Function::pow, a, g_.subtract(b, number(1))));
        const Id by_exponent = g_.multiply(id, g_.call(Function::log, a));
        return sum(times_steep(a, by_base), times(b, g_.select(g_.is_zero(id), id, by_exponent)));
      }
      case Function::atan2: {
        const Id radius2 = g_.add(square(a), square(b));
        return sum(times(a, g_.divide(b, radius2)), times(b, negate(g_.divide(a, radius2))));
      }
      case Function::hypot:
        return sum(times_steep(a, g_.divide(a, id)), times_steep(b, g_.divide(b, id)));
      case Function::cbrt:
      case Function::asin:
      case Function::acos:
      case Function::acosh:
        return times_steep(a, derivative(node.function, a, id));
      default:
        return times(a, derivative(node.function, a, id));
    }
  }

  /// Undefined where the logarithm is, or Newton's method would find roots out there.
  Id of_logarithm(double scale, Id x) {
    return g_.select(g_.apply(Op::less, x, number(0)), number(NAN), over(scale, x));
  }

  /// Of y = function(x).
  Id derivative(Function function, Id x, Id y) {
    const Id one = number(1);
    switch (function) {
      case Function::exp:
        return y;
      case Function::expm1:
        return g_.add(y, one);
      case Function::log:
        return of_logarithm(1, x);
      case Function::log1p:
        return of_logarithm(1, g_.add(x, one));
      case Function::log2:
        return of_logarithm(std::numbers::log2e, x);
      case Function::log10:
        return of_logarithm(std::numbers::log10e, x);
      case Function::cbrt:
        return over(1.0 / 3, square(y));
      case Function::sin:
        return g_.call(Function::cos, x);
      case Function::cos:
        return negate(g_.call(Function::sin, x));
      case Function::tan:
        return g_.add(one, square(y));
      case Function::asin:
      case Function::acos:
        return over(function == Function::asin ? 1 : -1, root_of(g_.subtract(one, square(x))));
      case Function::atan:
        return over(1, g_.add(one, square(x)));
      case Function::sinh:
        return g_.call(Function::cosh, x);
      case Function::cosh:
        return g_.call(Function::sinh, x);
      case Function::tanh:
        return g_.subtract(one, square(y));
      case Function::asinh:
        return over(1, root_of(g_.add(square(x), one)));
      case Function::acosh:
        return over(1, root_of(g_.subtract(square(x), one)));
      case Function::atanh:
        return over(1, g_.subtract(one, square(x)));
      default:
        return g_.multiply(number((function == Function::erf ? 2 : -2) * std::numbers::inv_sqrtpi),
                           g_.call(Function::exp, negate(square(x))));
    }
  }

  /// The derivative of a reduction by one turn's value.
  Id weight_of_turn(Id id, const Node& node) {
    const Id term = node.args[0];
    if (node.op == Op::add) {
      return number(1);
    }
    if (node.op != Op::multiply) {
      const Id decides = g_.apply(Op::equal, term, id);
      return g_.divide(decides, g_.reduce(Op::add, node.loop, decides));
    }
    // The product of the other terms, without dividing by a zero.
    const Id vanishes = g_.is_zero(term);
    const Id factor = g_.select(vanishes, number(1), term);
    const Id other_zeros = g_.subtract(g_.reduce(Op::add, node.loop, vanishes), vanishes);
    return g_.select(other_zeros, number(0),
                     g_.divide(g_.reduce(Op::multiply, node.loop, factor), factor));
  }

  Tangent of_reduction(Id id, const Node& node) {
    const Loop loop = node.loop;
    Tangent result;
    for (const auto& [address, rate] : times(node.args[0], weight_of_turn(id, node))) {
      if ((g_[address].free & loop.bit()) == 0) {
        result = sum(result, {{address, g_.reduce(Op::add, loop, rate)}});
      } else if (const auto turn = solve(g_, is_wanted(address), loop)) {
        result = sum(result, {{which_, at_position(g_, rate, loop, *turn, number(0))}});
      } else {
        result = sum(result, {{which_, g_.reduce(Op::add, loop, densify({{address, rate}}))}});
      }
    }
    return result;
  }

  Graph& g_;
  Id which_;
  std::unordered_map<Id, Tangent> tangents_;
};

}  // namespace

Id slope(Graph& graph, Id root, Loop which) { return Differentiator(graph, which).run(root); }

}  // namespace skerry::formula
