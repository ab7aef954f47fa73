// Moves are made as soon as they fit. Where they wait for each other in a ring, one pod is evicted
// early and its replacement waits, or if a budget forbids that, it goes by way of a third node.
#include "place/steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "place/referee.hpp"

namespace skerry::placement {
namespace {

struct Move {
  int group;
  int pod;
  int from;
  int to;
  bool done = false;
  bool detoured = false;
};

/// As many pods as can stay do so, and those that have no node take what is left after the rest.
std::vector<Move> moves_to(const Cluster& cluster, const Assignment& target) {
  std::vector<Move> moves;
  for (int g = 0; g < std::ssize(target); ++g) {
    const std::vector<Pod>& pods = cluster.groups[g].pods;
    std::map<int, int> seats;
    for (const int node : target[g]) {
      seats[node] += node == nowhere ? 0 : 1;
    }
    std::vector<int> leaving;
    std::vector<int> waiting;
    for (int p = 0; p < std::ssize(pods); ++p) {
      if (pods[p].surplus) {
        continue;
      }
      if (int& free = seats[pods[p].node]; free > 0) {
        --free;
      } else {
        (pods[p].node == nowhere ? waiting : leaving).push_back(p);
      }
    }
    leaving.insert(leaving.end(), waiting.begin(), waiting.end());
    for (auto next = leaving.begin(); const auto& [node, free] : seats) {
      for (int i = 0; i < free; ++i, ++next) {
        moves.push_back({g, *next, pods[*next].node, node});
      }
    }
  }
  return moves;
}

class Router {
 public:
  Router(const Cluster& cluster, std::vector<Move> moves, std::optional<int> max_moves)
      : cluster_(cluster),
        referee_(cluster),
        moves_(std::move(moves)),
        arriving_(cluster.nodes.size()),
        leaving_(cluster.nodes.size()),
        of_group_(cluster.groups.size()) {
    int stops = 0;
    for (Move& move : moves_) {
      arriving_[move.to].push_back(&move);
      of_group_[move.group].push_back(&move);
      if (move.from != nowhere) {
        leaving_[move.from].push_back(&move);
        ++stops;
      }
    }
    detours_ = max_moves ? *max_moves - stops : stops;
  }

  /// Returns which of the moves it could not make.
  std::vector<char> run(Route& route) {
    for (int g = 0; g < std::ssize(cluster_.groups); ++g) {
      for (int p = 0; const Pod& pod : cluster_.groups[g].pods) {
        if (pod.surplus && pod.node != nowhere) {
          take({g, p, pod.node, nowhere});
        }
        ++p;
      }
    }
    const std::size_t removals = steps_.size();
    while (sweep(&Router::advance) || sweep(&Router::clear_the_way) || sweep(&Router::detour)) {
    }
    route.nodes = referee_.nodes();
    route.moves = static_cast<int>(
        std::count_if(steps_.begin() + static_cast<std::ptrdiff_t>(removals), steps_.end(),
                      [](const Step& s) { return s.from != nowhere; }));
    route.steps = std::move(steps_);
    std::vector<char> undone;
    std::ranges::transform(moves_, std::back_inserter(undone),
                           [](const Move& m) { return !m.done; });
    return undone;
  }

 private:
  /// Returns whether there was a step.
  bool sweep(void (Router::*way)(Move&)) {
    const std::size_t before = steps_.size();
    for (Move& move : moves_) {
      if (!move.done) {
        (this->*way)(move);
      }
    }
    return steps_.size() > before;
  }

  bool take(const Step& step) {
    if (!referee_.take(step)) {
      return false;
    }
    steps_.push_back(step);
    if (step.from != nowhere) {
      vacated_.push_back(step.from);
    }
    return true;
  }

  [[nodiscard]] Step step_of(const Move& move, int to) const {
    const bool surge = move.from != nowhere && !referee_.may_evict(move.group, move.pod);
    return {move.group, move.pod, move.from, to, surge};
  }

  void advance(Move& move) {
    move.done = move.done || take(step_of(move, move.to));
    while (!vacated_.empty()) {
      std::vector<Move*>& queue = arriving_[vacated_.back()];
      vacated_.pop_back();
      for (const bool waiting : {true, false}) {
        for (Move* next : queue) {
          if (!next->done && (next->from == nowhere) == waiting) {
            next->done = take(step_of(*next, next->to));
          }
        }
      }
      std::erase_if(queue, [](const Move* each) { return each->done; });
    }
  }

  /// The moves, not yet begun, of the pods that may be in the way of this one.
  std::vector<Move*> blockers_of(const Move& move) {
    const auto refusal = referee_.obstacle(step_of(move, move.to));
    std::vector<Move*> found;
    if (refusal && refusal->cause == Refusal::Cause::resource) {
      found = leaving_[move.to];
    } else if (refusal && refusal->cause == Refusal::Cause::rule) {
      const Rule& rule = cluster_.rules[refusal->which];
      const std::vector<int>& domains = cluster_.topologies[rule.topology].domains;
      const bool anywhere = rule.kind == Rule::Kind::together;
      for (const auto* groups : {&rule.members, &rule.owners}) {
        for (const int group : *groups) {
          std::ranges::copy_if(of_group_[group], std::back_inserter(found), [&](const Move* other) {
            return other->from != nowhere && (anywhere || domains[other->from] == domains[move.to]);
          });
        }
      }
    }
    std::erase_if(found, [&](const Move* other) {
      return other->done || other->from == nowhere || other->detoured || other == &move;
    });
    return found;
  }

