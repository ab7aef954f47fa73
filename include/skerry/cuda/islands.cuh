// The body of every fused kernel: a block works on an island for a whole epoch, and one launch runs
// many epochs with a grid barrier between them. Blocks take turns at the islands when there are
// more of those than the GPU holds at once.
#pragma once

#include "../kernel/epoch.hpp"
#include "../kernel/judge.hpp"
#include "cosine.cuh"
#include "grid.cuh"
#include "launch.hpp"
#include "share.hpp"

namespace skerry::cuda {

template <class Colony, class Gene, class Value>
__device__ __forceinline__ void copy_population(const Colony& colony, Gene* genes, Value* fitness,
                                                const Gene* from_genes, const Value* from_fitness) {
  Colony::Team::each(colony.plan.population, [&](int i) {
    for (int k = 0; k < colony.width; ++k) {
      genes[k * colony.stride + i] = from_genes[k * colony.stride + i];
    }
    fitness[i] = from_fitness[i];
  });
  __syncthreads();
}

/// `Widest` is the longest genome, for `Lodging::registers`.
template <class Gene, class Value, Lodging lodging, int Widest = 1, class Species>
__device__ __forceinline__ void run_islands(const kernel::Plan& plan, const kernel::World& world,
                                            const Launch& launch, Species species,
                                            Share share = {}) {
  using kernel::u64;
  using Team = Block<Value, lodging != Lodging::global>;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): CUDA's way to name dynamic shared memory.
  extern __shared__ __align__(kernel::Workspace::alignment) char shared_memory[];

  const kernel::Workspace room = workspace_for(plan, lodging, sizeof(Gene), sizeof(Value));
  void* memory = lodging == Lodging::global
                     ? kernel::at_byte<char>(launch.workspaces, blockIdx.x * room.bytes)
                     : shared_memory;
  const auto brood = [&] {
    if constexpr (lodging == Lodging::registers) {
      return kernel::RegisterBrood<Value, Widest>{};
    } else {
      return kernel::MemoryBrood<Gene, Value>{kernel::at_byte<Gene>(memory, room.brood_genes),
                                              kernel::at_byte<Value>(memory, room.brood_fitness),
                                              plan.stride()};
    }
  };

  const int first = share.first + static_cast<int>(blockIdx.x);
  const int end = share.end > 0 ? share.end : plan.all_islands();
  // Whether the block keeps one island throughout.
  const bool stays = static_cast<int>(gridDim.x) == end - share.first;
  const bool kept = world.genes != nullptr;
  const u64 last = launch.first_epoch + launch.epochs - 1;
  GridBarrier grid{launch.arrivals, 0};
  for (u64 epoch = launch.first_epoch; epoch <= last; ++epoch) {
    for (int id = first; id < end; id += static_cast<int>(gridDim.x)) {
      kernel::Colony<Team, Gene, decltype(brood())> colony(plan, world, id, memory, room, brood());
      if ((epoch > 0 || plan.first_generation > 0) && (!stays || epoch == launch.first_epoch)) {
        copy_population(colony, colony.genes, colony.fitness, colony.home_genes(),
                        colony.home_fitness());
      }
      kernel::run_epoch(colony, species, epoch, [] { return false; });
      if (kept && (!stays || epoch == last)) {
        copy_population(colony, colony.home_genes(), colony.home_fitness(), colony.genes,
                        colony.fitness);
      }
      __syncthreads();
    }
    if (plan.judged) {
      grid.sync();
      if (blockIdx.x == 0) {
        kernel::judge<Team>(plan, world, epoch);
      }
    }
    if (epoch < last) {
      grid.sync();
      if (plan.judged && world.verdict->stops()) {
        if (kept && stays) {
          kernel::Colony<Team, Gene, decltype(brood())> colony(plan, world, first, memory, room,
                                                               brood());
          copy_population(colony, colony.home_genes(), colony.home_fitness(), colony.genes,
                          colony.fitness);
        }
        return;
      }
    }
  }
}

/// The same loop, for islands that stay at home in global memory and each take the whole GPU.
template <class Value, class Species>
__device__ __forceinline__ void run_on_grid(const kernel::Plan& plan, const kernel::World& world,
                                            const Launch& launch, Species species, Share share) {
  using Team = Grid<Value>;
  using Brood = kernel::MemoryBrood<Value, Value>;
  const kernel::Workspace room = workspace_for(plan, Lodging::grid, sizeof(Value), sizeof(Value));
  const Brood brood{kernel::at_byte<Value>(launch.workspaces, room.brood_genes),
                    kernel::at_byte<Value>(launch.workspaces, room.brood_fitness), plan.stride()};
  const int end = share.end > 0 ? share.end : plan.all_islands();
  Team::assemble(launch.arrivals);
  for (kernel::u64 epoch = launch.first_epoch; epoch < launch.first_epoch + launch.epochs;
       ++epoch) {
    for (int id = share.first; id < end; ++id) {
      kernel::Colony<Team, Value, Brood> colony(plan, world, id, launch.workspaces, room, brood);
      colony.work_at_home();
      kernel::run_epoch(colony, species, epoch, [] { return false; });
      Team::sync();
    }
    if (plan.judged) {
      kernel::judge<Team>(plan, world, epoch);
      Team::sync();
      if (world.verdict->stops()) {
        return;
      }
    }
  }
}

}  // namespace skerry::cuda
