#include "proof/prover.hpp"

#include <algorithm>

#include "proof/cutter.hpp"

namespace skerry::proof {
namespace {

/// Not where rounding leaves it in doubt on which side of a jump the profile is.
bool is_known(const Enclosure& at, int step) {
  return at.traits(step).shape != Shape::broken && at[step].reals.bounded();
}

}  // namespace

Prover::Prover(const Circuit& circuit) : circuit_(circuit) {
  set_bounds(circuit.box.lowers, circuit.box.uppers);
  whole_.attach(circuit.whole.steps, circuit.constants, 0);
}

void Prover::set_bounds(std::span<const double> lowers, std::span<const double> uppers) {
  bounds_.resize(lowers.size());
  std::ranges::transform(lowers, uppers, bounds_.begin(),
                         [](double lower, double upper) { return Interval{lower, upper}; });
}

std::optional<double> Prover::prove(std::span<const double> profile, const Terms& terms) {
  set(profile);
  double regret = 0;
  for (int player = circuit_.first; player < circuit_.end(); ++player) {
    const Verdict verdict = bound(player, terms);
    if (!verdict.proves()) {
      return std::nullopt;
    }
    regret = std::max(regret, verdict.bound);
  }
  return regret;
}

void Prover::set(std::span<const double> profile) {
  profile_.resize(profile.size());
  std::ranges::transform(profile, profile_.begin(), [](double x) { return point(x); });
  whole_.over(profile_, Enclosure::values);
}

Question Prover::question_for(int player) {
  const int first = circuit_.box.offsets[player];
  const int width = circuit_.box.width(player);
  Question question;
  question.box = std::span(bounds_).subspan(first, width);
  question.domains = std::span(circuit_.domains).subspan(first, width);
  return question;
}

void Prover::forgive(const Aim& aim, const Enclosure& at) {
  slacks_.resize(aim.restrictions.size());
  for (std::size_t r = 0; r < slacks_.size(); ++r) {
    if (const Restriction& limit = aim.restrictions[r];
        limit.shared && is_known(at, limit.amount)) {
      const Interval amount = at[limit.amount].reals;
      slacks_[r] = std::max(slacks_[r], limit.equality ? amount.magnitude() : amount.hi);
    }
  }
}

Verdict Prover::bound(int player, const Terms& terms) {
  const Aim& aim = circuit_.whole.aims[player - circuit_.first];
  if (!is_known(whole_, aim.payoff)) {
    return {};
  }
  slacks_.clear();
  forgive(aim, whole_);
  Question question = question_for(player);
  question.tape = &circuit_.players[player - circuit_.first];
  question.givens = whole_.all();
  question.slacks = slacks_;
  question.payoff = whole_[aim.payoff].reals;
  for (std::size_t k = 0; k < question.box.size(); ++k) {
    question.start[k] = profile_[circuit_.box.offsets[player] + k].lo;
  }
  return search_.answer(question, terms);
}

Verdict Prover::bound(int player, std::span<const Mixture> mixtures, const Terms& terms) {
  const auto expectation = expect(circuit_, player, mixtures);
  if (!expectation) {
    return {};
  }
  Question question = question_for(player);
  const Aim& aim = expectation->tape.aims.front();
  Enclosure at;
  at.attach(expectation->tape.steps, expectation->constants, 0);
  slacks_.clear();
  Interval total;
  for (const Atom& atom : mixtures[player]) {
    if (atom.probability > 0) {
      std::ranges::copy(atom.strategy, question.start.begin());
      at.over(sides_at(question.start), Enclosure::values);
      if (!is_known(at, aim.payoff)) {
        return {};
      }
      forgive(aim, at);
      question.payoff = question.payoff + atom.probability * at[aim.payoff].reals;
      total = atom.probability + total;
    }
  }
  if (!(total.lo > 0)) {
    return {};
  }
  const Tape tape = Cutter(expectation->tape.steps).cut(aim, 0, circuit_.box.width(player));
  question.tape = &tape;
  question.givens = at.all();
  question.slacks = slacks_;
  question.payoff = question.payoff / total;
  question.pure = false;
  return search_.answer(question, terms);
}

}  // namespace skerry::proof
