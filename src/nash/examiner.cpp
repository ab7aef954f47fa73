#include "nash/examiner.hpp"

#include "nash/tolerance.hpp"

namespace skerry::games {

Examined Examiner::search(Effort effort) {
  const std::uint64_t before = match_.spent();
  Examined examined{board_.profile(), respond(board_, effort), effort == Effort::thorough};
  examined.equilibrium = gains_are_negligible(board_, examined.responses);
  examined.evaluations = match_.spent() - before;
  if (examined.responses.exhaustive && !match_.rules.noisy) {
    examined.checked = true;
    examined.bound = examined.regret();
  }
  remember(examined);
  return examined;
}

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
  Examined examined = search(Effort::brief);
  if (examined.equilibrium && !examined.checked) {
    examined = search(Effort::thorough);
    match_.deceptive |= !examined.equilibrium;
  }
  return examined;
}

Examined Examiner::check(const Vector& profile) {
  board_.set(profile);
  return search(Effort::thorough);
}

Examined Examiner::glance(const Vector& profile) {
  board_.set(profile);
  return {profile, respond_locally(board_, hints_)};
}

}  // namespace skerry::games
