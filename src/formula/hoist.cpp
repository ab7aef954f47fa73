#include "formula/hoist.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "formula/rewrite.hpp"

namespace skerry::formula {
namespace {

/// What would pass these limits stays in the payoff, which is slower and no less right.
constexpr double max_context = 1 << 24;
constexpr double max_table_terms = 1 << 30;

class Hoister {
 public:
  Hoister(Graph& graph, int& context_size) : graph_(graph), context_size_(context_size) {}

  Hoisted run(std::span<const Id> roots) {
    const auto operand = [&](Id id) {
      return graph_[id].own ? moved_.at(id) : tabulate(moved_.at(id));
    };
    for (const Id id : walk(graph_, roots, [](Id) { return true; })) {
      const Id moved = graph_[id].own
                           ? graph_.rebuild(id, operand)
                           : lift_reduction(graph_.rebuild(id, [&](Id x) { return moved_.at(x); }));
      moved_[id] = moved;
    }
    std::vector<Id> moved(roots.size());
    std::ranges::transform(roots, moved.begin(), operand);
    return {std::move(moved), std::move(tables_)};
  }

 private:
  /// Loads and the sums and products that make addresses cost no more than a look-up would.
  [[nodiscard]] bool is_trivial(Id root) const {
    bool trivial = true;
    walk(graph_, root, [&](Id id) {
      const Node node = graph_[id];
      const bool address = node.kind == Kind::exact && node.op < Op::divide && node.facts.whole;
      trivial = trivial && (node.kind <= Kind::load || address);
      return trivial;
    });
    return trivial;
  }

  [[nodiscard]] bool fits(double size, double terms) const {
    return context_size_ + size <= max_context && terms <= max_table_terms;
  }

  int add_table(Table table, Array contents) {
    contents.space = Space::context;
    contents.offset = context_size_;
    contents.size = table.size();
    context_size_ += contents.size;
    tables_.push_back({std::move(table), contents.offset});
    return graph_.add_array(contents);
  }

  Id place_in(const std::vector<Loop>& axes) {
    Id place = graph_.constant(0);
    for (const Loop& axis : axes) {
      place = graph_.add(graph_.multiply(place, graph_.constant(axis.count)), graph_.index(axis));
    }
    return place;
  }

  Id tabulate(Id id) {
    const auto [entry, fresh] = tabulated_.try_emplace(id, id);
    if (fresh && !is_trivial(id)) {
      const std::vector<Loop> axes = free_loops(graph_, id);
      if (fits(count_elements(axes), 0)) {
        const Array contents{.variable = graph_[id].variable, .facts = graph_[id].facts};
        entry->second = graph_.load(add_table({graph_, id, axes}, contents), place_in(axes));
      }
    }
    return entry->second;
  }

  /// A reduction gets a table of its own, which puts its terms on the vector lanes, and is shared
  /// by all the members and turns that it does not depend on.
  Id lift_reduction(Id id) {
    const Node node = graph_[id];
    if (node.kind != Kind::reduce) {
      return id;
    }
    if (const auto others = over_all_others(node)) {
      return *others;
    }
    const std::vector<Loop> outer = free_loops(graph_, id);
    if (!fits(count_elements(outer), count_elements(outer) * node.loop.count)) {
      return id;
    }
    std::vector<Loop> axes = outer;
    axes.push_back(node.loop);
    const int totals =
        add_table({graph_, node.args[0], axes, Fold::total, node.op}, {.variable = node.variable});
    return graph_.load(totals, place_in(outer));
  }

  /// A reduction over everyone but `me` joins running totals from both ends. That serves a whole
  /// family in linear time, and unlike subtracting one's own term it cancels nothing.
  std::optional<Id> over_all_others(const Node& node) {
    const Node body = graph_[node.args[0]];
    const Loop loop = node.loop;
    const Id neutral = graph_.constant(identity(node.op));
    if (body.kind != Kind::exact || body.op != Op::select || body.args[1] != neutral) {
      return std::nullopt;
    }
    const Id term = body.args[2];
    const auto gap = solve(graph_, body.args[0], loop);
    std::vector<Loop> outer = free_loops(graph_, term);
    std::erase(outer, loop);
    std::vector<Loop> axes = outer;
    axes.push_back(loop);
    if (!gap || (graph_[*gap].free & ~graph_[term].free) == 0 ||
        !fits(2 * count_elements(axes), 0)) {
      return std::nullopt;
    }

    const Id row = graph_.multiply(place_in(outer), graph_.constant(loop.count));
    const auto first_terms = [&](Id terms, Id count) {
      const int running =
          add_table({graph_, terms, axes, Fold::running, node.op}, {.variable = node.variable});
      const Id last = graph_.confine(graph_.subtract(count, graph_.constant(1)), loop.count);
      return graph_.select(graph_.apply(Op::less, graph_.constant(0), count),
                           graph_.load(running, graph_.add(row, last)), neutral);
    };
    const auto mirror = [&](Id place) {
      return graph_.subtract(graph_.constant(loop.count - 1), place);
    };
    const Id counter = graph_.index(loop);
    const Id before = first_terms(term, *gap);
    const Id after =
        first_terms(replace(graph_, term, loop, counter, mirror(counter)), mirror(*gap));
    return graph_.apply(node.op, before, after);
  }

  Graph& graph_;
  int& context_size_;
  std::unordered_map<Id, Id> moved_;
  std::unordered_map<Id, Id> tabulated_;
  std::vector<ContextTable> tables_;
};

}  // namespace

double Hoisted::operations() const {
  double total = 0;
  for (const auto& [table, offset] : tables) {
    total += table.operations_per_row() * table.rows();
  }
  return total;
}

Hoisted hoist(Graph& graph, std::span<const Id> roots, int& context_size) {
  return Hoister(graph, context_size).run(roots);
}

}  // namespace skerry::formula
