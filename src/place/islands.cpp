#include "place/islands.hpp"

#include <algorithm>
#include <atomic>
#include <climits>
#include <limits>

#include "skerry/detail/engine.hpp"

namespace skerry::placement {
namespace {

using kernel::u64;

constexpr u64 max_epoch_effort = 400'000;  // Some milliseconds.
constexpr u64 least_epochs = 100;

class Islands final : public detail::Process {
 public:
  Islands(Campaign& campaign, const Stage& stage,
          const std::function<std::unique_ptr<Improver>()>& make)
      : campaign_(campaign),
        stage_(stage),
        // With a time limit the result depends on the machine in any case.
        islands_(campaign.options.islands.value_or(stage.seconds ? campaign.run.workers() : 2)) {
    each([&](std::size_t island) { islands_[island] = make(); });
    start_ = campaign.run.seconds();
  }

  void advance(u64 /*epochs*/) override {
    const u64 effort = std::min(max_epoch_effort, stage_.effort / least_epochs + 1);
    const double now = age();
    std::atomic<u64> spent = 0;
    each([&](std::size_t island) {
      Random random = campaign_.random(static_cast<int>(island), epochs_);
      spent += std::max<u64>(effort, islands_[island]->improve(effort, now, random));
    });
    evaluations_ += spent;
    ++epochs_;
    if (best().cost() < record_) {
      record_ = best().cost();
      record_at_ = evaluations_;
    }
    for (std::size_t i = 0; i < islands_.size(); ++i) {
      const Improver& neighbour = *islands_[(i + 1) % islands_.size()];
      if (neighbour.cost() < islands_[i]->cost()) {
        islands_[i]->welcome(neighbour.emigrant(), neighbour.cost());
      }
    }
  }

  [[nodiscard]] detail::Status status() const override {
    const bool stalled =
        stage_.patience && evaluations_ - record_at_ > *stage_.patience * islands_.size();
    const bool over = stalled || best().finished() || age() >= 1;
    return {Device::cpu, epochs_, evaluations_,
            over ? std::optional(StopReason::converged) : std::nullopt};
  }
  [[nodiscard]] std::vector<double> fitness() const override { return {-best().cost()}; }

  [[nodiscard]] const Improver& best() const {
    return **std::ranges::min_element(islands_, {}, &Improver::cost);
  }

 private:
  [[nodiscard]] double age() const {
    const double worked = static_cast<double>(evaluations_) /
                          static_cast<double>(std::max<u64>(1, stage_.effort * islands_.size()));
    const double timed = stage_.seconds ? (campaign_.run.seconds() - start_) / *stage_.seconds : 0;
    return std::min(1.0, std::max(worked, timed));
  }

  template <class F>
  void each(F work) {
    const double nanoseconds = 0.1 * static_cast<double>(stage_.effort);
    campaign_.run.parallel(islands_.size(), nanoseconds,
                           [&](std::size_t begin, std::size_t end, int) {
                             for (std::size_t island = begin; island < end; ++island) {
                               work(island);
                             }
                           });
  }

  Campaign& campaign_;
  Stage stage_;
  std::vector<std::unique_ptr<Improver>> islands_;
  double start_ = 0;
  u64 epochs_ = 0;
  u64 evaluations_ = 0;
  double record_ = std::numeric_limits<double>::infinity();
  u64 record_at_ = 0;
};

}  // namespace

int Campaign::max_moves() const { return options.max_moves.value_or(INT_MAX); }

Random Campaign::random(int island, std::uint64_t epoch) const {
  return {{kernel::make_key(options.seed, stages), static_cast<kernel::u32>(island), epoch}, 0};
}

Seats Campaign::evolve(const Stage& stage, const std::function<std::unique_ptr<Improver>()>& make) {
  ++stages;
  Islands islands(*this, stage, make);
  if (!run.must_halt() && !islands.best().finished()) {
    const Summary done = drive(islands, run, {}, [&](const Summary& now) {
      if (options.progress) {
        options.progress(stage.name, now.seconds);
      }
    });
    summary.generations += done.generations;
    summary.evaluations += done.evaluations;
  }
  return islands.best().emigrant();
}

}  // namespace skerry::placement
