#include "place/mover.hpp"

#include <algorithm>
#include <array>

namespace skerry::placement {
namespace {

// Of 1,024 trials.
constexpr int exchanges = 4;
constexpr int cliques = 48;

/// Choosing the cheapest of several pods to push out measured worse: busy nodes jam too early.
constexpr int pushes = 6;

}  // namespace

Mover::Mover(Layout& layout, Habits habits)
    : layout_(layout), board_(layout.board), habits_(habits), natives_(board_.nodes) {
  for (int pod = 0; habits.compact && pod < board_.pods(); ++pod) {
    if (board_.home[pod] != nowhere) {
      natives_[board_.home[pod]].push_back(pod);
    }
  }
}

int Mover::peer_of(int pod, Random& random) const {
  const std::vector<Board::Peer>& peers = board_.peers[board_.workload[pod]];
  const Board::Peer& one = peers[below(peers.size(), random)];
  const Board::Peer& other = peers[below(peers.size(), random)];
  return (one.weight > other.weight ? one : other).workload;
}

int Mover::node_of_a_peer(int pod, Random& random) const {
  return layout_.node_of_any(one_of(board_.groups_of[peer_of(pod, random)], random), random);
}

int Mover::target_for(int pod, bool talks, Random& random) const {
  const int way = below(16, random);
  const std::vector<int>& companions = board_.companions[board_.group[pod]];
  if (way < (talks ? 1 : 8) && board_.home[pod] != layout_.seats()[pod]) {
    return board_.home[pod];
  }
  if (talks && way < 14) {
    return node_of_a_peer(pod, random);
  }
  if (way == 15 && !companions.empty()) {
    return layout_.node_of_any(one_of(companions, random), random);
  }
  return one_of(layout_.open.all(), random);
}

bool Mover::propose(int pod, bool talks, double hope, Random& random) {
  const int from = layout_.seats()[pod];
  const int to = target_for(pod, talks, random);
  if (to == nowhere || to == from || !layout_.may_go(pod, to)) {
    return false;
  }
  if (habits_.compact && !layout_.in_use(to)) {
    // That is dear, so it is tried about once for all of them.
    if (below(2 * layout_.pods_on(from).size(), random) != 0) {
      return false;
    }
    return talks || below(4, random) == 0 ? exchange(from, to, random) : reopen(to, from, random);
  }
  const int way = talks ? below(1024, random) : 1024;
  if (way < exchanges) {
    return exchange(from, one_of(layout_.open.all(), random), random);
  }
  if (way < exchanges + cliques) {
    return send_clique(pod, to, hope, random);
  }
  if (layout_.traffic_cost_of(pod, to) > hope) {
    return false;
  }
  layout_.shift(pod, to);
  if (habits_.swaps && below(2, random) == 0) {
    push_out(to, from, random);
  }
  return make_room(to, from, pushes, random);
}

/// Traffic stays on a node by shares of replicas. So a pod takes along an equal share of each
/// workload that it talks to, as far as those are on its node, and then perhaps of theirs.
bool Mover::send_clique(int pod, int to, double hope, Random& random) {
  const int from = layout_.seats()[pod];
  const double before = layout_.cost();
  const double share = 1.0 / board_.replicas[board_.workload[pod]];
  const std::size_t most = std::size_t{2} << below(4, random);
  party_ = {pod};  // A pod of each workload that goes.
  layout_.shift(pod, to);
  for (std::size_t next = 0; next < party_.size() && party_.size() < most; ++next) {
    for (int tries = 0; tries < 6 && party_.size() < most && !layout_.pods_on(from).empty();
         ++tries) {
      const int peer = peer_of(party_[next], random);
      if (std::ranges::count(party_, peer, [&](int p) { return board_.workload[p]; }) > 0) {
        continue;
      }
      auto wanted = static_cast<int>(share * board_.replicas[peer] + random() * 0x1p-32);
      int last = nowhere;
      for (std::size_t i = layout_.pods_on(from).size(); i-- > 0 && wanted > 0;) {
        const int other = layout_.pods_on(from)[i];
        if (board_.workload[other] == peer && layout_.may_go(other, to)) {
          layout_.shift(last = other, to);
          --wanted;
        }
      }
      if (last != nowhere) {
        party_.push_back(last);
      }
    }
  }
  // Those who lose least for their size make room.
  while (layout_.overfull().contains(to) && layout_.cost() - before <= hope) {
    int victim = nowhere;
    double least = 0;
    for (int tries = 0; tries < 3; ++tries) {
      const int other = one_of(layout_.pods_on(to), random);
      const double cost =
          layout_.traffic_cost_of(other, from) / (board_.bulk_of(board_.group[other]) + 1e-9);
      if ((victim == nowhere || cost < least) && layout_.fits(other, from) &&
          layout_.may_go(other, from)) {
        victim = other;
        least = cost;
      }
    }
    if (victim == nowhere) {
      return false;
    }
    layout_.shift(victim, from);
  }
  return true;
}

/// Two nodes trade all their pods, so that those who talk much can get to a larger one.
bool Mover::exchange(int one, int other, Random& random) {
  party_ = layout_.pods_on(one);
  party_.insert(party_.end(), layout_.pods_on(other).begin(), layout_.pods_on(other).end());
  const auto across = [&](int pod) { return layout_.seats()[pod] == one ? other : one; };
  if (one == other ||
      !std::ranges::all_of(party_, [&](int pod) { return layout_.may_go(pod, across(pod)); })) {
    return false;
  }
  for (const int pod : party_) {
    layout_.shift(pod, across(pod));
  }
  const auto tries = static_cast<int>(party_.size());
  return make_room(other, one, tries, random) && make_room(one, other, tries, random);
}

/// An unused node gets its own pods back, and those of another fill the holes that they leave.
bool Mover::reopen(int node, int closed, Random& random) {
  constexpr int other_nodes = 16;
  holes_ = {node};
  for (const int pod : natives_[node]) {
    if (const int seat = layout_.seats()[pod]; seat != nowhere && layout_.may_go(pod, node)) {
      layout_.shift(pod, node);
      holes_.push_back(seat);
    }
  }
  for (int i = 0; i < other_nodes; ++i) {
    holes_.push_back(one_of(layout_.open.all(), random));
  }
  std::erase_if(holes_, [&](int hole) { return hole == closed || !layout_.in_use(hole); });
  party_ = layout_.pods_on(closed);
  std::ranges::sort(party_, {},
                    [&](int p) { return std::pair(-board_.bulk_of(board_.group[p]), p); });
  return std::ranges::all_of(party_, [&](int pod) {
    if (std::ranges::any_of(holes_, [&](int hole) { return settle(pod, hole); })) {
      return true;
    }
    const int hole = holes_.empty() ? node : one_of(holes_, random);
    if (!layout_.may_go(pod, hole)) {
      return false;
    }
    layout_.shift(pod, hole);
    return make_room(hole, nowhere, pushes, random);
  });
}

/// Returns whether the pod went there, as it fits and breaks no further rule.
bool Mover::settle(int pod, int node) {
  if (!layout_.fits(pod, node) || !layout_.may_go(pod, node)) {
    return false;
  }
  const int from = layout_.seats()[pod];
  const double before = layout_.breaches.penalty();
  layout_.shift(pod, node);
  if (layout_.breaches.penalty() > before) {
    layout_.shift(pod, from);
    return false;
  }
  return true;
}

void Mover::push_out(int node, int vacated, Random& random) {
  const int pod = one_of(layout_.pods_on(node), random);
  const std::vector<int>& open = layout_.open.all();
  const bool follows = !board_.peers[board_.workload[pod]].empty() && below(2, random) == 0;
  const std::array near{follows ? node_of_a_peer(pod, random) : board_.home[pod], vacated};
  for (int tries = 0; tries < 4; ++tries) {
    const int refuge = tries < 2 ? near[tries] : one_of(open, random);
    const bool opens = refuge != nowhere && refuge != vacated && !layout_.in_use(refuge);
    if (refuge != nowhere && refuge != node && !(opens && habits_.compact) &&
        layout_.fits(pod, refuge) && layout_.may_go(pod, refuge)) {
      layout_.shift(pod, refuge);
      return;
    }
  }
}

bool Mover::make_room(int node, int vacated, int tries, Random& random) {
  for (; layout_.overfull().contains(node) && tries > 0; --tries) {
    push_out(node, vacated, random);
  }
  return !layout_.overfull().contains(node);
}

}  // namespace skerry::placement
