#include "nash/examiner.hpp"

#include <algorithm>
#include <utility>

#include "nash/tolerance.hpp"

namespace skerry::games {
namespace {

/// Whether the user has asked for a search of some shape, which a bound then does not replace.
bool wants_search(const NashOptions& options) {
  return options.islands || options.population || options.migration || options.stop.generations ||
         options.device == Device::cuda || options.precision != Precision::f64;
}

}  // namespace

/// A bound that closes is both surer and quicker than a search, so it has the first turn.
Examined Examiner::look(const Board& board, Effort effort) {
  Examined examined{board.profile(), Responses(board)};
  examined.bound = proofs_.settle(board, effort, examined.responses);
  if (!examined.bound ||
      (effort == Effort::brief && wants_search(match_.options) && examined.regret() > 0)) {
    const Responses met = std::exchange(examined.responses, games::respond(board, effort));
    for (int player = 0; player < match_.players; ++player) {
      examined.responses.offer(match_, player, match_.part(met.moves, player), met.best[player]);
    }
  }
  if (examined.bound || (examined.responses.exhaustive && !match_.rules.noisy)) {
    examined.bound = std::max(examined.bound.value_or(0), examined.regret());
  }
  examined.checked = effort == Effort::thorough || examined.bound.has_value();
  return examined;
}

Examined Examiner::judge(Effort effort) {
  const std::uint64_t before = match_.spent();
  Examined examined = look(board_, effort);
  examined.equilibrium = gains_are_negligible(board_, examined.responses);
  examined.evaluations = match_.spent() - before;
  remember(examined);
  return examined;
}

Responses Examiner::respond(const Board& board) { return look(board, Effort::brief).responses; }

void Examiner::remember(const Examined& examined) {
  constexpr std::size_t max_hints = 15;
  if (hints_.size() == max_hints) {
    hints_.erase(hints_.begin());
  }
  hints_.push_back(examined.responses.moves);

  // A second look at the best profile may find more regret than the first did.
  const bool again = best_ && examined.checked && (best_->profile == examined.profile).all();
  if (!best_ || again || examined.regret() < best_->regret()) {
    best_ = examined;
    best_->equilibrium = examined.equilibrium && examined.checked;
  }
  match_.latest_regret = examined.regret();
  match_.report("searching");
}

Examined Examiner::examine(const Vector& profile) {
  board_.set(profile);
  Examined examined = judge(Effort::brief);
  if (examined.equilibrium && !examined.checked) {
    examined = judge(Effort::thorough);
    match_.deceptive |= !examined.equilibrium;
  }
  return examined;
}

Examined Examiner::check(const Vector& profile) {
  board_.set(profile);
  return judge(Effort::thorough);
}

Examined Examiner::glance(const Vector& profile) {
  board_.set(profile);
  return {profile, respond_locally(board_, hints_)};
}

}  // namespace skerry::games
