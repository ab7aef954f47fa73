// Searches over real variables, on either device.
#include <cmath>

#include "cpu/real_islands.hpp"
#include "engine/require.hpp"
#include "skerry/detail/objective.hpp"

namespace skerry::detail {
namespace {

constexpr int max_variables = 1 << 24;
constexpr double max_bound = 1e300;  // So that no difference of two points overflows.
constexpr double max_single_bound = 1e37;

}  // namespace

Objective::~Objective() = default;

// Not inline, or the build for AVX-512 would make a copy that every processor might run.
void Objective::prepare(int /*kingdom*/, const double* /*profile*/, double* /*context*/) const {}

void Objective::score_single(const Batch<float>& /*batch*/) const {
  throw Error("single precision needs formulas; lambdas run in double precision");
}

void Box::add(std::span<const Bounds> bounds, int count) {
  require_within("the number of variables", bounds.size(), 1, max_variables);
  const int width = static_cast<int>(bounds.size());
  require_within("the number of kingdoms or players", count, 1, (max_variables - size()) / width);
  for (int k = 0; k < width; ++k) {
    const auto [lower, upper] = bounds[k];
    if (!std::isfinite(lower + upper) || lower > upper || std::max(-lower, upper) > max_bound) {
      throw Error(
          fmt::format("variable {} has the bounds [{}, {}], but they must be in order and "
                      "no larger than {}",
                      size() + k, lower, upper, max_bound));
    }
  }
  for (int member = 0; member < count; ++member) {
    for (const auto [lower, upper] : bounds) {
      lowers.push_back(lower);
      uppers.push_back(upper);
    }
    offsets.push_back(size() + width);
  }
}

double nanoseconds_each(const RealProblem& problem) {
  const double width = static_cast<double>(problem.box.size()) / problem.box.kingdoms();
  return problem.objective.nanoseconds() + 3 + width;
}

std::unique_ptr<Backend> make_real_islands(const Search& search, const RealProblem& problem,
                                           Device device, Run& run) {
  const bool single = problem.precision == Precision::f32;
  if (single) {
    for (int k = 0; k < problem.box.size(); ++k) {
      require_within("a bound", std::max(-problem.box.lowers[k], problem.box.uppers[k]), 0,
                     max_single_bound, "use double precision");
    }
  }
  const auto code = device == Device::cuda ? problem.objective.gpu_code() : std::nullopt;
  if (!code) {
    return cpu::make_real_islands(search, problem, run);
  }
  const HostTerrain terrain{problem.box.lowers, problem.box.uppers, problem.start, problem.context,
                            problem.objective.context_size()};
  return make_gpu_islands(
      search,
      {*code, single ? sizeof(float) : sizeof(double), sizeof(double), problem.precision, terrain},
      run);
}

Result<std::vector<double>> search_reals(const Options& options, const Box& box,
                                         const Objective& objective) {
  const Search search(options, box.offsets, box.kingdoms() > 1);
  const RealProblem problem{box, objective};
  Run run(options.threads, options.stop);
  const Device device =
      choose_device(options.device, objective.gpu_code(),
                    search.core_seconds(nanoseconds_each(problem), options.stop), run);
  const auto backend = make_real_islands(search, problem, device, run);
  const Snapshot end = drive(search, *backend, run, options.stop);

  Result<std::vector<double>> result{end, {}};
  for (int kingdom = 0; kingdom < box.kingdoms(); ++kingdom) {
    const Island island = end.fittest(kingdom);
    const auto genome =
        end.profile<double>(island.index).subspan(box.offsets[kingdom], box.width(kingdom));
    result.champions.push_back({{genome.begin(), genome.end()}, end.fitness(island), island});
  }
  return result;
}

}  // namespace skerry::detail
