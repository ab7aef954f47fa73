#include "sweep/conditions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "formula/rewrite.hpp"
#include "formula/slope.hpp"

namespace skerry::sweeps {
namespace {

using formula::Graph;
using formula::Id;
using formula::Space;
using kernel::Op;
using proof::Gate;
using proof::Step;

double value_of(const proof::Range& constant) {
  if (constant.may_be(proof::Range::infinities)) {
    return constant.may_be(proof::Range::plus_infinity) ? proof::unbounded : -proof::unbounded;
  }
  return constant.odd == 0 ? constant.reals.lo : std::numeric_limits<double>::quiet_NaN();
}

/// Writes the circuit's tape as a graph, which can be differentiated and compiled.
class Writer {
 public:
  Writer(const Family& family, Graph& graph)
      : family_(family),
        circuit_(*family.circuit),
        g_(graph),
        which_{formula::slope_level, Conditions::max_unknowns + family.givens()},
        own_(graph.add_array({Space::own, 0, which_.count, true})),
        entries_(static_cast<int>(family.blank().size())),
        fixed_(graph.add_array(
            {Space::profile, 0, entries_ + static_cast<int>(circuit_.constants.size()), true})) {}

  Id input(int k) { return g_.load(own_, g_.constant(k)); }

  /// A node for each step. Kinks are blended while there are unknowns from `first_blend` to spare.
  std::vector<Id> write(int first_blend) {
    std::vector<Id> nodes;
    nodes.reserve(circuit_.whole.steps.size());
    for (Step step : circuit_.whole.steps) {
      step.each_operand([&](int& operand) { operand = nodes[operand]; });
      const int blend = first_blend + static_cast<int>(gaps.size());
      const bool blends = blend < Conditions::max_unknowns && step.gate >= Gate::minimum &&
                          step.gate <= Gate::abs && g_[step.c].own;
      nodes.push_back(blends ? blended(step, input(blend)) : plain(step));
    }
    return nodes;
  }

  /// For each variable, the slope of its owner's payoff less the prices of its constraints.
  std::vector<Id> slopes(const std::vector<Id>& nodes) {
    const Game& game = family_.game;
    std::vector<Id> all;
    for (int player = 0; player < game.players(); ++player) {
      const proof::Aim& aim = circuit_.whole.aims[player];
      Id net = nodes[aim.payoff];
      for (int r = 0; r < std::ssize(aim.restrictions); ++r) {
        net = g_.subtract(net, g_.multiply(input(game.variables() + family_.price_of(player, r)),
                                           nodes[aim.restrictions[r].amount]));
      }
      add_derivatives(net, game.first_variable(player), game.box().width(player), all);
    }
    return all;
  }

  /// By `count` unknowns from `first`. A whole number has none.
  void add_derivatives(Id root, int first, int count, std::vector<Id>& out) {
    const Id any = formula::slope(g_, root, which_);
    for (int k = first; k < first + count; ++k) {
      const bool whole = k < family_.game.variables() && family_.game.rules().discrete(k);
      out.push_back(whole ? g_.constant(0)
                          : formula::replace(g_, any, which_, g_.index(which_), g_.constant(k)));
    }
  }

  /// Puts the constants in, and reads the givens from the inputs that start at `first_given`.
  void fold(std::vector<Id>& roots, int first_given) {
    std::vector<Id> numbers;
    for (const double entry : family_.blank()) {
      numbers.push_back(g_.constant(entry));
    }
    for (const proof::Range& constant : circuit_.constants) {
      numbers.push_back(g_.constant(value_of(constant)));
    }
    for (int given = 0; given < family_.givens(); ++given) {
      numbers[family_.entry_of(given)] = input(first_given + given);
    }
    std::vector<Id> folded(g_.size());
    for (const Id id : formula::walk(g_, roots, [](Id) { return true; })) {
      const formula::Node node = g_[id];
      folded[id] = node.kind == formula::Kind::load && node.array == fixed_
                       ? numbers[static_cast<int>(g_.value(node.args[0]).value_or(0))]
                       : g_.rebuild(id, [&](Id operand) { return folded[operand]; });
    }
    for (Id& root : roots) {
      root = folded[root];
    }
  }

  std::vector<Id> gaps;  ///< What pushes each blend.

 private:
  Id blended(const Step& step, Id blend) {
    gaps.push_back(step.gate == Gate::minimum ? g_.apply(Op::negate, step.c) : step.c);
    const Id other = step.gate == Gate::abs ? g_.apply(Op::negate, step.a) : step.b;
    return g_.add(g_.multiply(blend, step.a),
                  g_.multiply(g_.subtract(g_.constant(1), blend), other));
  }

  Id compared(const Step& step) {
    if (step.signs == proof::zero || (step.signs & proof::unordered) != 0) {
      const Id same = g_.apply(Op::equal, step.a, step.b);
      return step.signs == proof::zero ? same : g_.is_zero(same);
    }
    const Op op = (step.signs & proof::zero) != 0 ? Op::less_equal : Op::less;
    return (step.signs & proof::negative) != 0 ? g_.apply(op, step.a, step.b)
                                               : g_.apply(op, step.b, step.a);
  }

