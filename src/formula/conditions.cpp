#include "formula/conditions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>

#include "formula/rewrite.hpp"
#include "skerry/error.hpp"

namespace skerry::formula {
namespace {

/// Up to here a range gives a condition for each turn, and beyond it one for all of them.
constexpr int max_separate = 1000;
constexpr std::size_t max_conditions = 10'000;
constexpr int max_depth = 1000;
constexpr int max_terms = 50;

using Conditions = std::vector<Condition>;

class Splitter {
 public:
  Splitter(Graph& graph, Units units) : g_(graph), units_(units), zero_(graph.constant(0)) {}

  /// The conditions for `test` to be `truth`.
  Conditions split(Id test, bool truth, int depth) {
    if (depth > max_depth) {
      throw Error("this joins over 1,000 tests; write them with all, any or a list of constraints");
    }
    const auto [known, fresh] = known_.try_emplace({test, truth});
    if (fresh) {
      Conditions all = split_anew(test, truth, depth + 1);
      std::erase_if(all, [&](Condition c) {
        const double amount = g_.value(c.amount).value_or(1);
        return c.equality ? amount == 0 : amount <= 0;
      });
      known->second = all.size() > max_conditions ? Conditions{merge(all)} : all;
    }
    return known->second;
  }

 private:
  Conditions split_anew(Id test, bool truth, int depth) {
    const Node node = g_[test];
    const auto part = [&](int i) { return split(node.args.at(i), truth, depth); };
    if (const auto value = g_.value(test); value == 0.0 || value == 1.0) {
      return {{g_.constant((value == 1.0) == truth ? 0 : 1)}};
    }
    if (node.kind == Kind::reduce && (node.op == Op::minimum || node.op == Op::maximum)) {
      return (node.op == Op::minimum) == truth ? for_all(node.loop, part(0))
                                               : Conditions{for_any(node.loop, merge(part(0)))};
    }
    switch (node.kind == Kind::exact ? node.op : Op::add) {
      case Op::less:
      case Op::less_equal:
        return {{truth ? excess(node.args[0], node.args[1], node.op == Op::less)
                       : excess(node.args[1], node.args[0], node.op != Op::less)}};
      case Op::equal:
        if (node.args[1] == zero_ && is_comparison(node.args[0])) {
          return split(node.args[0], !truth, depth);
        }
        return {truth ? Condition{gap(node.args[0], node.args[1]), true} : Condition{test}};
      case Op::both:
      case Op::either:
        return (node.op == Op::both) == truth
                   ? join(operand(node.args[0], truth, depth), operand(node.args[1], truth, depth))
                   : Conditions{either(merge(operand(node.args[0], truth, depth)),
                                       merge(operand(node.args[1], truth, depth)))};
      case Op::select:
        return join(where(node.args[0], part(1)), where(g_.is_zero(node.args[0]), part(2)));
      default:
        throw Error("a constraint is a test, such as x + y <= 3; compare this with <=, >= or ==");
    }
  }

  [[nodiscard]] bool is_comparison(Id id) const {
    const Node node = g_[id];
    if (node.kind == Kind::reduce) {
      return (node.op == Op::minimum || node.op == Op::maximum) && is_comparison(node.args[0]);
    }
    if (node.kind == Kind::exact && node.op == Op::select) {
      return is_comparison(node.args[1]) && is_comparison(node.args[2]);
    }
    return g_.value(id) == 0.0 || g_.value(id) == 1.0 ||
           (node.kind == Kind::exact && node.op >= Op::less && node.op <= Op::either);
  }

  /// `and` and `or` take any number as a test.
  Conditions operand(Id id, bool truth, int depth) {
    return is_comparison(id) ? split(id, truth, depth) : split(g_.is_zero(id), !truth, depth);
  }

  /// A tie breaks a strict comparison, by 1 among whole numbers and otherwise by next to nothing.
  Id excess(Id a, Id b, bool strict) {
    const Id by = g_.subtract(a, b);
    if (strict && g_[by].facts.whole) {
      return g_.add(by, g_.constant(1));
    }
    if (is_stepped(by)) {
      return strict ? g_.add(by, slip_of(by)) : g_.subtract(by, slip_of(by));
    }
    if (!strict) {
      return by;
    }
    const Id hair = g_.constant(std::numeric_limits<float>::min());
    return units_ == Units::written ? g_.add(by, hair) : g_.select(g_.is_zero(by), hair, by);
  }

