// An island's epoch, cut open wherever a function of GPU arrays has to be called. The operators
// and their random numbers are those of the fused kernel, so both breed the same children.
#pragma once

#include "../kernel/migration.hpp"
#include "../kernel/reals.hpp"
#include "array_reading.cuh"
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
    Value* const genes = rows_of(launch_.shown, island) + i;
    const kernel::Coding& coding = terrain_.coding;
    if (coding.count == 0) {
      copy({slab_of(genes, plan_.stride()), plan_.stride()}, in_lent(island, i));
    }
    for (int locus = Slab::number(); locus < coding.count;
         locus += static_cast<int>(gridDim.y * gridDim.z)) {
      kernel::decode<kernel::Scalar<Value>, Value>(
          coding.loci[locus], coding.choices, {genes, plan_.stride()},
          {static_cast<Value*>(launch_.lent) + place_of(island) + i, candidates()},
          [](Value x) { return ::exp(x); });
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
    for (int j = 0; j < launch_.read.reading_count; ++j) {
      read_output<Value>(launch_.read, j, place_of(island) + i);
    }
    const kernel::Column<const Value> outputs{
        static_cast<const Value*>(launch_.read.outputs) + place_of(island) + i, candidates()};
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

  /// Differential evolution, where a block has a slab of all of an island's individuals. Memory's
  /// speed bounds it, so the slab is read just once, and trials are written only to the array that
  /// is lent. The function may spoil that, and the few that won are bred again from their counters.
  __device__ __forceinline__ void step_in_tile() const {
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): CUDA's way to name dynamic shared memory.
    extern __shared__ __align__(kernel::Workspace::alignment) char shared_memory[];
    const auto island = static_cast<int>(blockIdx.x);
    const auto i = static_cast<int>(threadIdx.x);
    const bool real = i < plan_.population;
    const bool won = real && launch_.adopts && launch_.won[place_of(island) + i];
    const int stride = plan_.stride();
    auto* const tile = reinterpret_cast<Value*>(shared_memory);
    Value* const population = slab_of(home(island), stride);
    const Box box = load_box();
    const int width = launch_.width;
    if (real) {
      copy({population + i, stride}, {tile + i, stride});
    }
    if (__syncthreads_or(won ? 1 : 0) != 0) {
      Genes winner;
      if (won) {
        breed(winner, island, tile, box, launch_.generation - 1);
        winner.store({population + i, stride}, width);
      }
      __syncthreads();
      if (won) {
        winner.store({tile + i, stride}, width);
      }
      __syncthreads();
    }
    if (launch_.breeds && real) {
      Genes trial;
      breed(trial, island, tile, box, launch_.generation);
      trial.store(terrain_.coding.count > 0 ? in_brood(island, i) : in_lent(island, i), width);
    }
  }

  /// The same for an island of many blocks, where a launch either adopts or breeds.
  __device__ __forceinline__ void step() const {
    const int island = Slab::island(plan_.population);
    const int i = Slab::individual(plan_.population);
    Value* const population = slab_of(home(island), plan_.stride());
    if (launch_.breeds) {
      const Box box = load_box();
      __syncthreads();
      if (i < plan_.population) {
        Genes trial;
        breed(trial, island, population, box, launch_.generation);
        trial.store(in_brood(island, i), launch_.width);
        if (terrain_.coding.count == 0) {
          trial.store(in_lent(island, i), launch_.width);
        }
      }
    } else if (i < plan_.population && launch_.won[place_of(island) + i]) {
      copy(in_brood(island, i), {population + i, plan_.stride()});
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
    static __device__ __forceinline__ int first() { return number() * slab_genes; }

    template <int Vectors, class F>
    static __device__ __forceinline__ void each_part(int population, int width, F f) {
      f(individual(population), kernel::Genes{first(), width});
    }
    static __device__ __forceinline__ void sync() {}
  };

  /// One individual's slab in registers, so that all its loads can be under way before any store.
  struct Genes {
    Value numbers[slab_genes];  // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array.

    __device__ __forceinline__ Value* gene(int k, int /*i*/) {
      return numbers + (k - Slab::first());
    }
    __device__ __forceinline__ void load(kernel::Column<Value> slab, int width) {
      each_gene({0, width - Slab::first()}, [&](int k) { numbers[k] = slab[k]; });
    }
    __device__ __forceinline__ void store(kernel::Column<Value> slab, int width) const {
      each_gene({0, width - Slab::first()}, [&](int k) { slab[k] = numbers[k]; });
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
    Genes& brood;

    [[nodiscard]] __device__ __forceinline__ const Value* row(int k) const {
      return slab + (k - Slab::first()) * plan.stride();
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
      return bounds[k - Slab::first()];
    }
    template <class Team>
    [[nodiscard]] __device__ __forceinline__ Value upper(int k) const {
      return lower<Team>(k + slab_genes);
    }
  };

  /// Fetching the parents' rows ahead saves a quarter of the time of breeding on many islands.
  struct Brood : kernel::MemoryBrood<Value, Value> {
    Value* parents;

    template <class F>
    __device__ __forceinline__ void each_gene(kernel::Genes part, F f) const {
      constexpr int rows_ahead = 8;
      const kernel::Column<Value> own{parents + threadIdx.x, this->stride};
      for (int k = part.begin; k < part.end; ++k) {
        asm("prefetch.global.L1 [%0];" ::"l"(&own[kernel::lesser(k + rows_ahead, part.end - 1)]));
        f(k);
      }
    }
  };

  struct NoObjective {};

  template <class Team>
  __device__ __forceinline__ void tend(int island) const {
    const kernel::Workspace room(plan_.stride(), sizeof(Value), 0, 0);
    Value* const children =
        launch_.task == IslandTask::spawn ? home(island) : rows_of(launch_.brood, island);
    kernel::Colony<Team, Value, Brood> colony(
        plan_, world_, island, kernel::at_byte<char>(launch_.workspaces, island * room.bytes), room,
        {{children, nullptr, plan_.stride()}, home(island)});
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

  /// A barrier must come before it is used.
  [[nodiscard]] __device__ __forceinline__ Box load_box() const {
    __shared__ Value bounds[2 * slab_genes];  // NOLINT(modernize-avoid-c-arrays)
    const auto k = static_cast<int>(threadIdx.x);
    if (const int gene = Slab::first() + k; k < slab_genes && gene < launch_.width) {
      bounds[k] = static_cast<Value>(terrain_.lowers[gene]);
      bounds[slab_genes + k] = static_cast<Value>(terrain_.uppers[gene]);
    }
    return {bounds};
  }

  __device__ __forceinline__ void breed(Genes& trial, int island, const Value* slab, Box box,
                                        kernel::u64 generation) const {
    Parents parents{plan_, island, launch_.width, slab, trial};
    kernel::ask_differential(parents, box, generation);
  }

  __device__ __forceinline__ void copy(kernel::Column<Value> from, kernel::Column<Value> to) const {
    Genes genes;
    genes.load(from, launch_.width);
    genes.store(to, launch_.width);
  }

  /// This block's first row.
  static __device__ __forceinline__ Value* slab_of(Value* rows, int stride) {
    return &kernel::Column<Value>{rows, stride}[Slab::first()];
  }
  [[nodiscard]] __device__ __forceinline__ kernel::Column<Value> in_brood(int island, int i) const {
    return {slab_of(rows_of(launch_.brood, island) + i, plan_.stride()), plan_.stride()};
  }
  [[nodiscard]] __device__ __forceinline__ kernel::Column<Value> in_lent(int island, int i) const {
    return {slab_of(static_cast<Value*>(launch_.lent) + place_of(island) + i, candidates()),
            candidates()};
  }

  [[nodiscard]] __device__ __forceinline__ Value* rows_of(void* islands, int island) const {
    return static_cast<Value*>(islands) +
           static_cast<kernel::u64>(island) * plan_.widest * plan_.stride();
  }
  [[nodiscard]] __device__ __forceinline__ Value* home(int island) const {
    return rows_of(world_.genes, island);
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
