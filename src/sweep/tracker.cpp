#include "sweep/tracker.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace skerry::sweeps {
namespace {

using Manner = CpuRoots::Manner;

constexpr int max_strides = 32;
constexpr double least_stride = 1.0 / 64;
/// In units of about 10 ns, for each of a player's variables. The full check allows more.
constexpr long long work_for_a_variable = 100'000;

}  // namespace

Tracker::Tracker(const Conditions& conditions, Ledger& ledger, const detail::Run& run,
                 double tolerance)
    : roots(conditions, run),
      conditions_(conditions),
      ledger_(ledger),
      tolerance_(tolerance),
      prover_(*conditions.family.circuit),
      record_(conditions.system.record()),
      profile_(conditions.family.blank()),
      lowers_(conditions.family.game.box().lowers),
      uppers_(conditions.family.game.box().uppers) {}

bool Tracker::place(const std::array<double, 2>& settings, double* record) {
  return conditions_.family.place(std::span(settings).first(ledger_.axes()), profile_,
                                  record + conditions_.system.unknowns);
}

bool Tracker::start(GameId game, const Lattice::Parents& parents, double* record) {
  const auto* parent = std::ranges::find_if(parents, [&](GameId id) { return ledger_.leads(id); });
  if (parent == parents.end()) {
    return false;
  }
  ledger_.read(*parent, record);
  return place(ledger_.settings(game), record);
}

bool Tracker::trace(GameId game, const Lattice::Parents& parents, std::span<double> record) {
  const auto* parent = std::ranges::find_if(parents, [&](GameId id) { return ledger_.leads(id); });
  const bool arrived = parent != parents.end() && follow(*parent, game);
  std::ranges::copy(record_, record.begin());
  return arrived;
}

void Tracker::adopt(GameId game) {
  if (conditions_.first_blend() < conditions_.system.unknowns && ledger_.leads(game) &&
      start(game, {{game}, 1}, record_.data())) {
    roots.solve(record_, Manner::patient, conditions_.first_blend());
    ledger_.write_blends(game, record_.data());
  }
}

bool Tracker::follow(GameId parent, GameId game) {
  const auto from = ledger_.settings(parent);
  const auto to = ledger_.settings(game);
  ledger_.read(parent, record_.data());
  saved_ = record_;
  double reached = 0;
  // Near a fork, one long step can land on the other branch. Large systems cannot afford as many.
  const double longest = conditions_.system.unknowns > 16 ? 0.5 : 0.125;
  double stride = longest;
  for (int turn = 0; turn < max_strides && reached < 1 && stride >= least_stride; ++turn) {
    const double share = std::min(1.0, reached + stride);
    if (!place({std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share)},
               record_.data())) {
      return false;
    }
    roots.solve(record_);
    if (conditions_.at_rest(record_.data())) {
      saved_ = record_;
      reached = share;
      stride = std::min(2 * stride, longest);
    } else {
      record_ = saved_;
      stride = (share - reached) / 4;
    }
  }
  return reached == 1;
}

Tracker::Finding Tracker::examine() {
  const Family& family = conditions_.family;
  const Game& game = family.game;
  for (int given = 0; given < family.givens(); ++given) {
    profile_[family.entry_of(given)] = record_[conditions_.system.unknowns + given];
  }
  for (std::size_t k = 0; k < lowers_.size(); ++k) {
    profile_[k] = record_[k];
    if (!game.rules().discrete(static_cast<int>(k))) {
      lowers_[k] = conditions_.edges[2 * k].in(record_.data());
      uppers_[k] = conditions_.edges[2 * k + 1].in(record_.data());
    }
  }
  prover_.set_bounds(lowers_, uppers_);
  prover_.set(profile_);
  regret_ = bound_ = 0;
  for (int turn = 0; turn < game.players(); ++turn) {
    const int player = next_player_;
    next_player_ = (player + 1) % game.players();
    const int width = game.box().width(player);
    const proof::Verdict verdict =
        prover_.bound(player, proof::Terms{tolerance_, work_for_a_variable * width});
    boxes += verdict.boxes;
    if (verdict.gain > verdict.slack) {
      std::copy_n(verdict.deviation.begin(), width, record_.begin() + game.first_variable(player));
      return Finding::refuted;
    }
    if (!verdict.closed) {
      return Finding::open;
    }
    regret_ = std::max(regret_, verdict.gain);
    bound_ = std::max(bound_, verdict.bound);
  }
  return Finding::proved;
}

bool Tracker::accept(GameId game) {
  if (!conditions_.is_lawful(record_.data())) {
    return false;
  }
  const Finding finding = examine();
  if (finding == Finding::proved) {
    ledger_.write(game, record_.data(), regret_, bound_);
    ++ledger_.done;
  } else if (finding == Finding::open) {
    doubtful_.assign(record_.begin(), record_.begin() + conditions_.system.variables);
  }
  return finding == Finding::proved;
}

/// Newton's method and the proof's deviations take turns. A deviation is placed only roughly, so it
/// is never taken as the answer.
bool Tracker::repair(GameId game) {
  const int max_turns = 6 + 2 * conditions_.family.game.players();
  for (int turn = 0, failures = 0; turn < max_turns && doubtful_.empty(); ++turn) {
    saved_ = record_;
    roots.solve(record_, Manner::patient);
    if (!conditions_.at_rest(record_.data()) || !conditions_.is_lawful(record_.data())) {
      record_ = saved_;
      if (++failures > 2 || examine() != Finding::refuted) {
        return false;
      }
    } else if (accept(game)) {
      return true;
    }
  }
  return false;
}

bool Tracker::settle(GameId game, const Lattice::Parents& parents, std::span<const double> tried) {
  doubtful_.clear();
  next_player_ = 0;
  bool skips = !tried.empty() && conditions_.at_rest(tried.data());
  if (skips) {
    std::ranges::copy(tried, record_.begin());
    if (accept(game)) {
      return true;
    }
  }
  for (const GameId parent : parents) {
    if (doubtful_.empty() && ledger_.leads(parent) && !std::exchange(skips, false) &&
        follow(parent, game) && accept(game)) {
      return true;
    }
  }
  if (!doubtful_.empty() || !start(game, parents, record_.data())) {
    return false;
  }
  // An equilibrium on a jump often stays where it is. Under shared constraints it might stay and no
  // longer be the variational one.
  roots.solve(record_, Manner::strict, conditions_.system.unknowns);
  record_.back() = 0;
  if (conditions_.family.game.rules().shared == 0 && accept(game)) {
    return true;
  }
  // That profile is only a guess, which a search could pass for being near enough.
  std::vector<double> stayed = std::exchange(doubtful_, {});
  if (repair(game)) {
    return true;
  }
  if (doubtful_.empty()) {
    doubtful_ = std::move(stayed);
  }
  return false;
}

}  // namespace skerry::sweeps
