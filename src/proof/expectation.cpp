#include "proof/expectation.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "proof/builder.hpp"

namespace skerry::proof {
namespace {

constexpr double max_steps = 1e6;

/// The steps that an aim needs, in order.
std::vector<int> steps_of(const Tape& whole, Aim aim) {
  std::vector<bool> needed(whole.steps.size());
  aim.each_step([&](int step) { needed[step] = true; });
  std::vector<int> found;
  for (int i = static_cast<int>(needed.size()) - 1; i >= 0; --i) {
    if (needed[i]) {
      Step(whole.steps[i]).each_operand([&](int operand) { needed[operand] = true; });
      found.push_back(i);
    }
  }
  std::ranges::reverse(found);
  return found;
}

/// In pairs, so that rounding grows slowly.
Wire total(Builder& builder, std::span<const Wire> terms) {
  if (terms.size() < 2) {
    return terms.empty() ? Wire{} : terms.front();
  }
  const Wire first = total(builder, terms.first(terms.size() / 2));
  return builder.apply(kernel::Op::add, first, total(builder, terms.subspan(terms.size() / 2)));
}

class Outcomes {
 public:
  Outcomes(const Circuit& circuit, int player, std::span<const Mixture> mixtures)
      : circuit_(circuit),
        player_(player),
        mixtures_(mixtures),
        needed_(steps_of(circuit.whole, circuit.whole.aims[player])),
        places_(circuit.whole.steps.size()),
        profile_(circuit.box.size()) {
    const std::vector<int>& offsets = circuit.box.offsets;
    std::set<int> rivals;
    for (const int i : needed_) {
      if (const Step& step = circuit.whole.steps[i]; step.gate == Gate::variable) {
        rivals.insert(
            static_cast<int>(std::ranges::upper_bound(offsets, step.a) - offsets.begin()) - 1);
      }
    }
    rivals.erase(player);
    for (const int rival : rivals) {
      if (mixtures[rival].size() == 1) {
        play(rival, mixtures[rival].front());
      } else {
        mixers_.push_back(rival);
      }
    }
  }

  std::optional<Expectation> expectation() {
    auto steps = static_cast<double>(needed_.size());
    for (const int rival : mixers_) {
      steps *= static_cast<double>(mixtures_[rival].size());
    }
    if (steps > max_steps) {
      return std::nullopt;
    }
    aim_.payoff = builder_.step_of(over(mixers_));
    return Expectation{{std::move(builder_.steps), {aim_}}, std::move(builder_.constants)};
  }

 private:
  void play(int rival, const Atom& atom) {
    std::ranges::copy(atom.strategy, profile_.begin() + circuit_.box.offsets[rival]);
  }

  /// As a step, as the builder would round any arithmetic on it.
  Wire exactly(double number) { return {builder_.step_of({.number = number})}; }

  Wire over(std::span<const int> mixers) {
    if (mixers.empty()) {
      return outcome();
    }
    std::vector<Wire> terms;
    for (const Atom& atom : mixtures_[mixers.front()]) {
      if (atom.probability > 0) {
        play(mixers.front(), atom);
        const Wire payoff = over(mixers.subspan(1));
        terms.push_back(builder_.apply(kernel::Op::multiply, exactly(atom.probability), payoff));
      }
    }
    return total(builder_, terms);
  }

  Wire copy(Step step) {
    if (step.gate == Gate::given) {
      const Range& constant = circuit_.constants[step.a];
      if (constant.odd == 0 || constant.may_be(Range::nan)) {
        return exactly(constant.odd == 0 ? constant.reals.lo
                                         : std::numeric_limits<double>::quiet_NaN());
      }
      return exactly(constant.may_be(Range::plus_infinity) ? unbounded : -unbounded);
    }
    if (step.gate == Gate::variable) {
      const int k = step.a - circuit_.box.offsets[player_];
      return k >= 0 && k < circuit_.box.width(player_) ? builder_.variable(k)
                                                       : exactly(profile_[step.a]);
    }
    step.each_operand([&](int& operand) { operand = places_[operand]; });
    return builder_.add(step);
  }

  Wire outcome() {
    for (const int i : needed_) {
      places_[i] = copy(circuit_.whole.steps[i]).step;
    }
    Aim aim = circuit_.whole.aims[player_];
    aim.each_step([&](int& step) { step = places_[step]; });
    for (const Restriction& restriction : aim.restrictions) {
      if (restricted_.emplace(restriction.amount, restriction.equality).second) {
        aim_.restrictions.push_back(restriction);
      }
    }
    return {aim.payoff};
  }

  const Circuit& circuit_;
  int player_;
  std::span<const Mixture> mixtures_;
  std::vector<int> needed_;
  std::vector<int> places_;
  std::vector<double> profile_;
  std::vector<int> mixers_;
  Builder builder_;
  Aim aim_;
  std::set<std::pair<int, bool>> restricted_;
};

}  // namespace

std::optional<Expectation> expect(const Circuit& circuit, int player,
                                  std::span<const Mixture> mixtures) {
  return Outcomes(circuit, player, mixtures).expectation();
}

}  // namespace skerry::proof
