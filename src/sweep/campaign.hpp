// Works through a sweep's lattice, level by level. Each game gets the cheapest of these that
// settles it: the batch with a proof for its block, the tracker, and `nash`.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sweep/alone.hpp"
#include "sweep/block_proof.hpp"
#include "sweep/tracker.hpp"

namespace skerry::sweeps {

class Campaign {
 public:
  /// `conditions` are null if the games are no batch.
  Campaign(const Sweep& sweep, const Conditions* conditions, Ledger& ledger, Alone& alone,
           detail::Run& run, const NashOptions& options);

  /// Ends early if the run must halt.
  void solve();

  [[nodiscard]] Device device() const { return gpu_ ? Device::cuda : Device::cpu; }
  [[nodiscard]] std::uint64_t evaluations() const;

 private:
  struct Worker {
    Tracker tracker;
    BlockProof proof;
    std::vector<BlockProof::Root> roots{};
  };

  void choose_device(Device wanted);
  Worker& worker(int number);
  [[nodiscard]] std::span<double> records(std::size_t begin, std::size_t end);

  void add_tile(int level, std::size_t tile);
  void solve_drafts();
  void draft_level(int level, std::size_t first);
  void solve_anchors();
  /// These are for the tiles in hand.
  void solve_batch(int level);
  void solve_rest(int level);
  /// These are for places in `games_`. Unless there is a GPU, `start` also runs Newton's method.
  void start(int level, std::size_t begin, std::size_t end, Worker& worker);
  void run_gpu(std::size_t begin);
  [[nodiscard]] bool has_root(std::size_t i);
  void collect_roots(std::size_t begin, std::size_t end, std::vector<BlockProof::Root>& roots);
  /// It is one of `together` that share the threads.
  void solve_alone(GameId game, std::size_t together, int worker_number,
                   std::span<const double> guess);

  const Sweep& sweep_;
  const Conditions* conditions_;
  Ledger& ledger_;
  Alone& alone_;
  detail::Run& run_;
  double tolerance_;
  Lattice lattice_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::optional<GpuRoots> gpu_;
  std::uint64_t gpu_games_ = 0;

  // The tiles in hand.
  std::vector<GameId> games_;
  std::vector<std::size_t> tile_starts_;  ///< In `games_`, and then its size.
  std::vector<double> records_;
  std::vector<char> started_;
};

}  // namespace skerry::sweeps
