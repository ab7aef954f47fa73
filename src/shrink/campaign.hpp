// What all the stages of a search share: the workers, the budget and the engine's loop.
#pragma once

#include <atomic>

#include "shrink/unit.hpp"
#include "skerry/random.hpp"

namespace skerry::shrinking {

// Costs are in seconds on a typical core, reckoned from counts of instructions. So they are the
// same in every run, whatever a worker happens to remember.
double cost_of_opening(const Unit& unit);
double cost_of_trial(const Unit& unit, std::int64_t instructions);
double cost_of_whole(const Unit& unit);

class Campaign {
 public:
  /// `deadline` is on the run's clock.
  Campaign(const ShrinkOptions& options, detail::Run& run, Crew& crew,
           const std::vector<Unit>& units, std::optional<double> deadline);

  const ShrinkOptions& options;
  Crew& crew;
  const std::vector<Unit>& units;
  const std::size_t islands;

  /// Runs epochs until one returns false or the age is `until`. True if it was the former.
  bool evolve(std::string_view stage, double until, const std::function<bool()>& epoch);

  /// The share of the budget that was spent when this epoch began, or by the clock now.
  [[nodiscard]] double age() const;
  /// Whether a job should break off, which only the clock or an interrupt can decide.
  [[nodiscard]] bool late() const;
  /// A guess at all the work that the budget buys.
  [[nodiscard]] double total_work() const;
  [[nodiscard]] StopReason nearest_limit() const;
  [[nodiscard]] bool timed() const { return deadline_.has_value(); }
  [[nodiscard]] double seconds() const { return run_.seconds(); }

  [[nodiscard]] Random random(std::size_t island) const;

  /// Nothing if the candidate was lost. `cost` only sets the time-out.
  std::optional<Reply> ask(Worker& worker, const Unit& unit, Request request, double cost);
  void charge(double cost);

  [[nodiscard]] std::uint64_t epochs() const { return epochs_; }
  [[nodiscard]] std::uint64_t evaluations() const { return evaluations_; }
  [[nodiscard]] std::uint64_t lost() const { return lost_; }

 private:
  class Stage;

  [[nodiscard]] double age_by_clock() const;

  detail::Run& run_;
  double began_;
  std::optional<double> deadline_;
  double work_limit_ = 0;
  double until_ = 1;
  double age_by_count_ = 0;
  std::uint64_t epochs_ = 0;
  std::atomic<std::uint64_t> microseconds_ = 0;  ///< Whole, so that their sum has no order.
  std::atomic<std::uint64_t> evaluations_ = 0;
  std::atomic<std::uint64_t> lost_ = 0;
};

}  // namespace skerry::shrinking
