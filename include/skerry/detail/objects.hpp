// The species of genomes that only the user's lambdas understand. To the engine such a genome is
// one gene, and a team works on one per lane.
#pragma once

#include <concepts>
#include <string>
#include <type_traits>

#include "../error.hpp"
#include "../kernel/genetic.hpp"
#include "../random.hpp"
#include "../views.hpp"
#include "portable.hpp"

SKERRY_HOST_TYPES_BEGIN
namespace skerry::detail {

/// Stands for an optional lambda that was left out.
struct Absent {};

template <>
inline constexpr bool runs_on_gpu<Absent> = true;

template <class F>
inline constexpr bool present = !std::is_same_v<F, Absent>;

template <class GenomeType, class Spawn, class Evaluate, class Mutate, class Cross, class Select,
          class Improve, class Accept>
struct Operators {
  using Genome = GenomeType;
  static constexpr bool rivals =
      std::invocable<const Evaluate&, Island, const Genome&, Rivals<Genome>, Random&>;
  static constexpr bool selects = present<Select>;
  static constexpr bool improves = present<Improve>;
  static constexpr bool accepts = present<Accept>;
  static constexpr bool gpu = std::is_trivially_copyable_v<Genome> && runs_on_gpu<Spawn> &&
                              runs_on_gpu<Evaluate> && runs_on_gpu<Mutate> && runs_on_gpu<Cross> &&
                              runs_on_gpu<Select> && runs_on_gpu<Improve> && runs_on_gpu<Accept>;

  Spawn spawn;
  Evaluate evaluate;
  Mutate mutate;
  Cross cross;
  Select select;
  Improve improve;
  Accept accept;
};

SKERRY_INLINE void refuse_parent([[maybe_unused]] int parent, [[maybe_unused]] int population) {
#if defined(__CUDA_ARCH__)
  __trap();
#else
  throw Error("Select gave " + std::to_string(parent) +
              ", but a parent's place must be from 0 to " + std::to_string(population - 1));
#endif
}

template <class Ops>
struct Objects {
  using Genome = typename Ops::Genome;
  using Champion = Genome;
  using Purpose = kernel::Purpose;
  using u64 = kernel::u64;

  const Ops& ops;
  const Genome* rivals = nullptr;

  template <class Colony>
  SKERRY_INLINE void meet(Colony& /*colony*/, const Genome* champions) {
    rivals = champions;
  }

  template <class Colony>
  SKERRY_INLINE void spawn(Colony& colony, u64 generation) const {
    Colony::Team::each(colony.plan.population, [&](int i) {
      Random random(colony.moment(Purpose::spawn, generation), i);
      Genome& genome = *colony.brood.gene(0, i);
      genome = ops.spawn(colony.island, random);
      if constexpr (Ops::improves) {
        ops.improve(colony.island, genome, random);
      }
    });
  }

  template <class Colony>
  SKERRY_INLINE bool ask(Colony& colony, u64 generation) const {
    kernel::ask_genetic(colony, *this, generation);
    return true;
  }

  template <class Colony>
  SKERRY_INLINE void select(Colony& colony, u64 generation) const {
    if constexpr (Ops::selects) {
      const int population = colony.plan.population;
      Colony::Team::sync();
      Colony::Team::each(population, [&](int i) {
        Random random(colony.moment(Purpose::select, generation), i);
        const auto parent = static_cast<int>(
            ops.select(colony.island, View<double>(colony.fitness, population), random));
        if (parent < 0 || parent >= population) {
          refuse_parent(parent, population);
        }
        colony.pool[i] = parent;
      });
      kernel::keep_elite(colony);
    } else {
      kernel::select_parents(colony, generation);
    }
  }

  /// The lambdas draw for themselves.
  template <class Colony, class Team>
  SKERRY_INLINE kernel::Fate<Team> vary(Colony& /*colony*/, const kernel::Fate<Team>& fate,
                                        const kernel::Stream<Team>& /*random*/) const {
    return fate;
  }

  template <class Colony, class Team>
  SKERRY_INLINE void breed(Colony& colony, u64 generation, int i, kernel::u32 mother,
                           kernel::u32 father, const kernel::Fate<Team>& fate) const {
    Random random(colony.moment(Purpose::vary, generation), i);
    Genome& child = *colony.brood.gene(0, i);
    const Genome* parents = colony.genes;
    if (fate.crosses) {
      child = ops.cross(colony.island, parents[mother], parents[father], random);
    } else {
      child = parents[mother];
    }
    if (fate.mutates) {
      ops.mutate(colony.island, child, random);
    }
    if constexpr (Ops::improves) {
      if (fate.ordinary) {
        ops.improve(colony.island, child, random);
      }
    }
  }

  template <class Colony>
  SKERRY_INLINE void copy_to_brood(Colony& colony, int i) const {
    *colony.brood.gene(0, i) = colony.genes[i];
  }

  template <class Colony>
  SKERRY_INLINE void evaluate(Colony& colony, const kernel::Moment& moment) const {
    Colony::Team::each(colony.plan.population, [&](int i) {
      Random random(moment, i);
      const Genome& genome = *colony.brood.gene(0, i);
      double& fitness = *colony.brood.fitness(i);
      if constexpr (Ops::rivals) {
        const Rivals<Genome> view(rivals, colony.plan.kingdoms);
        fitness = static_cast<double>(ops.evaluate(colony.island, genome, view, random));
      } else {
        fitness = static_cast<double>(ops.evaluate(colony.island, genome, random));
      }
    });
  }

  template <class Colony>
  SKERRY_INLINE void adopt(Colony& colony, int i, kernel::Genes /*whole*/, bool mask = true) const {
    if (mask) {
      colony.genes[i] = static_cast<Genome&&>(*colony.brood.gene(0, i));
    }
  }

  template <class Colony>
  SKERRY_INLINE bool satisfied(Colony& colony, int champion, u64 generation) const {
    if constexpr (Ops::accepts) {
      Random random(colony.moment(Purpose::stop, generation), 0);
      const Genome& genome = colony.genes[champion];
      return ops.accept(colony.island, genome, colony.fitness[champion], random);
    } else {
      return false;
    }
  }
};

}  // namespace skerry::detail
SKERRY_HOST_TYPES_END
