// An island's epoch, cut open wherever a function of GPU arrays has to be called. The operators
// and their random numbers are those of the fused kernel, so both breed the same children.
#pragma once

#include "../kernel/migration.hpp"
#include "../kernel/reals.hpp"
#include "array_launch.hpp"
#include "grid.cuh"

namespace skerry::cuda {

template <class Value>
class ArrayIslands {
 public:
  __device__ ArrayIslands(const kernel::Plan& plan, const kernel::World& world,
                          const kernel::Terrain& terrain, const ArrayLaunch& launch)
      : plan_(plan), world_(world), terrain_(terrain), launch_(launch) {}

  /// Work that needs a whole island, with a block for each.
  __device__ __forceinline__ void tend_by_blocks() const {
    tend<Block<Value, false>>(static_cast<int>(blockIdx.x));
  }

  /// The same in a cooperative launch, for a few large islands.
  __device__ __forceinline__ void tend_by_grid() const {
    Grid<Value>::assemble(launch_.arrivals);
    for (int island = 0; island < plan_.islands; ++island) {
      tend<Grid<Value>>(island);
    }
  }

  /// Decodes the genes that are `shown` into the array that the function gets.
  __device__ __forceinline__ void show() const {
    const int i = Slab::individual(plan_.population);
    const int island = Slab::island(plan_.population);
    if (i >= plan_.population) {
      return;
    }
    const kernel::Column<const Value> genes{
        rows_of(static_cast<const Value*>(launch_.shown), island) + i, plan_.stride()};
    const kernel::Column<Value> values{static_cast<Value*>(launch_.lent) + place_of(island) + i,
                                       candidates()};
    const kernel::Coding& coding = terrain_.coding;
    if (coding.count == 0) {
      copy(genes, values);
    }
    for (int locus = Slab::number(); locus < coding.count;
         locus += static_cast<int>(gridDim.y * gridDim.z)) {
      kernel::decode<kernel::Scalar<Value>, Value>(coding.loci[locus], coding.choices, genes,
                                                   values, [](Value x) { return ::exp(x); });
    }
  }

  /// Settles which candidates take their places, and gives those their fitness and outputs.
  __device__ __forceinline__ void grade() const {
    using Lane = kernel::Scalar<Value>;
    const int i = Slab::individual(plan_.population);
    const int island = Slab::island(plan_.population);
    if (i >= plan_.population) {
      return;
    }
    const kernel::Column<const Value> outputs{
        static_cast<const Value*>(launch_.outputs) + place_of(island) + i, candidates()};
    const kernel::Rules& rules = terrain_.rules;
    const Value violation = kernel::violation_of<Lane>(rules, [&](int j) { return outputs[j]; });
    const Value offer = kernel::fitness_of<Lane>(rules.goals, outputs[0], violation, launch_.slack);
    Value& fitness =
        kernel::Column<Value>{static_cast<Value*>(world_.fitness) + i, plan_.stride()}[island];
    const bool wins = launch_.replaces || offer >= fitness;
    launch_.won[place_of(island) + i] = wins;
    if (wins) {
      fitness = offer;
      const kernel::Column<Value> rows{home(island) + i, plan_.stride()};
      for (int j = 0; j < rules.goals.outputs(); ++j) {
        rows[launch_.width + j] = outputs[j];
      }
    }
  }

