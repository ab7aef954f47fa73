#include "nash/evolve_profiles.hpp"

namespace skerry::games {

Vector profile_of(const Match& match, const detail::Batch<double>& batch, int i, int size) {
  using Genome = Eigen::Map<const Vector, 0, Eigen::InnerStride<>>;
  const Genome genome(batch.genes + i, size, Eigen::InnerStride<>(batch.stride));
  return match.clamp(genome.replicate(match.box.size() / size, 1));
}

Vector evolve_profiles(Match& match, const detail::Objective& fitness, const Vector& start,
                       Options options, std::string_view stage, const Vector& reach) {
  const auto size = static_cast<int>(start.size());
  const auto cut = [&](const Vector& bounds, double sign) {
    return as_list((reach.size() > 0 ? match.clamp(sign * reach) : bounds).head(size));
  };
  const detail::Box box{{0, size}, cut(match.lower, -1), cut(match.upper, 1)};
  options.islands = 2;
  options.algorithm = Algorithm::both;
  options.migration.interval = 10;
  options.stop.callback = [&](const Progress& /*progress*/) {
    match.report(stage);
    match.checkpoint();
    return false;
  };
  detail::Search search(options, box.offsets, false);
  search.plan.key = match.fresh_key();
  const detail::RealProblem problem{
      .box = box, .objective = fitness, .start = {start.data(), static_cast<std::size_t>(size)}};
  const auto backend = detail::make_real_islands(search, problem, Device::cpu, match.run);
  const detail::Snapshot end = detail::drive(search, *backend, match.run, options.stop);
  return profile_of(
      match, {.scene = {}, .genes = end.profile<double>(end.fittest(0).index).data(), .stride = 1},
      0, size);
}

}  // namespace skerry::games
