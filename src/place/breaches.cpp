#include "place/breaches.hpp"

#include <algorithm>
#include <climits>
#include <utility>

namespace skerry::placement {

Breaches::Breaches(const Board& board) : board_(&board), broken_(board.cluster.rules.size()) {
  std::size_t cells = 0;
  for (const Rule& rule : board.cluster.rules) {
    const Topology& topology = board.cluster.topologies[rule.topology];
    states_.push_back({&rule, &topology, cells, 0, topology.count});
    cells += topology.count;
  }
  cells_ = Cells<Cell>(cells);
  std::vector<std::pair<int, int>> pods = board.fixed;
  for (int p = 0; p < board.pods(); ++p) {
    if (board.home[p] != nowhere) {
      pods.emplace_back(board.group[p], board.home[p]);
    }
  }
  for (const auto& [group, node] : pods) {
    count(group, node, 1, false);
  }
  for (const auto& [group, node] : pods) {
    for (const Board::Link& link : board.links[group]) {
      State& state = states_[link.rule];
      if (const int domain = state.topology->domains[node]; domain != nowhere) {
        Cell cell = cells_[state.first + domain];
        cell.excused = static_cast<int>(std::min<long>(state.strictly(cell), INT_MAX));
        cells_.set(state.first + domain, cell);
      }
      state.sum = 0;
      broken_.set(link.rule, false);
    }
  }
  penalty_ = 0;
}

long Breaches::State::strictly(const Cell& cell) const {
  switch (rule->kind) {
    case Rule::Kind::apart:
      return long{cell.owners} * cell.members - cell.both;
    case Rule::Kind::together:
      return cell.members == 0 ? cell.owners : 0;
    default:
      return cell.owners == 0 ? 0 : std::max(0L, long{cell.members} - fewest - rule->skew);
  }
}

long Breaches::State::of(const Cell& cell) const {
  return std::max(0L, strictly(cell) - (cell.newcomers > 0 ? 0 : cell.excused));
}

void Breaches::count(int group, int node, int change, bool newcomer) {
  for (const auto [rule, owner, member] : board_->links[group]) {
    State& state = states_[rule];
    const int domain = state.topology->domains[node];
    if (domain == nowhere) {
      continue;
    }
    const Cell before = cells_[state.first + domain];
    Cell after = before;
    after.owners += owner ? change : 0;
    after.members += member ? change : 0;
    after.both += owner && member ? change : 0;
    after.newcomers += newcomer ? change : 0;
    cells_.set(state.first + domain, after);

    const long was = state.total();
    update(state, before, after);
    if (const long is = state.total(); is != was) {
      penalty_ += state.weight * static_cast<double>(is - was);
      broken_.set(rule, is > 0);
      penalty_ = broken().empty() ? 0 : penalty_;  // Rounding does not build up.
    }
  }
}

void Breaches::update(State& state, const Cell& before, const Cell& after) {
  const auto change_in = [&](auto holds) {
    return (holds(after) ? 1 : 0) - (holds(before) ? 1 : 0);
  };
  state.sum += state.of(after) - state.of(before);
  if (state.rule->kind == Rule::Kind::together) {
    state.occupied += change_in([](const Cell& cell) { return cell.members > 0; });
    state.colonies += change_in([](const Cell& cell) { return cell.colony(); });
  } else if (state.rule->kind == Rule::Kind::spread && !state.rule->from_zero) {
    state.at_fewest += change_in([&](const Cell& cell) { return cell.members == state.fewest; });
    if (state.at_fewest == 0 || after.members < state.fewest) {
      recount(state);
    }
  }
}

void Breaches::recount(State& state) {
  const std::size_t end = state.first + state.topology->count;
  state.fewest = INT_MAX;
  for (std::size_t i = state.first; i < end; ++i) {
    state.fewest = std::min(state.fewest, cells_[i].members);
  }
  state.at_fewest = 0;
  state.sum = 0;
  for (std::size_t i = state.first; i < end; ++i) {
    const Cell cell = cells_[i];
    state.at_fewest += cell.members == state.fewest ? 1 : 0;
    state.sum += state.of(cell);
  }
}

bool Breaches::involves(int rule, int node) const {
  const State& state = states_[rule];
  const int domain = node == nowhere ? nowhere : state.topology->domains[node];
  return domain != nowhere && (state.colonies > 0 || state.of(cells_[state.first + domain]) > 0);
}

void Breaches::weigh(int rule, double weight) {
  State& state = states_[rule];
  penalty_ += (weight - std::exchange(state.weight, weight)) * static_cast<double>(state.total());
}

}  // namespace skerry::placement