  /// Memory's speed bounds differential evolution, so trials are written only to the array that is
  /// lent. The function may spoil that, and the few that won are bred again from their counters.
  ///
  /// With `Tiled` a block has all of an island's individuals, and reads its slab of them just once
  /// for all parts of the step. Without, each part needs a launch of its own.
  template <bool Tiled>
  __device__ __forceinline__ void step() const {
    // NOLINTBEGIN(modernize-avoid-c-arrays): CUDA's way to name shared memory.
    extern __shared__ __align__(kernel::Workspace::alignment) char shared_memory[];
    __shared__ Value bounds[2 * slab_genes];
    // NOLINTEND(modernize-avoid-c-arrays)
    const int island = Slab::island(plan_.population);
    const int i = Slab::individual(plan_.population);
    const bool real = i < plan_.population;
    const int stride = plan_.stride();
    const int first = Slab::number() * slab_genes;
    if (const auto k = static_cast<int>(threadIdx.x); k < slab_genes && first + k < launch_.width) {
      bounds[k] = static_cast<Value>(terrain_.lowers[first + k]);
      bounds[slab_genes + k] = static_cast<Value>(terrain_.uppers[first + k]);
    }
    const bool won =
        real && (launch_.replays || launch_.adopts) && launch_.won[place_of(island) + i];
    const Rows population{home(island), stride};
    const Rows brood{rows_of(static_cast<Value*>(launch_.brood), island), stride};
    Value* const tile = reinterpret_cast<Value*>(shared_memory);
    const auto fetch = [&] {
      Value genes[slab_genes];  // NOLINT(modernize-avoid-c-arrays)
      Rows::each_gene(Slab::genes(launch_.width),
                      [&](int k) { genes[k - first] = *population.gene(k, i); });
      Rows::each_gene(Slab::genes(launch_.width),
                      [&](int k) { tile[(k - first) * stride + i] = genes[k - first]; });
    };
    const auto breed = [&](kernel::u64 generation, Rows to) {
      Parents parents{plan_, island, launch_.width, Tiled ? tile : population.gene(first, 0), to};
      kernel::ask_differential(parents, Box{bounds}, generation);
    };

    if (Tiled && real) {
      fetch();
    }
    __syncthreads();
    if (launch_.replays && won) {
      breed(launch_.generation - 1, Tiled ? population : brood);
    }
    if (launch_.adopts) {
      __syncthreads();
      if (Tiled && won) {
        fetch();
      } else if (won) {
        copy({brood.gene(0, i), stride}, {population.gene(0, i), stride});
      }
      __syncthreads();
    }
    if (launch_.breeds && real) {
      const Rows lent{static_cast<Value*>(launch_.lent) + place_of(island), candidates()};
      breed(launch_.generation, terrain_.coding.count > 0 ? brood : lent);
    }
  }

 private:
  /// A thread for one slab of one individual's genes. The grid's first dimension goes over the
  /// islands' individuals and the others over the slabs. The kernel places its own barriers.
  struct Slab : kernel::Scalar<Value> {
    static __device__ __forceinline__ unsigned blocks(int population) {
      return (population + blockDim.x - 1) / blockDim.x;
    }
    static __device__ __forceinline__ int island(int population) {
      return static_cast<int>(blockIdx.x / blocks(population));
    }
    static __device__ __forceinline__ int individual(int population) {
      return static_cast<int>(blockIdx.x % blocks(population) * blockDim.x + threadIdx.x);
    }
    static __device__ __forceinline__ int number() {
      return static_cast<int>(blockIdx.z * gridDim.y + blockIdx.y);
    }
    static __device__ __forceinline__ kernel::Genes genes(int width) {
      return {number() * slab_genes, width};
    }

    template <int Vectors, class F>
    static __device__ __forceinline__ void each_part(int population, int width, F f) {
      f(individual(population), genes(width));
    }
    static __device__ __forceinline__ void sync() {}
  };

  struct Rows {
    Value* first;
    int stride;

    [[nodiscard]] __device__ __forceinline__ Value* gene(int k, int i) const {
      return &kernel::Column<Value>{first + i, stride}[k];
    }
    /// Whole slabs have no branches, so that their loads overlap.
    template <class F>
    static __device__ __forceinline__ void each_gene(kernel::Genes part, F f) {
      if (part.begin + slab_genes <= part.end) {
        SKERRY_UNROLL
        for (int k = 0; k < slab_genes; ++k) {
          f(part.begin + k);
        }
        return;
      }
      SKERRY_UNROLL
      for (int k = 0; k < slab_genes; ++k) {
        if (part.begin + k < part.end) {
          f(part.begin + k);
        }
      }
    }
  };

