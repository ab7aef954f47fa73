// The species of genomes that are real numbers between bounds.
#pragma once

#include "differential.hpp"
#include "genetic.hpp"
#include "grade.hpp"
#include "orders.hpp"

namespace skerry::kernel {

/// A real-valued problem as kernels see it. The bounds and the start have a place for every gene of
/// a profile.
struct Terrain {
  const double* lowers = nullptr;
  const double* uppers = nullptr;
  bool cube = false;  ///< Whether all genes have the same bounds, which then need no loads.
  Bounds side{};
  /// Optional. It joins the first island of each kingdom, and stands in for rivals who don't
  /// evolve.
  const double* start = nullptr;
  /// What the objective has worked out from `start`; with evolving rivals, room for each team's.
  double* context = nullptr;
  u64 context_size = 0;
  const double* constants = nullptr;  ///< A formula's arrays, on the GPU.
  Coding coding{};
  Rules rules{};

  template <class Team>
  [[nodiscard]] SKERRY_INLINE typename Team::Real lower(int gene) const {
    return Team::real(cube ? side.lower : lowers[gene]);
  }
  template <class Team>
  [[nodiscard]] SKERRY_INLINE typename Team::Real upper(int gene) const {
    return Team::real(cube ? side.upper : uppers[gene]);
  }
};

/// What an objective knows besides the genome that it scores.
struct Scene {
  Island island;
  const double* profile = nullptr;
  const double* context = nullptr;
};

/// How one child per lane differs from its mother.
template <class Team>
struct Variation {
  MaskOf<Team> mixes;         ///< Whether each gene comes from either parent, as `coins` say.
  typename Team::Real along;  ///< If not, how far it lies towards its father.
  typename Team::Word mutant;
  typename Team::Real step;  ///< Of the gene `mutant`, as a share of its range.
  typename Team::Word coins;
  Stream<Team> random;  ///< For more coins.
};

/// `Objective` has `prepare(kingdom, profile, context)`, called by the whole team when the rivals
/// have changed, and `score(colony, scene, moment)`, which gives the brood its fitness.
template <class Objective>
struct Reals {
  using Champion = double;

  const Terrain& terrain;
  const Objective& objective;
  int team;  ///< Which of the teams at work this is.
  Scene scene{};

  template <class Colony>
  SKERRY_INLINE void meet(Colony& colony, const double* rivals) {
    if (colony.plan.rivals) {
      double* context = terrain.context + team * terrain.context_size;
      objective.prepare(colony.island.kingdom, rivals, context);
      scene = {colony.island, rivals, context};
    } else {
      scene = {colony.island, terrain.start, terrain.context};
    }
  }

  /// Random points. The first gene is stratified: an individual keeps to its own slice of the
  /// range, and moves along it from one generation of the survey to the next.
  template <class Colony>
  SKERRY_INLINE void spawn(Colony& colony, u64 generation) const {
    using Team = typename Colony::Team;
    const Plan& plan = colony.plan;
    const auto visits = static_cast<double>(plan.survey + 1) * plan.islands;
    const auto visit = static_cast<double>(generation) * plan.islands + colony.island.index;
    const bool seeded = terrain.start != nullptr && generation == 0 && colony.island.index == 0;
    Team::each(plan.population, [&](int i) SKERRY_LAMBDA {
      auto random = colony.stream(Purpose::spawn, generation, i);
      const auto seat = fraction<Team>(Team::iota(i) << 9) * Team::real(1 << 23);
      colony.brood.each_gene(colony.genome(), [&](int k) SKERRY_LAMBDA {
        const auto lower = terrain.lower<Team>(colony.first + k);
        const auto upper = terrain.upper<Team>(colony.first + k);
        auto share = fraction<Team>(random.next());
        if (k == 0) {
          share = (seat + (Team::real(visit) + share) * Team::real(1 / visits)) *
                  Team::real(1.0 / plan.population);
        }
        auto value = lesser(lower + share * (upper - lower), upper);
        if (seeded) {
          const auto start = Team::real(terrain.start[colony.first + k]);
          value = Team::iota(i) == Team::word(0) ? clamp(start, lower, upper) : value;
        }
        Team::store(colony.brood.gene(k, i), value);
      });
    });
  }

  /// Fills the brood, and returns whether it replaces the population outright.
  template <class Colony>
  SKERRY_INLINE bool ask(Colony& colony, u64 generation) const {
    const Algorithm algorithm = colony.plan.algorithm;
    if (algorithm == Algorithm::genetic ||
        (algorithm == Algorithm::both && colony.island.index % 2 == 0)) {
      ask_genetic(colony, *this, generation);
      return true;
    }
    ask_differential(colony, terrain, generation);
    return false;
  }

