#include "sweep/block_proof.hpp"

#include <algorithm>
#include <cmath>

namespace skerry::sweeps {
namespace {

using proof::epsilon;
using proof::unbounded;

/// Fewer games are sooner proved one by one.
constexpr std::size_t least_block = 3;

/// The most of `slope*d - bend*d^2/2`, for `d` from 0 to `room`.
double rise(double slope, double bend, double room) {
  if (slope <= 0 || room == 0) {
    return 0;
  }
  return slope * (bend > 0 ? std::min(room, slope / (2 * bend)) : room) + proof::minute;
}

/// Parts the games across their longer side, and returns how many come first.
std::size_t halve(std::span<BlockProof::Root> roots) {
  Lattice::Place least = roots.front().place;
  Lattice::Place most = least;
  for (const auto& root : roots) {
    for (int axis = 0; axis < 2; ++axis) {
      least[axis] = std::min(least[axis], root.place[axis]);
      most[axis] = std::max(most[axis], root.place[axis]);
    }
  }
  const int axis = most[0] - least[0] > most[1] - least[1] ? 0 : 1;
  const int middle = (least[axis] + most[axis]) / 2;
  const auto is_first = [&](const auto& root) { return root.place[axis] <= middle; };
  return roots.size() - std::ranges::partition(roots, is_first).size();
}

}  // namespace

BlockProof::BlockProof(const Conditions& conditions, Ledger& ledger, double tolerance)
    : conditions_(conditions),
      ledger_(ledger),
      digits_(std::clamp(tolerance / 10, 16 * epsilon, 1e-12)),
      hills_(conditions),
      rounding_(conditions),
      inputs_(conditions.system.inputs) {
  for (const double entry : conditions.family.blank()) {
    profile_.push_back(proof::point(entry));
  }
}

void BlockProof::divide(std::span<Root> roots, std::size_t most,
                        std::vector<std::span<Root>>& blocks) {
  if (roots.size() <= most) {
    blocks.push_back(roots);
    return;
  }
  const std::size_t half = halve(roots);
  divide(roots.first(half), most, blocks);
  divide(roots.subspan(half), most, blocks);
}

void BlockProof::enclose(std::span<const Root> roots) {
  std::ranges::fill(inputs_, proof::nothing());
  for (const Root& root : roots) {
    for (std::size_t k = 0; k < inputs_.size(); ++k) {
      inputs_[k] = hull(inputs_[k], proof::point(root.record[k]));
    }
  }
  std::copy_n(inputs_.begin(), conditions_.system.variables, profile_.begin());
  for (int given = 0; given < conditions_.family.givens(); ++given) {
    profile_[conditions_.family.entry_of(given)] = inputs_[conditions_.system.unknowns + given];
  }
}

/// A lawful deviation gains no more than it does net of prices, and the worth of what the
/// constraints leave unused. That must come to no more than rounding: of the payoff, of what is at
/// stake, or of the variables in the constraints.
double BlockProof::bound(const double* record, std::span<const double> bends,
                         std::span<const double> errors) const {
  const Family& family = conditions_.family;
  const std::vector<int>& offsets = family.game.box().offsets;
  double most = 0;
  for (int player = 0; const proof::Aim& aim : family.circuit->whole.aims) {
    double gain = 0;
    double stake = unbounded;
    for (int k = offsets[player]; k < offsets[player + 1]; ++k) {
      const kernel::Edge* edges = &conditions_.edges[2 * static_cast<std::size_t>(k)];
      const double below = record[k] - edges[0].in(record);
      const double above = edges[1].in(record)-record[k];
      const double slope = record[conditions_.slopes + k];
      gain += rise(errors[k] + slope, bends[k], above) + rise(errors[k] - slope, bends[k], below);
      const double size = 0.1 * (record[k] == 0 ? 1e-3 * (below + above)
                                                : std::min(std::abs(record[k]), below + above));
      stake = bends[k] > 0 ? std::min(stake, bends[k] * size * size) : stake;
    }
    double allowed = epsilon * (16 * std::abs(record[conditions_.payoffs + player]) +
                                (stake < unbounded ? stake : 0));
    for (int r = 0; r < std::ssize(aim.restrictions); ++r) {
      const int price = family.price_of(player, r);
      const int amount = conditions_.amounts[player] + r;
      const double worth = std::abs(record[conditions_.system.variables + price]);
      gain += worth * (std::abs(record[amount]) + errors[amount - conditions_.slopes]);
      allowed += worth * digits_ * record[conditions_.reaches + price];
    }
    if (!(gain <= allowed)) {
      return unbounded;
    }
    most = std::max(most, gain);
    ++player;
  }
  return most * (1 + 0x1p-40);
}

void BlockProof::prove(std::span<Root> roots) {
  prove(roots, 0, std::vector<double>(conditions_.system.variables));
}

void BlockProof::prove(std::span<Root> roots, int player, std::vector<double> bends) {
  if (roots.size() < least_block) {
    return;
  }
  enclose(roots);
  const int players = conditions_.family.game.players();
  if (player < players) {
    hills_.set(inputs_, profile_);
  }
  const int cells = 32 + 2 * static_cast<int>(std::min<std::size_t>(roots.size(), 256));
  while (player < players && hills_.prove(player, cells, bends)) {
    ++player;
  }
  if (player == players) {
    const std::span<const double> errors = rounding_.errors(inputs_, profile_);
    std::size_t left = 0;
    for (const Root root : roots) {
      if (const double regret = bound(root.record, bends, errors); regret < unbounded) {
        ledger_.write(root.game, root.record, 0, regret);
      } else {
        roots[left++] = root;
      }
    }
    ledger_.done += roots.size() - left;
    roots = roots.first(left);
  }
  if (roots.size() >= least_block) {
    const std::size_t half = halve(roots);
    prove(roots.first(half), player, bends);
    prove(roots.subspan(half), player, std::move(bends));
  }
}

}  // namespace skerry::sweeps
