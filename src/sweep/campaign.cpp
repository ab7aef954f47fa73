#include "sweep/campaign.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "skerry/error.hpp"

namespace skerry::sweeps {
namespace {

/// Guesses that only share out the work.
constexpr double tile_nanoseconds = 1e6;
constexpr double game_nanoseconds = 1e5;
/// The numbers in the records that are in hand at once.
constexpr std::size_t cpu_numbers = 1 << 20;
constexpr std::size_t gpu_numbers = 1 << 22;
constexpr std::size_t games_in_a_draft_block = 512;
/// A root takes about three evaluations, but the GPU saves only a part of a sweep's time. With this
/// weight it is chosen from about where it overtakes 16 cores.
constexpr double weight_of_a_root = 0.5;

}  // namespace

Campaign::Campaign(const Sweep& sweep, const Conditions* conditions, Ledger& ledger, Alone& alone,
                   detail::Run& run, const NashOptions& options)
    : sweep_(sweep),
      conditions_(conditions),
      ledger_(ledger),
      alone_(alone),
      run_(run),
      tolerance_(options.tolerance),
      lattice_(sweep.axes),
      workers_(run.workers()) {
  choose_device(options.device);
}

void Campaign::choose_device(Device wanted) {
  if (conditions_ == nullptr || conditions_->system.unknowns > GpuRoots::max_unknowns) {
    if (wanted == Device::cuda) {
      throw Error(fmt::format(
          "the GPU sweeps formulas with up to {} variables, constraints and kinks, where no count, "
          "size or subscript is swept; this sweep needs the CPU",
          GpuRoots::max_unknowns));
    }
    return;
  }
  const double n = conditions_->system.unknowns;
  const double nanoseconds = conditions_->model->nanoseconds().value_or(0) + n * n * (4 + n / 6);
  const double core_seconds =
      1e-9 * nanoseconds * weight_of_a_root * static_cast<double>(sweep_.rows.size());
  if (detail::choose_device(wanted, detail::GpuCode{.function = {}, .tailored = true}, core_seconds,
                            run_) == Device::cuda) {
    gpu_.emplace(*conditions_, run_);
  }
}

Campaign::Worker& Campaign::worker(int number) {
  if (!workers_[number]) {
    workers_[number] = std::make_unique<Worker>(Tracker(*conditions_, ledger_, run_, tolerance_),
                                                BlockProof(*conditions_, ledger_, tolerance_));
  }
  return *workers_[number];
}

std::span<double> Campaign::records(std::size_t begin, std::size_t end) {
  const std::size_t each = conditions_->system.record();
  return std::span(records_).subspan(begin * each, (end - begin) * each);
}

std::uint64_t Campaign::evaluations() const {
  std::uint64_t count = alone_.evaluations + gpu_games_;
  for (const auto& one : workers_) {
    count += one ? one->tracker.roots.evaluations + one->tracker.boxes : 0;
  }
  return count;
}

void Campaign::solve_alone(GameId game, std::size_t together, int worker_number,
                           std::span<const double> guess) {
  if (!run_.must_halt()) {
    alone_.solve(game, std::max(1, static_cast<int>(workers_.size() / together)), guess);
  }
  if (conditions_ != nullptr) {
    worker(worker_number).tracker.adopt(game);
  }
}

/// Each follows the one before it. Where that keeps failing, ever more are solved side by side.
void Campaign::solve_anchors() {
  games_.clear();
  add_tile(0, 0);
  std::size_t wave = conditions_ != nullptr ? 1 : games_.size();
  for (std::size_t next = 0; next < games_.size() && !run_.must_halt();) {
    std::vector<double> guess;
    if (conditions_ != nullptr) {
      Tracker& tracker = worker(0).tracker;
      if (tracker.settle(games_[next], lattice_.parents(0, games_[next]))) {
        ++next;
        wave = 1;
        continue;
      }
      guess = tracker.doubtful();
    }
    const std::size_t count = guess.empty() ? std::min(wave, games_.size() - next) : 1;
    run_.parallel(count, 10 * game_nanoseconds,
                  [&](std::size_t begin, std::size_t end, int number) {
                    for (std::size_t i = begin; i < end; ++i) {
                      solve_alone(games_[next + i], count, number, guess);
                    }
                  });
    wave = 2 * count;
    next += count;
  }
}

void Campaign::start(int level, std::size_t begin, std::size_t end, Worker& worker) {
  for (std::size_t i = begin; i < end; ++i) {
    const std::span<double> record = records(i, i + 1);
    started_[i] = static_cast<char>(
        worker.tracker.start(games_[i], lattice_.parents(level, games_[i]), record.data()));
    if (started_[i] == 0) {
      // Newton's method gives up on this at once.
      std::ranges::fill(record, std::numeric_limits<double>::quiet_NaN());
    }
  }
  if (!gpu_) {
    worker.tracker.roots.solve(records(begin, end));
  }
}

void Campaign::run_gpu(std::size_t begin) {
  if (gpu_ && !run_.must_halt()) {
    gpu_->solve(records(begin, games_.size()));
    gpu_games_ += games_.size() - begin;
  }
}

bool Campaign::has_root(std::size_t i) {
  const double* record = records(i, i + 1).data();
  return started_[i] != 0 && conditions_->at_rest(record) && conditions_->is_lawful(record);
}

void Campaign::collect_roots(std::size_t begin, std::size_t end,
                             std::vector<BlockProof::Root>& roots) {
  roots.clear();
  for (std::size_t i = begin; i < end && conditions_->family.game.rules().domains.empty(); ++i) {
    if (has_root(i)) {
      roots.push_back({games_[i], records(i, i + 1).data(), lattice_.place(games_[i])});
    }
  }
}

/// Adds the games that are not yet done.
void Campaign::add_tile(int level, std::size_t tile) {
  const auto first = std::ssize(games_);
  lattice_.add_tile(level, tile, games_);
  games_.erase(std::remove_if(games_.begin() + first, games_.end(),
                              [&](GameId game) { return sweep_.rows[game].done; }),
               games_.end());
  started_.resize(games_.size());
  if (conditions_ != nullptr) {
    records_.resize(std::max(records_.size(), games_.size() * conditions_->system.record()));
  }
}

void Campaign::draft_level(int level, std::size_t first) {
  const auto draft = [&](std::size_t i) {
    if (has_root(i)) {
      ledger_.draft(games_[i], records(i, i + 1).data());
    }
  };
  if (level == 0) {
    for (std::size_t i = first; i < games_.size(); ++i) {
      started_[i] = static_cast<char>(
          worker(0).tracker.trace(games_[i], lattice_.parents(0, games_[i]), records(i, i + 1)));
      draft(i);
    }
    return;
  }
  constexpr std::size_t each = 64;
  run_.parallel((games_.size() - first + each - 1) / each, game_nanoseconds,
                [&](std::size_t begin, std::size_t end, int number) {
                  start(level, first + begin * each, std::min(first + end * each, games_.size()),
                        worker(number));
                });
  run_gpu(first);
  for (std::size_t i = run_.must_halt() ? games_.size() : first; i < games_.size(); ++i) {
    draft(i);
  }
}

/// The games of a coarse level are too far apart to share a proof. So the first levels follow one
/// another unchecked, and are then proved together. Any that fail are done again in their turn.
void Campaign::solve_drafts() {
  const std::size_t most_games = cpu_numbers / conditions_->system.record() / 4;
  games_.clear();
  for (int level = 0; level < lattice_.levels() && games_.size() < most_games && !run_.must_halt();
       ++level) {
    const std::size_t first = games_.size();
    for (std::size_t tile = 0; tile < lattice_.tiles(level); ++tile) {
      add_tile(level, tile);
    }
    draft_level(level, first);
  }
  std::vector<BlockProof::Root> roots;
  collect_roots(0, run_.must_halt() ? 0 : games_.size(), roots);
  std::vector<std::span<BlockProof::Root>> blocks;
  BlockProof::divide(roots, games_in_a_draft_block, blocks);
  run_.parallel(blocks.size(), tile_nanoseconds,
                [&](std::size_t begin, std::size_t end, int number) {
                  for (std::size_t block = begin; block < end && !run_.must_halt(); ++block) {
                    worker(number).proof.prove(blocks[block]);
                  }
                });
  for (const GameId game : games_) {
    ledger_.withdraw(game);
  }
}

void Campaign::solve_batch(int level) {
  const auto each_tile = [&](bool starts, bool proves) {
    run_.parallel(tile_starts_.size() - 1, tile_nanoseconds,
                  [&](std::size_t begin, std::size_t end, int number) {
                    Worker& one = worker(number);
                    for (std::size_t tile = begin; tile < end && !run_.must_halt(); ++tile) {
                      if (starts) {
                        start(level, tile_starts_[tile], tile_starts_[tile + 1], one);
                      }
                      if (proves) {
                        collect_roots(tile_starts_[tile], tile_starts_[tile + 1], one.roots);
                        one.proof.prove(one.roots);
                      }
                    }
                  });
  };
  // On the CPU a tile is proved while it is still in the cache.
  each_tile(true, !gpu_);
  if (gpu_) {
    run_gpu(0);
    each_tile(false, true);
  }
}

void Campaign::solve_rest(int level) {
  std::vector<std::size_t> rest;
  for (std::size_t i = 0; i < games_.size(); ++i) {
    if (!sweep_.rows[games_[i]].done) {
      rest.push_back(i);
    }
  }
  run_.parallel(rest.size(), game_nanoseconds, [&](std::size_t begin, std::size_t end, int number) {
    for (std::size_t r = begin; r < end && !run_.must_halt(); ++r) {
      const std::size_t i = rest[r];
      if (conditions_ == nullptr || started_[i] == 0) {
        solve_alone(games_[i], rest.size(), number, {});
        continue;
      }
      Tracker& tracker = worker(number).tracker;
      if (!tracker.settle(games_[i], lattice_.parents(level, games_[i]), records(i, i + 1))) {
        solve_alone(games_[i], rest.size(), number, tracker.doubtful());
      }
    }
  });
}

void Campaign::solve() {
  solve_alone(0, 1, 0, {});
  if (ledger_.leads(0) && conditions_->family.game.rules().domains.empty()) {
    solve_drafts();
  }
  solve_anchors();
  const std::size_t each = conditions_ != nullptr ? conditions_->system.record() : 1;
  const std::size_t most_games = (gpu_ ? gpu_numbers : cpu_numbers) / each;
  for (int level = 1; level < lattice_.levels(); ++level) {
    for (std::size_t tile = 0; tile < lattice_.tiles(level) && !run_.must_halt();) {
      games_.clear();
      tile_starts_ = {0};
      while (tile < lattice_.tiles(level) &&
             (games_.size() < most_games || tile_starts_.size() <= 4 * workers_.size())) {
        add_tile(level, tile++);
        tile_starts_.push_back(games_.size());
      }
      if (conditions_ != nullptr) {
        solve_batch(level);
      }
      solve_rest(level);
    }
  }
}

}  // namespace skerry::sweeps