  template <class Colony>
  SKERRY_INLINE void select(Colony& colony, u64 generation) const {
    select_parents(colony, generation);
  }

  /// Half of the crossings mix the parents' genes, which joins separate discoveries. The others
  /// pick a point on the line through both, which follows a ridge. A mutation moves one gene by a
  /// step of any size from the whole range down to rounding, as in Mühlenbein's breeder algorithm,
  /// so it explores and refines with no step size to adapt.
  template <class Colony, class Team>
  SKERRY_INLINE Variation<Team> vary(Colony& colony, const Fate<Team>& fate,
                                     Stream<Team> random) const {
    using Word = typename Team::Word;
    const auto mutant = pick<Team>(random.next(), colony.width);
    const Word sizes = random.next();
    // Half of the steps are long enough to cross to another peak, and the rest are of any size.
    constexpr u32 long_scales = 7;
    constexpr u32 all_scales = Format<typename Team::Value>::mantissa + 4;
    const Word scales =
        (mutant.rest >> 31) != Team::word(0) ? Team::word(long_scales) : Team::word(all_scales);
    const Word scale = (((mutant.rest >> 19) & Team::word(0xfff)) * scales) >> 12;
    const auto step = at_scale<Team>(sizes, scale + Team::word(1));
    // From half the parents' distance behind the mother to as much beyond the father.
    const Word place = (sizes >> 11) & Team::word(0xffe00);
    const auto along = at_scale<Team>(place, Team::word(0)) * Team::real(2) - Team::real(2.5);
    const Word coins = colony.width > 1 ? random.next() : Team::word(0);
    return {both(fate.crosses, (coins & Team::word(1)) != Team::word(0)),
            fate.crosses ? along : Team::real(0),
            mutant.index,
            fate.mutates ? step : Team::real(0),
            coins,
            random};
  }

  template <class Colony, class Team, class Word>
  SKERRY_INLINE void breed(Colony& colony, u64 /*generation*/, int i, Word mothers, Word fathers,
                           Variation<Team> v) const {
    colony.brood.each_gene(colony.genome(), [&](int k) SKERRY_LAMBDA {
      v.coins = k % 32 == 31 ? v.random.next() : v.coins >> 1;
      const auto lower = terrain.lower<Team>(colony.first + k);
      const auto upper = terrain.upper<Team>(colony.first + k);
      const auto mother = Team::gather(colony.row(k), mothers);
      const auto father = Team::gather(colony.row(k), fathers);
      const auto mixed = (v.coins & Team::word(1)) != Team::word(0) ? father : mother;
      auto child = v.mixes ? mixed : mother + v.along * (father - mother);
      child = v.mutant == Team::word(k) ? child + v.step * (upper - lower) : child;
      Team::store(colony.brood.gene(k, i), clamp(child, lower, upper));
    });
    if constexpr (decltype(colony.brood)::in_memory) {
      if (terrain.coding.count > 0) {
        reorder(colony, terrain.coding, i, mothers, v.mutant, v.step != Team::real(0),
                v.random.next());
      }
    }
  }

  template <class Colony>
  SKERRY_INLINE void copy_to_brood(Colony& colony, int i) const {
    using Team = typename Colony::Team;
    colony.brood.each_gene(colony.genome(), [&](int k) SKERRY_LAMBDA {
      Team::store(colony.brood.gene(k, i), Team::load(colony.row(k) + i));
    });
  }

  template <class Colony>
  SKERRY_INLINE void evaluate(Colony& colony, const Moment& moment) const {
    objective.score(colony, scene, moment);
  }

  template <class Colony, class Mask>
  SKERRY_INLINE void adopt(Colony& colony, int i, Genes genes, Mask mask) const {
    using Team = typename Colony::Team;
    if (!Team::any(mask)) {
      return;
    }
    colony.brood.each_gene(genes, [&](int k) SKERRY_LAMBDA {
      auto* place = colony.row(k) + i;
      Team::store(place, mask ? Team::load(colony.brood.gene(k, i)) : Team::load(place));
    });
  }

  template <class Colony>
  SKERRY_INLINE void adopt(Colony& colony, int i, Genes genes) const {
    using Team = typename Colony::Team;
    colony.brood.each_gene(genes, [&](int k) SKERRY_LAMBDA {
      Team::store(colony.row(k) + i, Team::load(colony.brood.gene(k, i)));
    });
  }

  template <class Colony>
  SKERRY_INLINE bool satisfied(Colony& /*colony*/, int /*champion*/, u64 /*generation*/) const {
    return false;
  }
};

}  // namespace skerry::kernel
