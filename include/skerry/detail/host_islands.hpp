// The CPU back end: islands over threads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

#include "../kernel/colony.hpp"
#include "../kernel/judge.hpp"
#include "array.hpp"
#include "engine.hpp"

namespace skerry::detail {

/// What a thread borrows to work on an island.
template <class Gene>
struct Desk {
  int worker;
  kernel::Workspace room;
  void* memory;
  Gene* brood;
  Gene* population;  ///< For a run that does not keep populations in the world.
};

template <class Gene, class Value, class ChampionGene = Gene>
class HostIslands final : public Backend {
 public:
  using Work =
      std::function<void(const kernel::World&, const Desk<Gene>&, int island, kernel::u64)>;

  /// `blank` fills the arrays, so that a genome needs no default constructor.
  HostIslands(const Search& search, Run& run, const Gene& blank, double nanoseconds_each, Work work)
      : plan_(search.plan),
        run_(run),
        blank_(blank),
        work_(std::move(work)),
        nanoseconds_each_(nanoseconds_each),
        desks_(run.workers()),
        records_(plan_.all_islands()),
        standings_(plan_.kingdoms) {
    const bool keep = plan_.epochs() > 1;
    const Extents extents(plan_, keep);
    require_memory(static_cast<double>(extents.genes + extents.emigrants) * sizeof(Gene) +
                   static_cast<double>(extents.fitness) * sizeof(Value));
    if (keep) {
      genes_ = {extents.genes, blank};
      fitness_ = {extents.fitness, 0};
    }
    emigrants_ = {extents.emigrants, blank};
    emigrant_fitness_.resize(extents.emigrant_fitness);
    champions_ = {extents.champions, blank};
    world_ = {search.offsets.data(),
              genes_.data(),
              fitness_.data(),
              emigrants_.data(),
              emigrant_fitness_.data(),
              champions_.data(),
              records_.data(),
              standings_.data(),
              &verdict_};
  }

  kernel::u64 advance(kernel::u64 first, kernel::u64 count) override {
    for (kernel::u64 epoch = first;; ++epoch) {
      const auto steps = plan_.generations_before(epoch + 1) - plan_.generations_before(epoch) + 1;
      const double cost = static_cast<double>(steps) * plan_.population * nanoseconds_each_;
      run_.parallel(plan_.all_islands(), cost, [&](std::size_t begin, std::size_t end, int worker) {
        const Desk<Gene> desk = desk_of(worker);
        for (std::size_t island = begin; island < end; ++island) {
          work_(world_, desk, static_cast<int>(island), epoch);
        }
      });
      if (plan_.judged) {
        kernel::judge<kernel::Serial<kernel::Scalar<double>>>(plan_, world_, epoch);
      }
      if (epoch + 1 == first + count || verdict_.stops() || run_.halted()) {
        return epoch;
      }
    }
  }

  [[nodiscard]] const kernel::World& world() const override { return world_; }
  [[nodiscard]] Device device() const override { return Device::cpu; }

 private:
  struct Drawers {
    Array<std::byte> memory;
    Array<Gene> genes;
  };

  /// Each worker makes its own on first use, which puts the memory near its core.
  Desk<Gene> desk_of(int worker) {
    const kernel::Workspace room(plan_.stride(), sizeof(Value), 0, 0);
    const std::size_t genes = static_cast<std::size_t>(plan_.widest) * plan_.stride();
    Drawers& drawers = desks_[worker];
    if (drawers.memory.data() == nullptr) {
      drawers = {{room.bytes, std::byte{}}, {world_.genes != nullptr ? genes : 2 * genes, blank_}};
    }
    return {worker, room, drawers.memory.data(), drawers.genes.data(),
            drawers.genes.data() + genes};
  }

  const kernel::Plan& plan_;
  Run& run_;
  Gene blank_;
  Work work_;
  double nanoseconds_each_;
  std::vector<Drawers> desks_;
  Array<Gene> genes_;
  Array<Value> fitness_;
  Array<Gene> emigrants_;
  std::vector<double> emigrant_fitness_;
  Array<ChampionGene> champions_;
  std::vector<kernel::Record> records_;
  std::vector<kernel::Standing> standings_;
  kernel::Verdict verdict_;
  kernel::World world_;
};

/// Ends an island's epoch early when the run is called off.
struct Halted {
  const Run& run;
  bool operator()() const { return run.must_halt(); }
};

/// Sets up island `id` at a thread's desk.
template <class Team, class Gene>
SKERRY_INLINE auto settle(const kernel::Plan& plan, const kernel::World& world,
                          const Desk<Gene>& desk, int id) {
  using Value = typename Team::Value;
  using Brood = kernel::MemoryBrood<Gene, Value>;
  const Brood brood{desk.brood, kernel::at_byte<Value>(desk.memory, desk.room.brood_fitness),
                    plan.stride()};
  kernel::Colony<Team, Gene, Brood> colony(plan, world, id, desk.memory, desk.room, brood);
  colony.genes = desk.population;
  if (world.genes != nullptr) {
    colony.work_at_home();
  }
  return colony;
}

}  // namespace skerry::detail
