#include "cpu/real_islands.hpp"

#include <vector>

#include "cpu/isa.hpp"

namespace skerry::cpu {
namespace {

template <class Value>
std::unique_ptr<detail::Backend> make(const detail::Search& search,
                                      const detail::RealProblem& problem, detail::Run& run) {
  const auto run_epoch = chosen_isa().routines<Value>().run_epoch;
  const std::size_t context_size = problem.objective.context_size();
  std::vector<double> context(problem.context.begin(), problem.context.end());
  if (search.plan.rivals) {
    context.resize(context_size * run.workers());
  }
  auto work = [&search, problem, &run, run_epoch, context_size, context = std::move(context)](
                  const kernel::World& world, const detail::Desk<Value>& desk, int island,
                  kernel::u64 epoch) mutable {
    const kernel::Terrain terrain{.lowers = problem.box.lowers.data(),
                                  .uppers = problem.box.uppers.data(),
                                  .start = problem.start.data(),
                                  .context = context.data(),
                                  .context_size = context_size};
    run_epoch({search.plan, world, terrain, problem.objective, run, desk, island, epoch});
  };
  return std::make_unique<detail::HostIslands<Value, Value, double>>(
      search, run, 0, detail::nanoseconds_each(problem), std::move(work));
}

}  // namespace

std::unique_ptr<detail::Backend> make_real_islands(const detail::Search& search,
                                                   const detail::RealProblem& problem,
                                                   detail::Run& run) {
  return problem.precision == Precision::f32 ? make<float>(search, problem, run)
                                             : make<double>(search, problem, run);
}

}  // namespace skerry::cpu
