// Walking and rewriting a graph. Nothing here recurses, as a long sum makes a very deep one.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "formula/graph.hpp"

namespace skerry::formula {

/// The nodes that `roots` reach through those that `enter` accepts, operands first.
std::vector<Id> walk(const Graph& graph, std::span<const Id> roots,
                     const std::function<bool(Id)>& enter);

inline std::vector<Id> walk(const Graph& graph, Id root, const std::function<bool(Id)>& enter) {
  return walk(graph, {&root, 1}, enter);
}

/// The loops whose counters `root` depends on, outermost first.
std::vector<Loop> free_loops(const Graph& graph, Id root);

/// `root` with `to` in place of `from`, a node that depends on `loop`.
Id replace(Graph& graph, Id root, Loop loop, Id from, Id to);

/// `body` where the counter of `loop` is `position`, or `otherwise` if it never is.
Id at_position(Graph& graph, Id body, Loop loop, Id position, Id otherwise);

/// The one value of the loop's counter at which `test` holds, if it is an equation that plain.
std::optional<Id> solve(Graph& graph, Id test, Loop loop);

/// A reduction in which the turn that reads the candidate is taken out of the loop. What is left
/// of `sum(j in 1..n, q[j])` then depends on rivals alone, and is worked out once, not per
/// candidate.
Id reduce_apart(Graph& graph, Op op, Loop loop, Id body);

}  // namespace skerry::formula
