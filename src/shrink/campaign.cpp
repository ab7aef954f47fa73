#include "shrink/campaign.hpp"

#include <limits>

#include "skerry/detail/engine.hpp"

namespace skerry::shrinking {
namespace {

// With no limit given, a search may cost as much as this many compilations, or these seconds.
constexpr double usual_compilations = 30;
constexpr double least_work = 10;

double thousands(std::int64_t instructions) { return static_cast<double>(instructions) / 1000; }

}  // namespace

double cost_of_opening(const Unit& unit) { return 0.002 + (0.017 * thousands(unit.start.size)); }

double cost_of_trial(const Unit& unit, std::int64_t instructions) {
  return unit.subject.instructions ? 0.0003 + (0.018 * thousands(instructions))
                                   : 0.0008 + (0.045 * thousands(instructions));
}

double cost_of_whole(const Unit& unit) {
  return cost_of_opening(unit) * (unit.subject.instructions ? 1.6 : 2.4);
}

class Campaign::Stage final : public detail::Process {
 public:
  Stage(Campaign& campaign, const std::function<bool()>& epoch)
      : campaign_(campaign), epoch_(epoch) {}

  bool exhausted = false;

  void advance(kernel::u64 /*epochs*/) override {
    exhausted = !epoch_();
    ++campaign_.epochs_;
    const auto limit = campaign_.options.stop.evaluations;
    campaign_.age_by_count_ =
        limit ? static_cast<double>(campaign_.evaluations_) / static_cast<double>(*limit)
              : 1e-6 * static_cast<double>(campaign_.microseconds_) / campaign_.work_limit_;
  }

  [[nodiscard]] detail::Status status() const override {
    const bool over = exhausted || campaign_.age() >= campaign_.until_;
    return {Device::cpu, campaign_.epochs_, campaign_.evaluations_,
            over ? std::optional(StopReason::converged) : std::nullopt};
  }
  [[nodiscard]] std::vector<double> fitness() const override { return {}; }

 private:
  Campaign& campaign_;
  const std::function<bool()>& epoch_;
};

Campaign::Campaign(const ShrinkOptions& options, detail::Run& run, Crew& crew,
                   const std::vector<Unit>& units, std::optional<double> deadline)
    : options(options),
      crew(crew),
      units(units),
      // With a time limit the result depends on the machine in any case.
      islands(options.islands.value_or(deadline ? crew.size() : 4)),
      run_(run),
      began_(run.seconds()),
      deadline_(deadline) {
  for (const Unit& unit : units) {
    work_limit_ += usual_compilations * cost_of_whole(unit);
  }
  work_limit_ =
      deadline ? std::numeric_limits<double>::infinity() : std::max(work_limit_, least_work);
}

bool Campaign::evolve(std::string_view stage, double until, const std::function<bool()>& epoch) {
  until_ = until;
  Stage process(*this, epoch);
  if (!late() && age() < until) {
    drive(process, run_, {}, [&](const Summary& now) {
      if (options.progress) {
        options.progress(stage, now.seconds);
      }
    });
  }
  return process.exhausted;
}

double Campaign::age_by_clock() const {
  return deadline_ ? (run_.seconds() - began_) / std::max(*deadline_ - began_, 1e-9) : 0;
}

double Campaign::age() const { return std::max(age_by_count_, age_by_clock()); }

bool Campaign::late() const { return run_.must_halt() || age_by_clock() >= until_; }

double Campaign::total_work() const {
  const double spent = 1e-6 * static_cast<double>(microseconds_);
  if (age() > 0.03 || (options.stop.evaluations && age() > 0)) {
    return spent / age();
  }
  return deadline_ ? (*deadline_ - began_) * crew.size() : work_limit_;
}

StopReason Campaign::nearest_limit() const {
  if (age_by_clock() > age_by_count_) {
    return StopReason::time;
  }
  return options.stop.evaluations ? StopReason::evaluations : StopReason::exhausted;
}

Random Campaign::random(std::size_t island) const {
  return {{kernel::make_key(options.seed, 0), static_cast<kernel::u32>(island), epochs_}, 0};
}

std::optional<Reply> Campaign::ask(Worker& worker, const Unit& unit, Request request, double cost) {
  request.subject = unit.subject;
  const auto over = [&] { return run_.must_halt() || (until_ <= 1 && age_by_clock() >= 1); };
  // The worker may have to run the opening first.
  Reply reply = worker.ask(request, 2 + (30 * cost) + (10 * cost_of_opening(unit)), over);
  ++evaluations_;
  if (reply.error.empty()) {
    return reply;
  }
  lost_ += over() ? 0 : 1;
  return std::nullopt;
}

void Campaign::charge(double cost) { microseconds_ += static_cast<std::uint64_t>(1e6 * cost); }

}  // namespace skerry::shrinking
