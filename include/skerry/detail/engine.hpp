// The engine's loop, and its contract with the back ends.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "../kernel/plan.hpp"
#include "run.hpp"

namespace skerry::detail {

/// A checked search.
struct Search {
  static constexpr kernel::u64 max_generations =
      (kernel::u64{1} << 40) - 1;  ///< The random counter's.

  kernel::Plan plan;
  std::vector<int> offsets;  ///< See `kernel::World`.
  StopReason at_the_end =
      StopReason::generations;  ///< The limit that set the number of generations.

  /// Checks `options` against the kingdoms' genomes, whose places in a profile are `offsets`.
  /// With `judges_champions`, the species has a stopping rule of its own.
  Search(const Options& options, std::vector<int> offsets, bool rivals,
         bool judges_champions = false, kernel::u64 slack_epochs = 0);

  /// A guess at the time that one core would need.
  [[nodiscard]] double core_seconds(double nanoseconds_each, const Stop& stop) const;
};

/// The offsets of genomes that are one gene each.
std::vector<int> single_genes(int kingdoms);

/// How many elements each array of a `kernel::World` has.
struct Extents {
  std::size_t genes, fitness, emigrants, emigrant_fitness, champions;

  /// A run of one epoch need not `keep` its populations.
  Extents(const kernel::Plan& plan, bool keep);
};

/// Refuses a run that cannot fit in this machine's memory.
void require_memory(double bytes);

/// Where a search stands between two epochs.
struct Status {
  Device device = Device::cpu;
  kernel::u64 generations = 0;
  kernel::u64 evaluations = 0;
  std::optional<StopReason> stop{};  ///< The rule or limit that has ended it, if one has.
};

/// A search, as the loop sees it.
class Process {
 public:
  virtual ~Process() = default;

  /// Runs some of the next `epochs`, and never past a rule or a limit of its own.
  virtual void advance(kernel::u64 epochs) = 0;
  [[nodiscard]] virtual Status status() const = 0;
  /// The best in each kingdom.
  [[nodiscard]] virtual std::vector<double> fitness() const = 0;
};

/// Runs a search to its end. `observe` sees it now and then, at moments that depend on the clock.
Summary drive(Process& process, Run& run, const Stop& stop,
              const std::function<void(const Summary&)>& observe = {});

/// Where islands run in lock-step.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Runs up to `count` epochs from `first`, and returns the last that ran.
  virtual kernel::u64 advance(kernel::u64 first, kernel::u64 count) = 0;
  /// The records, champions and verdict in the host's memory.
  [[nodiscard]] virtual const kernel::World& world() const = 0;
  [[nodiscard]] virtual Device device() const = 0;
};

/// The state of a search between two epochs.
struct Snapshot : Summary {
  const kernel::Plan* plan = nullptr;
  const kernel::World* world = nullptr;
  kernel::u64 epoch = 0;

  /// One champion of each kingdom, from the islands numbered `index`.
  template <class Gene>
  [[nodiscard]] std::span<const Gene> profile(int index) const {
    return {static_cast<const Gene*>(world->champions) + champions_at(*plan, epoch, index),
            static_cast<std::size_t>(plan->genes)};
  }
  [[nodiscard]] const kernel::Record& record(Island island) const {
    return world->records[island.kingdom * plan->islands + island.index];
  }
  [[nodiscard]] double fitness(Island island) const { return record(island).fitness; }
  /// A champion that the user's rule accepted comes before any other.
  [[nodiscard]] Island fittest(int kingdom) const;
};

/// The islands of a back end, which follow a plan.
class Lockstep final : public Process {
 public:
  Lockstep(const Search& search, Backend& backend) : search_(search), backend_(backend) {}

  void advance(kernel::u64 epochs) override;
  [[nodiscard]] Status status() const override;
  [[nodiscard]] std::vector<double> fitness() const override;
  [[nodiscard]] Snapshot snapshot(const Summary& summary = {}) const;

  kernel::u64 next_epoch = 0;

 private:
  const Search& search_;
  Backend& backend_;
};

using Observer = std::function<void(const Snapshot&)>;

/// Drives a back end. The snapshot points into `search` and `backend`.
Snapshot drive(const Search& search, Backend& backend, Run& run, const Stop& stop,
               const Observer& observe = {});

}  // namespace skerry::detail
