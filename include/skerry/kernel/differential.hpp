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

/// The individuals who sit `steps` after a bundle of them from `i`, in a circle.
template <class Team>
struct Partners {
  int seat;
  int population;

  SKERRY_INLINE Partners(int i, u32 steps, int count)
      : seat(i + static_cast<int>(steps)), population(count) {
    seat -= seat >= population ? population : 0;
  }

  [[nodiscard]] SKERRY_INLINE bool wrap() const {
    return Team::width > 1 && seat + Team::bundle * Team::width > population;
  }

  /// The vector `b` of the bundle.
  template <bool MayWrap>
  SKERRY_INLINE typename Team::Real read(const typename Team::Value* row, int b) const {
    int first = seat + b * Team::width;
    if constexpr (MayWrap) {
      first -= first >= population ? population : 0;
      if (first + Team::width > population) {
        const auto seats = Team::iota(first);
        const auto count = Team::word(population);
        return Team::gather(
            row, lesser(seats >= count ? seats - count : seats, Team::word(population - 1)));
      }
    }
    return Team::load_unaligned(row + first);
  }
};

/// Which genes of one trial per lane come from the mutant: each by a rate, and one in any case.
template <class Team>
class Crossover {
 public:
  using Word = typename Team::Word;

  Crossover() = default;
  /// `rate` is out of 128.
  SKERRY_INLINE Crossover(const Stream<Team>& random, Word rate, Word forced)
      : random_(random),
        limits_(Team::trim(Team::multiply(rate + Team::word(127), 0x01010101U).low)),
        forced_word_(forced >> 2),
        forced_bit_(Team::word(0x80000000U) >> ((forced & Team::word(3)) << 3)) {}

  /// Before the gene `k`, a multiple of 4. One subtraction compares seven bits for each of four.
  SKERRY_INLINE void roll(int k, int width) {
    const Word dice = width > 1 ? random_.next() & Team::word(0x7f7f7f7fU) : Team::word(0);
    bits_ = Team::to_top((limits_ - dice) |
                         (forced_word_ == Team::word(k / 4) ? forced_bit_ : Team::word(0)));
  }

  /// For each gene in turn.
  template <class Real>
  SKERRY_INLINE Real choose(Real mutant, Real own) {
    const Real chosen = Team::top_bit(bits_) ? mutant : own;
    bits_ <<= 8;
    return chosen;
  }

 private:
  Stream<Team> random_;
  Word limits_{};
  Word forced_word_{};
  Word forced_bit_{};
  Word bits_{};
};

template <class Colony, class Box>
SKERRY_INLINE void ask_differential(Colony& colony, const Box& box, u64 generation) {
  using Team = typename Colony::Team;
  using One = Scalar<double>;
  const int population = colony.plan.population;
  const Bounds weights = colony.plan.differential.weight;
  const u32 least_rate = odds16(colony.plan.differential.crossover.lower);
  const int rates =
      static_cast<int>(odds16(colony.plan.differential.crossover.upper) - least_rate) + 1;

  Team::sync();
  Team::template each_part<Team::bundle>(
      population, colony.width, [&](int i, Genes genes) SKERRY_LAMBDA {
        Stream<One> shared(colony.moment(Purpose::select, generation), i / row_multiple);
        // Each draw steps over those before it.
        const auto skip = [](u32 draw, u32 taken) { return draw >= taken ? draw + 1 : draw; };
        const auto first = pick<One>(shared.next(), population - 1);
        const auto second = pick<One>(shared.next(), population - 2);
        const u32 third = pick<One>(shared.next(), population - 3).index;
        const u32 fourth = shared.next();
        const u32 p = first.index;
        const u32 q = skip(second.index, p);
        const Partners<Team> base(i, p + 1, population);
        const Partners<Team> plus(i, q + 1, population);
        const Partners<Team> minus(i, skip(skip(third, lesser(p, q)), greater(p, q)) + 1,
                                   population);

        // NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array.
        typename Team::Real weight[Team::bundle];
        Crossover<Team> crossover[Team::bundle];
        // NOLINTEND(modernize-avoid-c-arrays)
        const auto each_vector = [](auto f) SKERRY_LAMBDA {
          SKERRY_UNROLL
          for (int b = 0; b < Team::bundle; ++b) {
            f(b);
          }
        };
        each_vector([&](int b) SKERRY_LAMBDA {
          // An irrational stride spreads one draw evenly over the individuals.
          const auto spread = [&](u32 draw, u32 stride) SKERRY_LAMBDA {
            return Team::trim(Team::word(draw) +
                              Team::multiply(Team::iota(i + b * Team::width), stride).low);
          };
          weight[b] = Team::real(weights.lower) + fraction<Team>(spread(first.rest, 0x9E3779B9U)) *
                                                      Team::real(weights.upper - weights.lower);
          const auto rate = Team::word(least_rate + 256) +
                            pick<Team>(spread(second.rest, 0xBB67AE85U), rates).index;
          auto random = colony.stream(Purpose::breed, generation, i + b * Team::width);
          random.skip_blocks(genes.begin / 16);
          crossover[b] = {random, rate >> 9,
                          pick<Team>(spread(fourth, 0x6A09E667U), colony.width).index};
        });

        const auto mutate = [&](auto may_wrap) SKERRY_LAMBDA {
          constexpr bool wraps = decltype(may_wrap)::value;
          colony.brood.each_gene(genes, [&](int k) SKERRY_LAMBDA {
            if (k % 4 == 0) {
              each_vector([&](int b) SKERRY_LAMBDA { crossover[b].roll(k, colony.width); });
            }
            const auto* row = colony.row(k);
            auto* const trials = colony.brood.gene(k, i);
            const auto lower = box.template lower<Team>(colony.first + k);
            const auto upper = box.template upper<Team>(colony.first + k);
            each_vector([&](int b) SKERRY_LAMBDA {
              const auto own = Team::load(row + i + b * Team::width);
              const auto step =
                  plus.template read<wraps>(row, b) - minus.template read<wraps>(row, b);
              const auto mutant = base.template read<wraps>(row, b) + weight[b] * step;
              Team::store(trials + b * Team::width,
                          crossover[b].choose(keep_within<Team>(mutant, own, lower, upper), own));
            });
          });
        };
        if (base.wrap() || plus.wrap() || minus.wrap()) {
          mutate(Flag<(Team::width > 1)>{});
        } else {
          mutate(Flag<false>{});
        }
      });
}

}  // namespace skerry::kernel
