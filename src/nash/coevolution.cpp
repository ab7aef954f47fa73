// The Nash genetic algorithm of Sefrioui and Periaux (2000), on islands. Each player's kingdom
// evolves against the champions of the matching islands, which change at every migration. It
// converges where repeated best responses do, and is here as the baseline.
#include "nash/solver.hpp"

#include "skerry/error.hpp"

namespace skerry::games {
namespace {

Options engine_options(const NashOptions& user) {
  constexpr std::uint64_t default_generations = 2500;
  Options options{.seed = user.seed,
                  .islands = user.islands.value_or(4),
                  .population = user.population.value_or(128),
                  .migration = user.migration.value_or(Migration{}),
                  .genetic = user.genetic,
                  .stop = user.stop};
  Stop& stop = options.stop;
  if (!stop.generations && !stop.evaluations && !stop.seconds) {
    stop.generations = default_generations;
  }
  return options;
}

Vector profile_of(const Match& match, const detail::Snapshot& snapshot, int index) {
  return match.clamp(
      Eigen::Map<const Vector>(snapshot.profile<double>(index).data(), match.box.size()));
}

}  // namespace

Coevolved coevolve(Match& match, Examiner& examiner) {
  if (!match.rules.plain() || match.frugal) {
    throw Error(
        "plain co-evolution is for real variables with no constraints, and payoffs that are cheap "
        "and exact; use the default method");
  }
  const Options options = engine_options(match.options);
  const detail::Search search(options, match.box.offsets, true);
  const detail::RealProblem problem{match.box, match.objective, match.options.precision};
  match.choose_device(search.core_seconds(detail::nanoseconds_each(problem), options.stop));
  const auto backend = detail::make_real_islands(search, problem, match.device, match.run);

  // Looks come by the clock, so their evaluations must stay out of the count.
  const std::uint64_t before = match.evaluations;
  const auto observe = [&](const detail::Snapshot& now) {
    if (match.options.progress) {
      match.latest_regret = examiner.glance(profile_of(match, now, 0)).regret();
      match.evaluations = before;
      match.report("evolving", now.evaluations);
    }
  };
  const detail::Snapshot end = detail::drive(search, *backend, match.run, options.stop, observe);
  match.evaluations += end.evaluations;
  match.generations += end.generations;

  // Matching islands have adapted to each other, so their champions are taken together.
  constexpr int max_compared = 16;
  match.lift_limits();  // They were for the evolution. Its result is checked all the same.
  Examined best = examiner.glance(profile_of(match, end, 0));
  for (int index = 1; index < std::min(options.islands, max_compared); ++index) {
    if (Examined other = examiner.glance(profile_of(match, end, index));
        other.regret() < best.regret()) {
      best = std::move(other);
    }
  }
  return {best.profile, end.stop};
}

}  // namespace skerry::games