  /// The newest to wait is served first, so that few wait at once.
  void clear_the_way(Move& first) {
    for (std::vector<Move*> stack{&first}; !stack.empty();) {
      Move& move = *stack.back();
      advance(move);
      std::vector<Move*> blockers = move.done ? std::vector<Move*>() : blockers_of(move);
      std::erase_if(blockers, [&](const Move* m) { return !referee_.may_evict(m->group, m->pod); });
      if (blockers.empty()) {
        stack.pop_back();
        continue;
      }
      // The pod that will be missed least.
      Move& victim = **std::ranges::max_element(
          blockers, {}, [&](const Move* m) { return cluster_.groups[m->group].pods.size(); });
      take({victim.group, victim.pod, std::exchange(victim.from, nowhere), nowhere});
      stack.insert(stack.end() - 1, &victim);
    }
  }

  void detour(Move& move) {
    if (detours_ <= 0) {
      return;
    }
    // A replacement that starts first may have its own old pod in its way.
    const bool itself = step_of(move, move.to).surge && !move.detoured &&
                        !referee_.obstacle({move.group, move.pod, move.from, move.to});
    for (Move* other : itself ? std::vector{&move} : blockers_of(move)) {
      for (int node = 0; node < std::ssize(cluster_.nodes); ++node) {
        if (node != other->from && take(step_of(*other, node))) {
          other->from = node;
          other->done = node == other->to;
          other->detoured = true;
          detours_ -= other->done ? 0 : 1;
          advance(move);
          return;
        }
      }
    }
  }

  const Cluster& cluster_;
  Referee referee_;
  std::vector<Move> moves_;
  std::vector<std::vector<Move*>> arriving_;
  std::vector<std::vector<Move*>> leaving_;
  std::vector<std::vector<Move*>> of_group_;
  std::vector<int> vacated_;
  std::vector<Step> steps_;
  int detours_ = 0;
};

/// Where pods under a budget are stuck, the others are most likely stuck behind them.
void blame_budgets(const Cluster& cluster, std::vector<int>& stuck) {
  std::vector<char> guarded(cluster.groups.size());
  for (const Budget& budget : cluster.budgets) {
    for (const int group : budget.groups) {
      guarded[group] = 1;
    }
  }
  if (std::ranges::count(stuck, 1, [&](int group) { return guarded[group]; }) > 0) {
    std::erase_if(stuck, [&](int group) { return guarded[group] == 0; });
  }
}

std::string reason_for(const Cluster& cluster, const Referee& referee, int group) {
  if (cluster.groups[group].mobility != Mobility::free) {
    const std::string& why = cluster.groups[group].why_pinned;
    return why.empty() ? "it may only stay where it is, and has no node" : why;
  }
  std::map<std::optional<Refusal>, int> counts;
  for (int node = 0; node < std::ssize(cluster.nodes); ++node) {
    ++counts[referee.refusal(group, node)];
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [refusal, count] : counts) {
    parts.push_back(fmt::format("{} of {} nodes {}", count, cluster.nodes.size(),
                                refusal ? referee.reason(group, *refusal)
                                        : "would lose their headroom or break another pod's rule"));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace

Route route_to(const Cluster& cluster, const Assignment& target, std::optional<int> max_moves) {
  constexpr int max_rounds = 40;
  Route route;
  std::vector<Move> moves = moves_to(cluster, target);
  // A pod that stays may block others, so it starts again without the moves that it cannot make.
  for (int round = 0;; ++round) {
    const std::vector<char> undone = Router(cluster, moves, max_moves).run(route);
    std::vector<Move> left;
    for (std::size_t i = 0; i < moves.size(); ++i) {
      if (undone[i] != 0 && round == 0) {
        route.stuck.push_back(moves[i].group);
      }
      if (undone[i] == 0 && (round < max_rounds || moves[i].from == nowhere)) {
        left.push_back(moves[i]);
      }
    }
    if (std::ranges::count(undone, 1) == 0) {
      blame_budgets(cluster, route.stuck);
      return route;
    }
    moves = std::move(left);
  }
}

std::vector<Unplaced> unplaced_after(const Cluster& cluster, const std::vector<Step>& steps) {
  Referee referee(cluster);
  for (const Step& step : steps) {
    static_cast<void>(referee.take(step));
  }
  std::vector<Unplaced> unplaced;
  for (int g = 0; g < std::ssize(cluster.groups); ++g) {
    int missing = 0;
    for (int p = 0; const Pod& pod : cluster.groups[g].pods) {
      missing += referee.nodes()[g][p++] == nowhere && !pod.surplus ? 1 : 0;
    }
    if (missing > 0) {
      unplaced.push_back({cluster.groups[g].workload, missing, reason_for(cluster, referee, g)});
    }
  }
  return unplaced;
}

}  // namespace skerry::placement
