// Differential evolution, DE/rand/1/bin, from Storn and Price (1997). A trial is one individual
// plus a weighted difference of two others, crossed gene by gene with the individual that it may
// replace. Differences shrink and turn with the population, so steps need no tuning.
//
// Each individual's three partners are uniform and distinct, as in the paper. But 32 neighbours
// find theirs the same number of seats further on, which turns gathers into plain loads.
#pragma once

#include "colony.hpp"

namespace skerry::kernel {

/// Going halfway to a bound, not onto it, keeps the population from piling up there.
template <class Team, class Real>
SKERRY_INLINE Real keep_within(Real trial, Real own, Real lower, Real upper) {
  const Real inside = clamp(trial, lower, upper);
  return inside == trial ? trial : (own + inside) * Team::real(0.5);
}

/// The individuals who sit `steps` after those from `i`, in a circle.
template <class Team>
class Partners {
 public:
  SKERRY_INLINE Partners(int i, u32 steps, int population) : seat_(i + static_cast<int>(steps)) {
    seat_ -= seat_ >= population ? population : 0;
    wraps_ = Team::width > 1 && seat_ + Team::width > population;
    const auto seats = Team::iota(seat_);
    const auto count = Team::word(population);
    seats_ = lesser(seats >= count ? seats - count : seats, Team::word(population - 1));
  }

  SKERRY_INLINE typename Team::Real operator()(const typename Team::Value* row) const {
    return __builtin_expect(wraps_, false) ? Team::gather(row, seats_)
                                           : Team::load_unaligned(row + seat_);
  }

 private:
  typename Team::Word seats_;
  int seat_;
  bool wraps_;
};

template <class Colony, class Box>
SKERRY_INLINE void ask_differential(Colony& colony, const Box& box, u64 generation) {
  using Team = typename Colony::Team;
  using One = Scalar<double>;
  using Word = typename Team::Word;
  const int population = colony.plan.population;
  const auto [weights, crossover] = colony.plan.differential;
  const u32 least_rate = odds16(crossover.lower);
  const int rates = static_cast<int>(odds16(crossover.upper) - least_rate) + 1;

  Team::sync();
  Team::each_part(population, colony.width, [&](int i, Genes genes) SKERRY_LAMBDA {
    Stream<One> shared(colony.moment(Purpose::select, generation), i / row_multiple);
    // Each draw steps over those before it.
    const auto skip = [](u32 draw, u32 taken) { return draw >= taken ? draw + 1 : draw; };
    const auto first = pick<One>(shared.next(), population - 1);
    const auto second = pick<One>(shared.next(), population - 2);
    const u32 third = pick<One>(shared.next(), population - 3).index;
    const u32 p = first.index;
    const u32 q = skip(second.index, p);
    const Partners<Team> base(i, p + 1, population);
    const Partners<Team> plus(i, q + 1, population);
    const Partners<Team> minus(i, skip(skip(third, lesser(p, q)), greater(p, q)) + 1, population);

    // An irrational stride spreads one draw evenly over the individuals.
    const auto spread = [&](u32 draw, u32 stride) SKERRY_LAMBDA {
      return Team::trim(Team::word(draw) + Team::multiply(Team::iota(i), stride).low);
    };
    const auto weight =
        Team::real(weights.lower) +
        fraction<Team>(spread(first.rest, 0x9E3779B9U)) * Team::real(weights.upper - weights.lower);
    const Word forced = pick<Team>(spread(shared.next(), 0x6A09E667U), colony.width).index;
    // The top eight bits of the dice decide each gene, so one Philox block serves sixteen.
    const Word rate = (Team::word(least_rate + 128) +
                       pick<Team>(spread(second.rest, 0xBB67AE85U), rates).index) >>
                      8;
    const Word most = rate == Team::word(0) ? rate : Team::trim((rate << 24) - Team::word(1));
    auto random = colony.stream(Purpose::breed, generation, i);
    random.skip_blocks(genes.begin / 16);
    Word dice{};
    colony.brood.each_gene(genes, [&](int k) SKERRY_LAMBDA {
      dice = k % 4 == 0 && colony.width > 1 ? random.next() : Team::trim(dice << 8);
      const auto* row = colony.row(k);
      const auto own = Team::load(row + i);
      const auto trial = keep_within<Team>(base(row) + weight * (plus(row) - minus(row)), own,
                                           box.template lower<Team>(colony.first + k),
                                           box.template upper<Team>(colony.first + k));
      const auto takes = dice <= most || forced == Team::word(k);
      Team::store(colony.brood.gene(k, i), takes ? trial : own);
    });
  });
}

}  // namespace skerry::kernel
