// An island at work: its population, its brood of offspring, and scratch rows.
#pragma once

#include "plan.hpp"

namespace skerry::kernel {

/// Offspring in memory, a row for each gene.
template <class Gene, class Value>
struct MemoryBrood {
  static constexpr bool in_memory = true;
  Gene* genes;
  Value* scores;
  int stride;

  [[nodiscard]] SKERRY_INLINE Gene* gene(int k, int i) const { return genes + (k * stride + i); }
  [[nodiscard]] SKERRY_INLINE Value* fitness(int i) const { return scores + i; }

  template <class F>
  static SKERRY_INLINE void each_gene(Genes part, F f) {
    for (int k = part.begin; k < part.end; ++k) {
      f(k);
    }
  }
};

/// One offspring in the registers of a GPU thread, for a block with a thread per individual.
template <class Value, int Widest>
struct RegisterBrood {
  static constexpr bool in_memory = false;
  Value genes[Widest];  // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array.
  Value score;

  SKERRY_INLINE Value* gene(int k, int /*i*/) { return genes + k; }
  SKERRY_INLINE Value* fitness(int /*i*/) { return &score; }

  /// Unrolled, because a register cannot be indexed at run time.
  template <class F>
  static SKERRY_INLINE void each_gene(Genes part, F f) {
    SKERRY_UNROLL
    for (int k = 0; k < Widest; ++k) {
      if (k < part.end) {
        f(k);
      }
    }
  }
};

/// Byte offsets into the memory that a back end lends to the island at work.
struct Workspace {
  u64 pool = 0;
  u64 bracket, scratch, brood_fitness, fitness, genes, brood_genes, bytes;

  /// The last two arguments are 0 for whatever is kept elsewhere.
  SKERRY_INLINE Workspace(int stride, u64 number_bytes, u64 genome_bytes, u64 brood_bytes)
      : bracket(pool + row(stride, number_bytes)),
        scratch(bracket + row(stride, number_bytes)),
        brood_fitness(scratch + 2 * row(stride, number_bytes)),
        fitness(brood_fitness + row(stride, number_bytes)),
        genes(fitness + row(stride, number_bytes)),
        brood_genes(genes + row(stride, genome_bytes)),
        bytes(brood_genes + row(stride, brood_bytes)) {}

  static constexpr u64 alignment = 128;

 private:
  static SKERRY_INLINE u64 row(int stride, u64 bytes) {
    return round_up(static_cast<u64>(stride) * bytes, alignment);
  }
};

template <class T>
SKERRY_INLINE T* at_byte(void* base, u64 offset) {
  return reinterpret_cast<T*>(static_cast<char*>(base) + offset);
}

template <class TeamType, class GeneType, class Brood>
struct Colony {
  using Team = TeamType;
  using Gene = GeneType;
  using Value = typename Team::Value;
  using Slot = typename Team::Slot;

  const Plan& plan;
  const World& world;
  Island island;
  int id;      ///< Among the islands of all kingdoms.
  int first;   ///< The place of its genomes in a profile.
  int width;   ///< Genes in a genome.
  int stride;  ///< From one gene's row to the next.
  Gene* genes;
  Value* fitness;  ///< Finite, or minus infinity.
  Slot* pool;      ///< The parents that selection chose.
  Slot* bracket;   ///< Room for a knock-out that must leave the pool alone.
  Value* scratch;  ///< Two rows.
  Brood brood;

  /// Starts with the population in the workspace.
  SKERRY_INLINE Colony(const Plan& the_plan, const World& the_world, int the_id, void* memory,
                       const Workspace& room, Brood the_brood)
      : plan(the_plan),
        world(the_world),
        island{the_id / the_plan.islands, the_id % the_plan.islands},
        id(the_id),
        first(first_gene(the_plan, the_world, island.kingdom)),
        width(width_of(the_plan, the_world, island.kingdom)),
        stride(the_plan.stride()),
        genes(at_byte<Gene>(memory, room.genes)),
        fitness(at_byte<Value>(memory, room.fitness)),
        pool(at_byte<Slot>(memory, room.pool)),
        bracket(at_byte<Slot>(memory, room.bracket)),
        scratch(at_byte<Value>(memory, room.scratch)),
        brood(the_brood) {}

  /// Where the world keeps this island between epochs.
  [[nodiscard]] SKERRY_INLINE Gene* home_genes() const {
    return static_cast<Gene*>(world.genes) + genes_before(plan, world, island) * stride;
  }
  [[nodiscard]] SKERRY_INLINE Value* home_fitness() const {
    return static_cast<Value*>(world.fitness) + static_cast<u64>(id) * stride;
  }
  SKERRY_INLINE void work_at_home() {
    genes = home_genes();
    fitness = home_fitness();
  }

  [[nodiscard]] SKERRY_INLINE Genes genome() const { return {0, width}; }
  [[nodiscard]] SKERRY_INLINE Gene* row(int k) const { return genes + k * stride; }

  [[nodiscard]] SKERRY_INLINE Moment moment(Purpose purpose, u64 generation) const {
    return {plan.key, static_cast<u32>(id), generation, purpose};
  }
  [[nodiscard]] SKERRY_INLINE Stream<Team> stream(Purpose purpose, u64 generation, int i) const {
    return {moment(purpose, generation), Team::iota(i)};
  }
};

}  // namespace skerry::kernel