  Id plain(const Step& step) {
    const Id a = step.a;
    const Id b = step.b;
    switch (step.gate) {
      case Gate::given:
        return g_.load(fixed_, g_.constant(entries_ + a));
      case Gate::variable:
        return a < family_.game.variables() ? input(a) : g_.load(fixed_, g_.constant(a));
      case Gate::add:
        return g_.add(a, b);
      case Gate::subtract:
        return g_.subtract(a, b);
      case Gate::multiply:
        return g_.multiply(a, b);
      case Gate::divide:
        return g_.divide(a, b);
      case Gate::negate:
        return g_.apply(Op::negate, a);
      case Gate::square:
        return g_.multiply(a, a);
      case Gate::sqrt:
        return g_.apply(Op::sqrt, a);
      case Gate::entropy:
        return g_.multiply(a, g_.call(cpu::Function::log, a));
      case Gate::call:
        return g_.call(step.function, a, b);
      case Gate::select:
        return g_.select(step.c, a, b);
      case Gate::minimum:
        return g_.apply(Op::minimum, a, b);
      case Gate::maximum:
        return g_.apply(Op::maximum, a, b);
      case Gate::abs:
        return g_.apply(Op::abs, a);
      case Gate::floor:
        return g_.apply(Op::floor, a);
      case Gate::compare:
        break;
    }
    return compared(step);
  }

  const Family& family_;
  const proof::Circuit& circuit_;
  Graph& g_;
  formula::Loop which_;
  int own_;
  int entries_;
  int fixed_;
};

/// Calls `f` with the restriction that each price is for.
template <class F>
void each_price(const Family& family, F f) {
  for (int player = 0; const proof::Aim& aim : family.circuit->whole.aims) {
    std::ranges::for_each(
        std::span(aim.restrictions).subspan(player++ == 0 ? 0 : family.game.rules().shared), f);
  }
}

std::vector<kernel::Edge> edges_of(const Family& family, const kernel::System& system) {
  std::vector<kernel::Edge> edges;
  for (int i = 0; i < 2 * system.variables; ++i) {
    const int given = family.bound_givens[i];
    const int input = given < 0 ? -1 : system.unknowns + given;
    edges.push_back({family.bound_values[i], family.game.rules().discrete(i / 2) ? i / 2 : input});
  }
  each_price(family, [&](const proof::Restriction& restriction) {
    edges.insert(edges.end(), {{restriction.equality ? -proof::unbounded : 0}, {proof::unbounded}});
  });
  while (std::ssize(edges) / 2 < system.unknowns) {
    edges.insert(edges.end(), {{0}, {1}});
  }
  return edges;
}

}  // namespace

Conditions::Conditions(const Family& the_family)
    : family(the_family),
      system{.variables = family.game.variables()},
      prices(static_cast<int>(family.prices.size())) {
  Writer writer(family, graph);
  const std::vector<Id> written = writer.write(max_unknowns);
  const std::vector<Id> blended = writer.write(first_blend());
  const int n = system.unknowns = first_blend() + static_cast<int>(writer.gaps.size());
  slopes = system.inputs = n + family.givens();
  edges = edges_of(family, system);

  std::vector<Id> outputs = writer.slopes(written);
  const auto next = [&] { return system.inputs + static_cast<int>(outputs.size()); };
  std::vector<Id> pushes = writer.gaps.empty() ? outputs : writer.slopes(blended);
  for (const proof::Aim& aim : family.circuit->whole.aims) {
    amounts.push_back(next());
    for (const proof::Restriction& restriction : aim.restrictions) {
      outputs.push_back(written[restriction.amount]);
    }
  }
  unfolded = outputs;
  payoffs = next();
  for (const proof::Aim& aim : family.circuit->whole.aims) {
    outputs.push_back(written[aim.payoff]);
  }
  each_price(family,
             [&](const auto& restriction) { pushes.push_back(blended[restriction.amount]); });
  pushes.insert(pushes.end(), writer.gaps.begin(), writer.gaps.end());
  writer.fold(outputs, n);
  writer.fold(pushes, n);

  std::vector<Id> rates;
  for (const Id push : pushes) {
    writer.add_derivatives(push, 0, n, rates);
  }
  reaches = next();
  for (int row = system.variables; row < first_blend(); ++row) {
    Id reach = graph.constant(0);
    for (int k = 0; k < system.variables; ++k) {
      if (const Id rate = rates[row * n + k]; graph.value(rate) != 0.0) {
        reach = graph.add(reach, graph.apply(Op::abs, graph.multiply(rate, writer.input(k))));
      }
    }
    // A slope may be infinite at a bound.
    const Id finite = graph.apply(Op::less, reach, graph.constant(proof::unbounded));
    outputs.push_back(graph.select(finite, reach, graph.constant(0)));
  }
  system.witnesses = static_cast<int>(outputs.size());
  outputs.insert(outputs.end(), pushes.begin(), pushes.end());
  outputs.insert(outputs.end(), rates.begin(), rates.end());
  model = std::make_unique<formula::FormulaModel>(graph, outputs, "");
}

bool Conditions::is_lawful(const double* record) const {
  bool lawful = true;
  for (int player = 0; const proof::Aim& aim : family.circuit->whole.aims) {
    lawful = lawful && std::isfinite(record[payoffs + player]);
    for (int r = 0; r < std::ssize(aim.restrictions); ++r) {
      const double amount = record[amounts[player] + r];
      lawful = lawful && (aim.restrictions[r].equality ? std::abs(amount) : amount) <=
                             8 * proof::epsilon * record[reaches + family.price_of(player, r)];
    }
    ++player;
  }
  return lawful;
}

}  // namespace skerry::sweeps
