#include "skerry/optimize.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/files.hpp"
#include "optimize/checkpoint.hpp"
#include "optimize/finish.hpp"
#include "optimize/venue.hpp"
#include "skerry/error.hpp"

namespace skerry {
namespace {

using namespace detail;

/// Writes the checkpoint as often as costs a tenth of the time at most.
class Keeper {
 public:
  Keeper(const Job& job, Venue venue, Campaign& campaign)
      : job_(job), venue_(venue), campaign_(campaign) {}

  void save(bool last) {
    constexpr double least_gap = 0.1;
    const double before = job_.run.seconds();
    // A run in which everything failed must not be remembered once its cause is mended.
    if (!job_.options.checkpoint || (!last && before < due_) ||
        campaign_.fitness().front() == lost) {
      return;
    }
    io::write_file(*job_.options.checkpoint,
                   save_search(job_.problem, job_.options, venue_, campaign_));
    const double after = job_.run.seconds();
    due_ = after + std::max(job_.problem.costly ? 0 : least_gap, 9 * (after - before));
  }

 private:
  const Job& job_;
  Venue venue_;
  Campaign& campaign_;
  double due_ = 0;
};

std::vector<Candidate> best_of(Job& job, Venue venue, const Campaign& campaign) {
  std::vector<Candidate> found = campaign.best();
  if (venue == Venue::gpu_whole) {
    found.insert(found.end(), job.setting.starts.begin(), job.setting.starts.end());
  }
  const bool exact = venue == Venue::cpu && job.options.precision == Precision::f64;
  return exact ? found : verified(job, found);
}

/// Nothing but its results tells whether a caller's function is the one that a checkpoint was for.
void require_same_function(Job& job, const Campaign& campaign, const SavedSearch& saved) {
  std::vector<Candidate> best =
      saved.venue() == Venue::cpu &&
              dynamic_cast<const BatchModel*>(job.problem.model().get()) != nullptr
          ? campaign.best()
          : std::vector<Candidate>();
  best.resize(std::min<std::size_t>(best.size(), 1));
  const auto differ = [](const std::vector<Candidate>& a, const std::vector<Candidate>& b) {
    return !a.empty() &&
           std::abs(a[0].outputs[0] - b[0].outputs[0]) > 1e-6 * std::abs(a[0].outputs[0]) + 1e-12;
  };
  // One that differs from itself is noisy, and tells nothing.
  if (const auto now = verified(job, best);
      differ(now, best) && !differ(now, verified(job, best))) {
    saved.refuse("the function gives another value at its best point");
  }
}

void report_progress(Job& job, Venue venue, const Campaign& campaign, const Summary& now) {
  const Goals& goals = job.problem.goals();
  const double fitness = campaign.fitness().front();
  const double least = job.options.precision == Precision::f32 ? kernel::least_feasible<float>
                                                               : kernel::least_feasible<double>;
  const bool known =
      goals.objectives == 1 && (goals.constrained() ? fitness >= least : fitness > lost);
  const auto result = [&] {
    return job.result(now, best_of(job, venue, campaign), campaign.failures());
  };
  job.options.progress({now.generations, now.evaluations, now.seconds,
                        known ? -job.sign(0) * fitness : std::numeric_limits<double>::quiet_NaN(),
                        std::ref(result)});
}

}  // namespace

OptimizeResult optimize(const Problem& problem, const OptimizeOptions& options) {
  if (!problem.model()) {
    throw Error("the problem has no function: give it one, or ask and tell with an Optimizer");
  }
  Job job(problem, options);
  return optimize(job);
}

OptimizeResult detail::optimize(Job& job) {
  const OptimizeOptions& options = job.options;
  auto saved = open_checkpoint(job.problem, options);
  const Venue venue = choose_venue(job, saved);
  const u64 allowance = polishing_allowance(job);
  u64 spent = 0;
  const auto campaign = open_campaign(job, venue, options.stop.evaluations ? allowance : 0, spent);
  if (saved) {
    saved->restore(*campaign);
    require_same_function(job, *campaign, *saved);
  }

  Keeper keeper(job, venue, *campaign);
  Summary summary = drive(*campaign, job.run, options.stop, [&](const Summary& now) {
    keeper.save(false);
    if (options.progress) {
      report_progress(job, venue, *campaign, now);
    }
  });
  keeper.save(true);

  std::vector<Candidate> found = best_of(job, venue, *campaign);
  summary.evaluations += spent + polish(job, found, allowance);
  summary.seconds = job.run.seconds();
  OptimizeResult result = job.result(summary, std::move(found), campaign->failures());
  result.resumed = saved.has_value();
  return result;
}

}  // namespace skerry
