#include "formula/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "formula/rewrite.hpp"
#include "skerry/error.hpp"

namespace skerry::formula {
namespace {

class Scheduler {
 public:
  explicit Scheduler(const Graph& graph) : graph_(graph) {}

  /// Works out `roots` inside the loops in `open`, and returns the nodes that this defined.
  std::vector<Id> scope(const std::vector<Id>& roots, std::uint32_t open) {
    // A node's wave is the number of this scope's loops that must end before it, one after another.
    // Within a wave, plain nodes have the least key and so come first.
    std::map<std::tuple<int, int, int>, std::vector<Id>> groups;
    std::unordered_map<Id, int> ready;
    for (const Id id : walk(graph_, roots, [&](Id node) { return !defined_.contains(node); })) {
      const Node node = graph_[id];
      int wave = 0;
      for (const Id operand : node.operands()) {
        wave = std::max(wave, ready[operand]);
      }
      const bool here = (node.free & ~open) == 0;
      const bool loops = here && node.kind == Kind::reduce;
      if (here) {
        groups[{wave, loops ? node.loop.level : -1, loops ? node.loop.count : 0}].push_back(id);
      }
      ready[id] = loops ? wave + 1 : wave;
    }

    std::vector<Id> placed;
    for (const auto& [key, ids] : groups) {
      if (std::get<1>(key) < 0) {
        emit(Step::Kind::compute, ids);
      } else {
        loop(ids, open);
      }
      defined_.insert(ids.begin(), ids.end());
      placed.insert(placed.end(), ids.begin(), ids.end());
    }
    return placed;
  }

  std::vector<Step> steps;

 private:
  void emit(Step::Kind kind, const std::vector<Id>& ids) {
    for (const Id id : ids) {
      steps.push_back({kind, id});
    }
  }

  void loop(const std::vector<Id>& reductions, std::uint32_t open) {
    std::vector<Id> bodies(reductions.size());
    std::ranges::transform(reductions, bodies.begin(), [&](Id id) { return graph_[id].args[0]; });
    emit(Step::Kind::start, reductions);
    steps.push_back({Step::Kind::open, reductions.front()});
    const std::vector<Id> inside = scope(bodies, open | graph_[reductions.front()].loop.bit());
    emit(Step::Kind::accumulate, reductions);
    steps.push_back({Step::Kind::close, reductions.front()});
    for (const Id id : inside) {
      defined_.erase(id);
    }
  }

  const Graph& graph_;
  std::unordered_set<Id> defined_;
};

}  // namespace

std::vector<Step> schedule(const Graph& graph, std::span<const Id> roots, std::uint32_t given) {
  Scheduler scheduler(graph);
  scheduler.scope({roots.begin(), roots.end()}, given);
  return std::move(scheduler.steps);
}

double count_operations(const Graph& graph, const std::vector<Step>& steps) {
  constexpr double per_call = 12;
  double total = 0;
  double turns = 1;
  for (const auto [kind, id] : steps) {
    if (kind == Step::Kind::open) {
      turns *= graph[id].loop.count;
    } else if (kind == Step::Kind::close) {
      turns /= graph[id].loop.count;
    } else {
      total += turns * (graph[id].kind == Kind::call ? per_call : 1);
    }
  }
  return total;
}

void require_affordable(double operations) {
  constexpr double max_operations = 1e10;
  if (operations > max_operations) {
    throw Error(
        fmt::format("working out every formula once takes {:.2g} operations, and the limit is "
                    "{:g}; use shorter ranges",
                    operations, max_operations));
  }
}

}  // namespace skerry::formula
