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
constexpr long long max_wasted_work = 3'000'000;
constexpr long long mixed_work = 20'000'000;

constexpr int max_open_players = 4;

/// A player's share. It is in step with the search that a proof saves.
long long work_for(const Match& match, const proof::Circuit& circuit, int player, Effort effort) {
  const long long width = match.box.width(player);
  const long long steps = 4 + std::ssize(circuit.players[player - circuit.first].steps);
  return effort == Effort::brief
             ? std::max(100'000 * width / match.players, 150 * steps * width * width)
             : std::max(1'000'000 * std::min(width * width, 16LL) / match.players,
                        600 * steps * width * width);
}

/// Returns false if it stopped early, as too many of the circuit's players stayed open.
bool bound_part(const proof::Circuit& circuit, proof::Prover& prover, const Board& board,
                Effort effort, std::span<proof::Verdict> verdicts) {
  Match& match = board.match;
  prover.set({board.profile().data(), static_cast<std::size_t>(board.profile().size())});
  int open_left = effort == Effort::brief ? 1 : max_open_players;
  for (int player = circuit.first;
       player < circuit.end() && open_left > 0 && !match.run.must_halt(); ++player) {
    verdicts[player] = prover.bound(
        player, proof::Terms{match.options.tolerance, work_for(match, circuit, player, effort)});
    match.evaluations += verdicts[player].boxes;
    open_left -= verdicts[player].closed ? 0 : 1;
  }
  return open_left > 0;
}

/// A game too long to keep written out is compiled anew for each proof, `size` players at a time.
/// That is still far quicker than searching it.
void bound_rest(int size, const Board& board, Effort effort, std::span<proof::Verdict> verdicts) {
  constexpr double nanoseconds_each = 1e7;
  Match& match = board.match;
  match.run.parallel(
      (match.players - 1) / size, nanoseconds_each,
      [&](std::size_t begin, std::size_t end, int /*worker*/) {
        for (auto part = static_cast<int>(begin) + 1; part <= static_cast<int>(end); ++part) {
          const int last = std::min((part + 1) * size, match.players);
          for (int next = part * size; next < last && !match.run.must_halt();) {
            const auto circuit =
                proof::Circuit::compile_part(*match.objective.formulas(), match.rules, next, last);
            if (!circuit) {
              break;
            }
            proof::Prover prover(*circuit);
            next = bound_part(*circuit, prover, board, effort, verdicts) ? circuit->end() : last;
          }
        }
      });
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
      if (reply.payoff == lost || !verdict.closed) {
        reply = polish(seat, reply.strategy, landmarks);
      } else if (verdict.bound > verdict.gain + verdict.slack) {
        climb(seat, reply);  // For the last digits of its place.
      }
      responses.offer(match, player, reply.strategy, reply.payoff);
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

Proofs::Proofs(Match& match) : match_(match) {}
Proofs::~Proofs() = default;

const proof::Circuit* Proofs::first_part() {
  const formula::GameFormulas* formulas = match_.objective.formulas();
  if (!std::exchange(compiled_, true) && formulas != nullptr) {
    circuit_ = proof::Circuit::compile_part(*formulas, match_.rules, 0, match_.players);
    prover_ = circuit_ ? std::make_unique<proof::Prover>(*circuit_) : nullptr;
  }
  return circuit_.get();
}

const proof::Circuit* Proofs::circuit() {
  return first_part() != nullptr && circuit_->is_whole() ? circuit_.get() : nullptr;
}

std::optional<double> Proofs::settle(const Board& board, Effort effort, Responses& responses) {
  const bool brief = effort == Effort::brief;
  if ((brief && wasted_work_ > max_wasted_work) || !responses.gains.isFinite().all() ||
      first_part() == nullptr) {
    return std::nullopt;
  }
  match_.checkpoint();
  std::vector<proof::Verdict> verdicts(match_.players);
  if (bound_part(*circuit_, *prover_, board, effort, verdicts) && !circuit_->is_whole()) {
    bound_rest(circuit_->end(), board, effort, verdicts);
  }
  match_.checkpoint();
  for (const proof::Verdict& verdict : verdicts) {
    wasted_work_ += brief && !verdict.closed ? verdict.work : 0;
  }
  const bool borne_out = offer(board, verdicts, responses);
  const auto bound = greatest_bound(verdicts, responses);
  return bound && (borne_out || would_be_negligible(board, verdicts, responses)) ? bound
                                                                                 : std::nullopt;
}

std::optional<double> prove(Match& match, std::span<const Mixture> mixtures,
                            const Vector& allowances, Responses& responses) {
  const formula::GameFormulas* formulas = match.objective.formulas();
  const auto circuit =
      formulas == nullptr ? nullptr : proof::Circuit::compile(*formulas, match.rules);
  if (!circuit) {
    return std::nullopt;
  }
  proof::Prover prover(*circuit);
  std::vector<proof::Verdict> verdicts;
  for (int player = 0; player < match.players; ++player) {
    match.checkpoint();
    const long long work =
        std::max(mixed_work / match.players, work_for(match, *circuit, player, Effort::thorough));
    verdicts.push_back(prover.bound(
        player, mixtures, proof::Terms{match.options.tolerance, work, allowances[player] / 2}));
    match.evaluations += verdicts.back().boxes;
  }
  const Standoff standoff(match, {mixtures.begin(), mixtures.end()});
  return offer(standoff.board(), verdicts, responses) ? greatest_bound(verdicts, responses)
                                                      : std::nullopt;
}

}  // namespace skerry::games