  /// The size of the largest term of a sum. `constant` is raised to that of its constant ones.
  Id largest_term(Id id, double& constant, int depth) {
    const Node node = g_[id];
    const auto term = [&](int i) { return largest_term(node.args.at(i), constant, depth - 1); };
    if (depth > 0 && node.kind == Kind::exact && (node.op == Op::add || node.op == Op::subtract)) {
      const Id first = term(0);
      return g_.apply(Op::maximum, first, term(1));
    }
    if (depth > 0 && node.kind == Kind::reduce && node.op == Op::add) {
      return g_.reduce(Op::maximum, node.loop, term(0));
    }
    constant = std::max(constant, std::abs(g_.value(id).value_or(0)));
    return g_.apply(Op::abs, id);
  }

  /// Whether it has fractions, and reads only whole numbers and choices. No variable can then make
  /// up for its rounding, by which 0.1*3 is more than 0.3.
  [[nodiscard]] bool is_stepped(Id amount) const {
    const auto varies = [&](Id id) { return g_[id].variable; };
    return varies(amount) && !g_[amount].facts.whole &&
           std::ranges::none_of(walk(g_, amount, varies), [&](Id id) {
             return varies(id) && g_[id].kind == Kind::load && g_.array(g_[id].array).variable &&
                    !g_.array(g_[id].array).facts.bounded();
           });
  }

  /// The rounding of a sum that is near 0, but never as much as a step between whole numbers.
  Id slip_of(Id amount) {
    double constant = 0;
    const Id largest = largest_term(amount, constant, max_terms);
    const Id slip = g_.multiply(constant > 0 ? g_.constant(constant) : largest, g_.constant(4e-15));
    return g_.add(g_.apply(Op::minimum, slip, g_.constant(1e-3)),
                  g_.constant(std::numeric_limits<float>::min()));
  }

  Id forgive(Id difference, Id slip) {
    const Id within =
        g_.apply(Op::minimum, g_.apply(Op::maximum, difference, g_.apply(Op::negate, slip)), slip);
    return g_.subtract(difference, within);
  }

  /// How far `a` is from `b`. One tolerance must suit any units, so an equality among small numbers
  /// is scaled up, and one among large numbers is forgiven their rounding.
  Id gap(Id a, Id b) {
    constexpr double rounding = 1e-15;
    constexpr double harmless = 1e6;
    Id difference = g_.subtract(a, b);
    if (units_ == Units::written && is_stepped(difference)) {
      return forgive(difference, slip_of(difference));
    }
    if (units_ == Units::written || g_[difference].facts.whole) {
      return difference;
    }
    double constant = 0;
    const Id largest = largest_term(difference, constant, max_terms);
    const double most = g_[largest].facts.most;
    const double unit = std::clamp(constant > 0 ? constant : most, 1e-300, 1.0);
    if (!(most <= harmless * unit)) {
      difference = forgive(difference, g_.multiply(largest, g_.constant(rounding)));
    }
    return g_.divide(difference, g_.constant(unit));
  }

  Id size(Condition c) {
    return c.equality ? g_.apply(Op::abs, c.amount) : g_.apply(Op::maximum, c.amount, zero_);
  }

  static Conditions join(Conditions a, const Conditions& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
  }

  Conditions where(Id test, Conditions all) {
    for (Condition& c : all) {
      c.amount = g_.select(test, c.amount, zero_);
    }
    return all;
  }

  Condition merge(const Conditions& all) {
    Condition total{zero_};
    for (const Condition& c : all) {
      total = {g_.add(total.amount, size(c)), total.equality || c.equality};
    }
    return total;
  }

  /// A side that is undefined is as far off as can be, so that the other may still hold.
  Id distance(Condition c) {
    return g_.select(g_.apply(Op::equal, c.amount, c.amount), c.amount,
                     g_.constant(identity(Op::minimum)));
  }

  Condition either(Condition a, Condition b) {
    return {g_.apply(Op::minimum, distance(a), distance(b)), a.equality || b.equality};
  }

  Condition for_any(Loop loop, Condition c) {
    return {g_.reduce(Op::minimum, loop, distance(c)), c.equality};
  }

  Conditions for_all(Loop loop, const Conditions& each) {
    Conditions all;
    for (const Condition& c : each) {
      if (loop.count * each.size() > max_separate) {
        // The worst of equalities, so that each has the whole tolerance.
        all.push_back({g_.reduce(c.equality ? Op::maximum : Op::add, loop, size(c)), c.equality});
        continue;
      }
      for (int turn = 0; turn < loop.count; ++turn) {
        all.push_back({replace(g_, c.amount, loop, g_.index(loop), g_.constant(turn)), c.equality});
      }
    }
    return all;
  }

  Graph& g_;
  Units units_;
  Id zero_;
  std::map<std::pair<Id, bool>, Conditions> known_;
};

}  // namespace

std::vector<Condition> conditions_of(Graph& graph, Id test, Units units) {
  return Splitter(graph, units).split(test, true, 0);
}

}  // namespace skerry::formula