  /// As much of a colony as differential evolution asks for.
  struct Parents {
    using Team = Slab;
    static constexpr int first = 0;

    const kernel::Plan& plan;
    int island;
    int width;
    const Value* slab;
    Rows brood;

    [[nodiscard]] __device__ __forceinline__ const Value* row(int k) const {
      return slab + (k - Slab::number() * slab_genes) * plan.stride();
    }
    [[nodiscard]] __device__ __forceinline__ kernel::Moment moment(kernel::Purpose purpose,
                                                                   kernel::u64 generation) const {
      return {plan.key, static_cast<kernel::u32>(island), generation, purpose};
    }
    [[nodiscard]] __device__ __forceinline__ kernel::Stream<Team> stream(kernel::Purpose purpose,
                                                                         kernel::u64 generation,
                                                                         int i) const {
      return {moment(purpose, generation), Team::iota(i)};
    }
  };

  struct Box {
    const Value* bounds;

    template <class Team>
    [[nodiscard]] __device__ __forceinline__ Value lower(int k) const {
      return bounds[k - Slab::number() * slab_genes];
    }
    template <class Team>
    [[nodiscard]] __device__ __forceinline__ Value upper(int k) const {
      return lower<Team>(k + slab_genes);
    }
  };

  struct NoObjective {};

  template <class Team>
  __device__ __forceinline__ void tend(int island) const {
    using Brood = kernel::MemoryBrood<Value, Value>;
    const kernel::Workspace room(plan_.stride(), sizeof(Value), 0, 0);
    Value* const children = launch_.task == IslandTask::spawn
                                ? home(island)
                                : rows_of(static_cast<Value*>(launch_.brood), island);
    kernel::Colony<Team, Value, Brood> colony(
        plan_, world_, island, kernel::at_byte<char>(launch_.workspaces, island * room.bytes), room,
        {children, nullptr, plan_.stride()});
    colony.work_at_home();
    const NoObjective objective;
    const kernel::Reals<NoObjective> species{terrain_, objective, 0};
    if (launch_.task == IslandTask::receive) {
      kernel::receive_migrants(colony, launch_.epoch);
    } else if (launch_.task == IslandTask::send) {
      const int champion = kernel::send_migrants<double>(colony, launch_.epoch);
      Team::each_one(1, [&](int) { world_.records[island] = {colony.fitness[champion]}; });
    } else {
      colony.width = launch_.width;
      if (launch_.task == IslandTask::spawn) {
        species.spawn(colony, 0);
      } else {
        kernel::ask_genetic(colony, species, launch_.generation);
      }
    }
  }

  /// This thread's slab.
  __device__ __forceinline__ void copy(kernel::Column<const Value> from,
                                       kernel::Column<Value> to) const {
    const kernel::Genes part = Slab::genes(launch_.width);
    Value genes[slab_genes];  // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array.
    Rows::each_gene(part, [&](int k) { genes[k - part.begin] = from[k]; });
    Rows::each_gene(part, [&](int k) { to[k] = genes[k - part.begin]; });
  }

  template <class T>
  [[nodiscard]] __device__ __forceinline__ T* rows_of(T* islands, int island) const {
    return islands + static_cast<kernel::u64>(island) * plan_.widest * plan_.stride();
  }
  [[nodiscard]] __device__ __forceinline__ Value* home(int island) const {
    return rows_of(static_cast<Value*>(world_.genes), island);
  }
  /// Of an island's first candidate, among all.
  [[nodiscard]] __device__ __forceinline__ int place_of(int island) const {
    return island * plan_.population;
  }
  [[nodiscard]] __device__ __forceinline__ int candidates() const {
    return place_of(plan_.islands);
  }

  const kernel::Plan& plan_;
  const kernel::World& world_;
  const kernel::Terrain& terrain_;
  const ArrayLaunch& launch_;
};

}  // namespace skerry::cuda
