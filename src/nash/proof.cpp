#include "nash/proof.hpp"

#include <algorithm>
#include <cmath>

#include "nash/local.hpp"
#include "nash/standoff.hpp"
#include "nash/tolerance.hpp"
#include "proof/prover.hpp"

namespace skerry::games {
namespace {

// Work is counted in units of about 10 ns.
constexpr long long all_brief_work = 30'000'000;
constexpr long long mixed_work = 20'000'000;

/// A brief attempt that does not close is charged this many times over.
constexpr int failure_charge = 10;
constexpr int max_open_players = 4;

std::unique_ptr<const proof::Circuit> compile(const Match& match) {
  const formula::GameFormulas* formulas = match.objective.formulas();
  return formulas == nullptr ? nullptr : proof::Circuit::compile(*formulas, match.rules);
}

/// A player's share. It is in step with the search that a proof saves.
long long work_for(const Match& match, int player, Effort effort) {
  const long long width = match.box.width(player);
  const long long all =
      effort == Effort::brief ? 100'000 * width : 1'000'000 * std::min(width * width, 16LL);
  return std::max(all / match.players, (effort == Effort::brief ? 1000 : 4000) * width * width);
}

Vector deviation_of(const proof::Verdict& verdict, int width) {
  return as_vector(std::span(verdict.deviation).first(width));
}

/// Offers each deviation at its payoff in floating point. Returns whether those bear the verdicts
/// out, which they do not where a gain lies between two doubles.
bool offer(const Board& board, std::span<const proof::Verdict> verdicts, Responses& responses) {
  Match& match = board.match;
  if (std::ranges::all_of(verdicts, [](const auto& verdict) { return verdict.gain == 0; })) {
    return true;
  }
  const std::vector<double> landmarks = landmarks_of(match, board.profile());
  std::atomic<bool> borne_out = true;
  board.each_player(polish_evaluations, [&](Seat& seat) {
    const int player = seat.player();
    const proof::Verdict& verdict = verdicts[player];
    if (verdict.gain == 0) {
      return;
    }
    Reply reply{deviation_of(verdict, seat.width())};
    reply.payoff = seat.payoff(reply.strategy);
    responses.offer(match, player, reply.strategy, reply.payoff);
    if (verdict.gain > verdict.slack) {
      if (reply.payoff == lost || verdict.bound > verdict.gain + verdict.slack) {
        reply = polish(seat, reply.strategy, landmarks);
        responses.offer(match, player, reply.strategy, reply.payoff);
      }
      if (responses.gains[player] < 0.999 * verdict.gain - verdict.slack) {
        borne_out = false;
      }
    }
  });
  return borne_out;
}

/// Whether the gains would count for nothing even if floating point did show them.
bool would_be_negligible(const Board& board, std::span<const proof::Verdict> verdicts,
                         Responses responses) {
  for (int player = 0; const proof::Verdict& verdict : verdicts) {
    if (verdict.gain > verdict.slack) {
      responses.offer(board.match, player, deviation_of(verdict, board.match.box.width(player)),
                      responses.payoffs[player] + verdict.bound);
    }
    ++player;
  }
  return gains_are_negligible(board, responses);
}

std::optional<double> greatest_bound(std::span<const proof::Verdict> verdicts,
                                     const Responses& responses) {
  if (!std::ranges::all_of(verdicts, &proof::Verdict::closed)) {
    return std::nullopt;
  }
  // Rounding may show a gain that real arithmetic has not.
  return std::max(std::ranges::max(verdicts, {}, &proof::Verdict::bound).bound,
                  responses.gains.maxCoeff());
}

}  // namespace

Proofs::Proofs(Match& match) : match_(match), brief_work_left_(all_brief_work) {}
Proofs::~Proofs() = default;

const proof::Circuit* Proofs::circuit() {
  if (!std::exchange(compiled_, true)) {
    circuit_ = compile(match_);
    prover_ = circuit_ ? std::make_unique<proof::Prover>(*circuit_) : nullptr;
  }
  return circuit_.get();
}

std::optional<double> Proofs::settle(const Board& board, Effort effort, Responses& responses) {
  const bool brief = effort == Effort::brief;
  if ((brief && brief_work_left_ <= 0) || !responses.gains.isFinite().all() ||
      circuit() == nullptr) {
    return std::nullopt;
  }
  prover_->set({board.profile().data(), static_cast<std::size_t>(board.profile().size())});
  std::vector<proof::Verdict> verdicts(match_.players);
  const int max_open = brief ? 1 : max_open_players;
  long long unchecked = 0;
  for (int player = 0, open = 0; player < match_.players && open < max_open; ++player) {
    if (unchecked <= 0) {
      match_.checkpoint();
      unchecked = 10'000;
    }
    const proof::Verdict& verdict = verdicts[player] = prover_->bound(
        player, proof::Terms{match_.options.tolerance, work_for(match_, player, effort)});
    match_.evaluations += verdict.boxes;
    unchecked -= verdict.work;
    open += verdict.closed ? 0 : 1;
    if (brief) {
      brief_work_left_ -= verdict.work * (verdict.closed ? 1 : failure_charge);
    }
  }
  const bool borne_out = offer(board, verdicts, responses);
  const auto bound = greatest_bound(verdicts, responses);
  return bound && (borne_out || would_be_negligible(board, verdicts, responses)) ? bound
                                                                                 : std::nullopt;
}

std::optional<double> prove(Match& match, std::span<const Mixture> mixtures,
                            const Vector& allowances, Responses& responses) {
  const auto circuit = compile(match);
  if (!circuit) {
    return std::nullopt;
  }
  proof::Prover prover(*circuit);
  std::vector<proof::Verdict> verdicts;
  for (int player = 0; player < match.players; ++player) {
    match.checkpoint();
    const long long work =
        std::max(mixed_work / match.players, work_for(match, player, Effort::thorough));
    verdicts.push_back(prover.bound(
        player, mixtures, proof::Terms{match.options.tolerance, work, allowances[player] / 2}));
    match.evaluations += verdicts.back().boxes;
  }
  const Standoff standoff(match, {mixtures.begin(), mixtures.end()});
  return offer(standoff.board(), verdicts, responses) ? greatest_bound(verdicts, responses)
                                                      : std::nullopt;
}

}  // namespace skerry::games
