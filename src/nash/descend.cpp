#include "nash/descend.hpp"

#include <algorithm>

#include "algorithms/descent.hpp"
#include "nash/limits.hpp"
#include "nash/prices.hpp"

namespace skerry::games {
namespace {

/// `order` has the player's limits as the engine wants them, with the equalities last.
void evaluate(Seat& seat, std::span<const int> order, detail::Brood& brood) {
  for (int first = 0; first < brood.count; first += Seat::capacity) {
    const int count = std::min(Seat::capacity, brood.count - first);
    for (int k = 0; k < seat.width(); ++k) {
      std::copy_n(brood.genes[k] + first, count, seat.row(k));
    }
    std::ranges::transform(seat.raw_score(count), brood.outputs[0] + first, std::negate());
    seat.measure(count);
    for (int output = 1; const int j : order) {
      const double allowed = seat.limits()[j].equality ? 0 : seat.allowed()[j];
      std::transform(seat.amount_row(j), seat.amount_row(j) + count,
                     brood.outputs[output++] + first,
                     [&](double amount) { return amount - allowed; });
    }
  }
  brood.grade();
}

void offer(Seat& seat, const Vector& near, Reply& reply) {
  const Vector strategy = restore(near, seat.lower(), seat.upper(),
                                  [&](const Vector& at) { return seat.tangents(at); });
  if (const double payoff = seat.payoff(strategy); payoff > reply.payoff) {
    reply = {strategy, payoff};
  }
}

}  // namespace

void descend(Seat& seat, Reply& reply) {
  std::vector<Variable> variables;
  for (int k = 0; k < seat.width(); ++k) {
    const double now = reply.strategy[k];
    variables.push_back(seat.discrete(k) ? Variable::real(now, now)
                                         : Variable::real(seat.lower()[k], seat.upper()[k]));
  }
  std::vector<int> order;
  for (const bool equality : {false, true}) {
    for (int j = 0; j < std::ssize(seat.limits()); ++j) {
      if (seat.limits()[j].equality == equality) {
        order.push_back(j);
      }
    }
  }
  const auto equalities =
      static_cast<int>(std::ranges::count_if(seat.limits(), &detail::Limit::equality));
  const detail::Space space(variables);
  const OptimizeOptions options;
  const Goals goals{1, static_cast<int>(order.size()) - equalities, equalities};
  const detail::Setting setting{space, options, {}, {goals}, seat.match.rules.costly};
  detail::Descent descent(setting);
  if (!descent.applies()) {
    return;
  }
  if (reply.payoff == lost) {
    offer(seat, reply.strategy, reply);
  }

  detail::Brood brood(space, setting.rules);
  brood.fill(1, as_list(reply.strategy));
  evaluate(seat, order, brood);
  descent.start(brood.candidate(0), 0.1);
  const int max_steps = seat.match.frugal ? 20 + 8 * seat.width() : 200 + 40 * seat.width();
  for (int steps = 0; descent.running() && steps < max_steps && !seat.match.run.must_halt();
       ++steps) {
    seat.match.charge(3000);
    descent.ask(brood);
    evaluate(seat, order, brood);
    descent.tell(brood, lost);
  }
  offer(seat, as_vector(descent.point().genes), reply);
}

bool rests_on_limits(Seat& seat, const Vector& strategy) {
  const Stance stance(seat, strategy);
  const Vector sizes = strategy.abs() + 0.1 * strategy.abs().maxCoeff();
  return (stance.fit().step * sizes).abs().maxCoeff() <=
         1e-5 * (stance.slopes * sizes).abs().maxCoeff();
}

}  // namespace skerry::games
