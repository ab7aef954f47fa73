#include "formula/counters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formula/lexer.hpp"
#include "formula/rewrite.hpp"
#include "formula/table.hpp"

namespace skerry::formula {
namespace {

constexpr double max_range = 1e7;
constexpr double max_counter = 1e9;
constexpr double max_cases = 1 << 24;

void require_fixed(const Graph& graph, Located part, std::string_view what) {
  if (graph[part.id].variable) {
    throw FormulaError(part.text, fmt::format("{} cannot depend on a variable; it may use numbers, "
                                              "parameters, me and the counters of ranges",
                                              what));
  }
}

/// Such as " when me = 1, j = 3", for the element `at` of a table over `axes`.
std::string describe_case(Graph& graph, const Place& place, const std::vector<Loop>& axes,
                          std::size_t at) {
  std::vector<std::string> parts;
  for (const auto& [name, counter] : place.counters) {
    Id value = counter;
    std::size_t rest = at;
    for (auto axis = axes.rbegin(); axis != axes.rend(); rest /= axis->count, ++axis) {
      value = replace(graph, value, *axis, graph.index(*axis),
                      graph.constant(static_cast<double>(rest % axis->count)));
    }
    if (const auto known = graph.value(value)) {
      parts.push_back(fmt::format("{} = {}", name, *known));
    }
  }
  return parts.empty() ? "" : fmt::format(" when {}", fmt::join(parts, ", "));
}

/// Refuses `part` unless it is a whole number from `least` to `most` wherever it matters.
void require_whole(Graph& graph, const Place& place, Located part, double least, double most,
                   const std::string& rule) {
  const auto allowed = [&](double x) { return x >= least && x <= most && x == std::floor(x); };
  const Facts facts = graph[part.id].facts;
  if (facts.whole && allowed(facts.least) && allowed(facts.most)) {
    return;
  }
  const Id guarded = graph.select(place.guard, part.id, graph.constant(least));
  const std::vector<Loop> axes = free_loops(graph, guarded);
  const std::vector<double> values = tabulate(graph, {guarded, part.text}, axes);
  if (const auto wrong = std::ranges::find_if_not(values, allowed); wrong != values.end()) {
    throw FormulaError(
        part.text, fmt::format("this is {}{}, but {}", *wrong,
                               describe_case(graph, place, axes, wrong - values.begin()), rule));
  }
}

/// The greatest value of `formula` wherever it matters.
double greatest(Graph& graph, const Place& place, Located formula) {
  const Id guarded = graph.select(place.guard, formula.id, graph.constant(identity(Op::maximum)));
  return std::ranges::max(tabulate(graph, {guarded, formula.text}, free_loops(graph, guarded)));
}

Id implied_by(Graph& graph, Id test, bool truth, int depth) {
  const Node node = graph[test];
  if (!node.variable) {
    return truth ? test : graph.is_zero(test);
  }
  if (node.kind == Kind::exact && depth > 0) {
    if (node.op == (truth ? Op::both : Op::either)) {
      return graph.apply(Op::both, implied_by(graph, node.args[0], truth, depth - 1),
                         implied_by(graph, node.args[1], truth, depth - 1));
    }
    if (node.op == Op::equal && graph.value(node.args[1]) == 0.0) {
      return implied_by(graph, node.args[0], !truth, depth - 1);
    }
  }
  return graph.constant(1);
}

}  // namespace

std::vector<double> tabulate(Graph& graph, Located formula, std::vector<Loop> axes) {
  if (const auto value = graph.value(formula.id); value && axes.empty()) {
    return {*value};
  }
  if (count_elements(axes) > max_cases) {
    throw FormulaError(
        formula.text,
        fmt::format("this has too many cases to check: the limit is {}; use shorter ranges",
                    max_cases));
  }
  const Table table(graph, formula.id, std::move(axes));
  // An operation on a few lanes takes as long as one on many.
  constexpr int lanes = 16;
  graph.spend_operations(table.operations_per_row() * std::max(table.rows(), lanes));
  std::vector<double> values(table.size());
  table.fill({{graph.constants().data()}}, 0, table.rows(), values.data());
  return values;
}

Subscript checked_subscript(Graph& graph, const Place& place, Located subscript,
                            std::string_view name, int count) {
  const std::string rule =
      fmt::format("the subscript of {} must be a whole number from 1 to {}", name, count);
  const Node node = graph[subscript.id];
  const Id position = graph.subtract(subscript.id, graph.constant(1));
  Id valid = graph.constant(1);
  if (!node.variable || !place.discrete) {
    require_fixed(graph, subscript, "in a game, a subscript");
    require_whole(graph, place, subscript, 1, count, rule);
  } else if (node.kind == Kind::load && !node.facts.whole) {
    throw FormulaError(subscript.text, rule + "; make this an integer variable, or round it");
  } else if ((node.facts.most < 1 || node.facts.least > count) && graph.value(place.guard) == 1.0) {
    throw FormulaError(subscript.text, fmt::format("this is from {} to {}, but {}",
                                                   node.facts.least, node.facts.most, rule));
  } else if (!node.facts.whole || node.facts.least < 1 || node.facts.most > count) {
    valid = graph.within(position, count);
  }
  return {graph.confine(position, count), valid};
}

Range checked_range(Graph& graph, const Place& place, Located first, Located last, int level) {
  for (const Located& end : {first, last}) {
    require_fixed(graph, end, "a range");
    require_whole(graph, place, end, -max_counter, max_counter,
                  fmt::format("a range's ends must be whole numbers up to {:g}", max_counter));
  }
  const std::string_view text(first.text.begin(), last.text.end());
  const double longest = greatest(graph, place, {graph.subtract(last.id, first.id), text}) + 1;
  if (longest > max_range) {
    throw FormulaError(
        text, fmt::format("this range has {} values, and the limit is {}", longest, max_range));
  }
  if (longest < 1) {
    return {{level, 1}, graph.constant(0), graph.constant(0)};
  }

  // A counter from a fixed start lets `x[j]` be hoisted, so it is worth some masked turns.
  const double least = -greatest(graph, place, {graph.apply(Op::negate, first.id), text});
  const double span = greatest(graph, place, last) - least + 1;
  const bool fixed = span <= 2 * longest;
  const Loop loop{level, static_cast<int>(fixed ? span : longest)};
  const Id value = graph.add(graph.index(loop), fixed ? graph.constant(least) : first.id);
  const Id started = fixed ? graph.apply(Op::less_equal, first.id, value) : graph.constant(1);
  return {loop, value, graph.apply(Op::both, started, graph.apply(Op::less_equal, value, last.id))};
}

Id implied_by(Graph& graph, Id test, bool truth) {
  constexpr int max_depth = 12;
  return implied_by(graph, test, truth, max_depth);
}

}  // namespace skerry::formula
