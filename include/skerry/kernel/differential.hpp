// Differential evolution, DE/rand/1/bin, from Storn and Price (1997). A trial is one individual
// plus a weighted difference of two others, crossed gene by gene with the individual that it may
// replace. Differences shrink and turn with the population, so steps need no tuning.
#pragma once

#include "colony.hpp"

namespace skerry::kernel {

template <class Team>
SKERRY_INLINE typename Team::Real draw_within(Bounds bounds, typename Team::Word bits) {
  return Team::real(bounds.lower) + fraction<Team>(bits) * Team::real(bounds.upper - bounds.lower);
}

template <class Colony, class Box>
SKERRY_INLINE void ask_differential(Colony& colony, const Box& box, u64 generation) {
  using Team = typename Colony::Team;
  using Word = typename Team::Word;
  const int population = colony.plan.population;
  const Differential& settings = colony.plan.differential;
  const u32 least_rate = odds16(settings.crossover.lower);
  const int rates = static_cast<int>(odds16(settings.crossover.upper) - least_rate) + 1;

  Team::sync();
  Team::each(population, [&](int i) {
    auto random = colony.stream(Purpose::breed, generation, i);
    const auto first = pick<Team>(random.next(), population - 1);
    const auto second = pick<Team>(random.next(), population - 2);
    const auto third = pick<Team>(random.next(), population - 3);
    const auto forced = pick<Team>(random.next(), colony.width);

    // Three distinct others: each draw steps over those before it, and all count on from i.
    const Word one = Team::word(1);
    const auto skip = [&](Word draw, Word taken) { return draw >= taken ? draw + one : draw; };
    const auto onward = [&](Word steps) {
      const Word seat = Team::iota(i) + one + steps;
      return seat >= Team::word(population) ? seat - Team::word(population) : seat;
    };
    const Word p = first.index;
    const Word q = skip(second.index, p);
    const Word base = onward(p);
    const Word plus = onward(q);
    const Word minus = onward(skip(skip(third.index, lesser(p, q)), greater(p, q)));

    const auto weight = draw_within<Team>(settings.weight, first.rest);
    // Eight bits decide each gene, so one Philox block serves sixteen.
    const Word rate = (Team::word(least_rate + 128) + pick<Team>(second.rest, rates).index) >> 8;
    Word dice{};
    colony.brood.each_gene(colony.width, [&](int k) {
      dice = k % 4 == 0 && colony.width > 1 ? random.next() : dice >> 8;
      const auto* row = colony.row(k);
      const auto own = Team::load(row + i);
      const auto lower = box.template lower<Team>(colony.first + k);
      const auto upper = box.template upper<Team>(colony.first + k);
      auto trial =
          Team::gather(row, base) + weight * (Team::gather(row, plus) - Team::gather(row, minus));
      // Going halfway to a bound, not onto it, keeps the population from piling up there.
      const auto inside = clamp(trial, lower, upper);
      trial = inside == trial ? trial : own + (inside - own) * Team::real(0.5);
      const auto takes = (dice & Team::word(0xff)) < rate || forced.index == Team::word(k);
      Team::store(colony.brood.gene(k, i), takes ? trial : own);
    });
  });
}

}  // namespace skerry::kernel
