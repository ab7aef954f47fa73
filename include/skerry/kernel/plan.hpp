// What a run will do, and the memory that its islands share. Both are plain data, so that every
// back end passes them to the same kernels.
#pragma once

#include "random.hpp"
#include "settings.hpp"

namespace skerry::kernel {

/// Rows are padded to whole GPU warps, which are also whole CPU vectors.
inline constexpr int row_multiple = 32;

struct Plan {
  Key key;
  int kingdoms = 1;
  int islands = 1;     ///< In each kingdom.
  int population = 1;  ///< On each island.
  int genes = 1;       ///< In a profile: one genome of every kingdom.
  int widest = 1;      ///< Genes in the longest genome.
  bool alike = true;   ///< Whether all genomes are that long.
  bool coded = false;  ///< Whether a brood has rows of values as well as of genes.
  Migration migration;
  Algorithm algorithm = Algorithm::genetic;
  Genetic genetic;
  Differential differential;
  u64 survey = 0;  ///< Generations of random search before the algorithm starts.
  u64 generations = 0;
  u64 first_generation = 0;  ///< Above 0 for a run that is resumed, perhaps within an epoch.
  u64 slack_epochs = 0;  ///< In these, fitness passes over some violation, and so is not judged.
  bool rivals = false;   ///< Whether fitness depends on the other kingdoms' champions.
  bool judged = false;   ///< Whether a target, a stall or a champion can end the run.
  double target = infinity<double>();
  u64 stall = ~u64{0};
  double negligible = 0;  ///< A gain in fitness below this share of it is no progress.

  [[nodiscard]] SKERRY_INLINE int stride() const { return round_up(population, row_multiple); }
  [[nodiscard]] SKERRY_INLINE int all_islands() const { return kingdoms * islands; }

  /// Whether fitness is out of date at the start of an epoch.
  [[nodiscard]] SKERRY_INLINE bool rescores() const {
    return rivals || slack_epochs > 0 || (migration.between != Topology::none && kingdoms > 1);
  }

  /// Rivals have to exist before anybody is evaluated, so then epoch 0 only spawns.
  [[nodiscard]] SKERRY_INLINE u64 epochs() const {
    const u64 interval = migration.interval;
    return greater<u64>(1, (generations + interval - 1) / interval) + (rivals ? 1 : 0);
  }

  /// Without rivals, the epoch in which a generation is bred.
  [[nodiscard]] SKERRY_INLINE u64 epoch_of(u64 generation) const {
    return generation == 0 ? 0 : (generation - 1) / static_cast<u64>(migration.interval);
  }

  /// The generations that are complete when `epoch` starts.
  [[nodiscard]] SKERRY_INLINE u64 generations_before(u64 epoch) const {
    const u64 bred = rivals && epoch > 0 ? epoch - 1 : epoch;
    return lesser(bred * static_cast<u64>(migration.interval), generations);
  }
};

/// An island's state at the end of its latest epoch.
struct Record {
  double fitness = 0;  ///< Its champion's.
  u64 generation = 0;
  u64 evaluations = 0;
  bool satisfied = false;  ///< Whether the user's test accepted its champion.
};

/// When a kingdom last made progress.
struct Standing {
  double fitness = 0;
  u64 generation = 0;
};

/// Which stopping rules hold after the latest epoch.
struct Verdict {
  u64 epoch = 0;
  bool target = false;
  bool stall = false;
  bool satisfied = false;

  [[nodiscard]] SKERRY_INLINE bool stops() const { return target || stall || satisfied; }
};

/// Whatever one island reads of another exists twice. An epoch reads the half that the epoch
/// before it wrote, so islands never race, however they are scheduled.
struct World {
  const int* offsets = nullptr;  ///< Each kingdom's first gene in a profile, then the total.
  void* genes = nullptr;         ///< [kingdom][island][gene][individual]; null for a single epoch.
  void* fitness = nullptr;       ///< [kingdom][island][individual]; null with `genes`.
  void* emigrants = nullptr;     ///< [half][kingdom][island][rank][gene]
  double* emigrant_fitness = nullptr;  ///< [half][kingdom][island][rank]
  void* champions = nullptr;           ///< [half][island][gene of the profile]
  Record* records = nullptr;           ///< [kingdom][island]
  Standing* standings = nullptr;       ///< [kingdom]
  Verdict* verdict = nullptr;
};

/// A GPU would wait for `offsets` at the start of every epoch, so they are read only if need be.
SKERRY_INLINE int first_gene(const Plan& plan, const World& world, int kingdom) {
  return plan.alike ? kingdom * plan.widest : world.offsets[kingdom];
}

SKERRY_INLINE int width_of(const Plan& plan, const World& world, int kingdom) {
  return plan.alike ? plan.widest : world.offsets[kingdom + 1] - world.offsets[kingdom];
}

/// The genomes on all islands before `island`, in genes per individual.
SKERRY_INLINE u64 genes_before(const Plan& plan, const World& world, Island island) {
  return static_cast<u64>(first_gene(plan, world, island.kingdom)) * plan.islands +
         static_cast<u64>(island.index) * width_of(plan, world, island.kingdom);
}

/// Where the champions of the islands numbered `index` start, as `epoch` left them.
SKERRY_INLINE u64 champions_at(const Plan& plan, u64 epoch, int index) {
  return ((epoch & 1) * plan.islands + index) * plan.genes;
}

}  // namespace skerry::kernel
