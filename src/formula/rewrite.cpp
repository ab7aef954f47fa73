#include "formula/rewrite.hpp"

#include <algorithm>
#include <unordered_set>

namespace skerry::formula {
namespace {

std::vector<Id> dependants(const Graph& graph, Id root, std::uint32_t levels) {
  return walk(graph, root, [&](Id id) { return (graph[id].free & levels) != 0; });
}

struct OwnTurn {
  Id test;
  Id position;
};

/// Looks for `if(j == me, own variable, rival's)`, which is how a family's variable is read.
std::optional<OwnTurn> find_own_turn(Graph& graph, Id body, Loop loop) {
  for (const Id id : dependants(graph, body, loop.bit())) {
    const Node node = graph[id];
    if (node.kind == Kind::exact && node.op == Op::select &&
        graph[node.args[1]].kind == Kind::load && graph[node.args[1]].own) {
      if (const auto position = solve(graph, node.args[0], loop)) {
        return OwnTurn{node.args[0], *position};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Id> walk(const Graph& graph, std::span<const Id> roots,
                     const std::function<bool(Id)>& enter) {
  std::vector<Id> found;
  std::unordered_set<Id> seen;
  const auto visit = [&](Id id) {
    if (enter(id) && seen.insert(id).second) {
      found.push_back(id);
    }
  };
  std::ranges::for_each(roots, visit);
  for (std::size_t next = 0; next < found.size();) {
    const Node node = graph[found[next++]];
    std::ranges::for_each(node.operands(), visit);
  }
  std::ranges::sort(found);
  return found;
}

std::vector<Loop> free_loops(const Graph& graph, Id root) {
  std::vector<Loop> loops;
  for (std::uint32_t left = graph[root].free; left != 0; left &= left - 1) {
    // Operands come first, and only a counter depends on a loop without one that does.
    loops.push_back(graph[dependants(graph, root, left & -left).front()].loop);
  }
  return loops;
}

Id replace(Graph& graph, Id root, Loop loop, Id from, Id to) {
  if (graph.value(from)) {
    return root;
  }
  std::unordered_map<Id, Id> renamed{{from, to}};
  const auto rename = [&](Id id) {
    const auto found = renamed.find(id);
    return found == renamed.end() ? id : found->second;
  };
  for (const Id id : dependants(graph, root, loop.bit())) {
    if (id != from) {
      const Id rebuilt = graph.rebuild(id, rename);
      renamed[id] = rebuilt;
    }
  }
  return rename(root);
}

Id at_position(Graph& graph, Id body, Loop loop, Id position, Id otherwise) {
  const Id there =
      replace(graph, body, loop, graph.index(loop), graph.confine(position, loop.count));
  return graph.select(graph.within(position, loop.count), there, otherwise);
}

std::optional<Id> solve(Graph& graph, Id test, Loop loop) {
  const Node node = graph[test];
  if (node.kind != Kind::exact || node.op != Op::equal) {
    return std::nullopt;
  }
  for (const int side : {0, 1}) {
    const Graph::Shifted counter = graph.shifted(node.args[side]);
    const Id other = node.args[1 - side];
    // Deeper loops are not open where the answer is used.
    if (counter.base == graph.index(loop) && graph[other].facts.whole &&
        graph[other].free < loop.bit()) {
      return graph.subtract(other, graph.constant(counter.shift));
    }
  }
  return std::nullopt;
}

Id reduce_apart(Graph& graph, Op op, Loop loop, Id body) {
  constexpr int max_turns = 3;  // Enough for j - 1, j and j + 1.
  const Id neutral = graph.constant(identity(op));
  Id apart = neutral;
  for (int turns = 0; turns < max_turns; ++turns) {
    const auto turn = find_own_turn(graph, body, loop);
    if (!turn) {
      break;
    }
    const Id mine = replace(graph, body, loop, turn->test, graph.constant(1));
    apart = graph.apply(op, apart, at_position(graph, mine, loop, turn->position, neutral));
    body = graph.select(turn->test, neutral,
                        replace(graph, body, loop, turn->test, graph.constant(0)));
  }
  return graph.apply(op, graph.reduce(op, loop, body), apart);
}

}  // namespace skerry::formula
