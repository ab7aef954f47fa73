// An island of real variables on vector lanes. Compiled once for each instruction set.
#include "skerry/kernel/epoch.hpp"

#include "cpu/isa.hpp"
#include "cpu/lanes/vector.hpp"

namespace skerry::cpu::SKERRY_ISA {
namespace {

struct BatchScorer {
  const detail::Objective& objective;

  void prepare(int kingdom, const double* profile, double* context) const {
    objective.prepare(kingdom, profile, context);
  }

  template <class Colony>
  void score(Colony& colony, const kernel::Scene& scene, const kernel::Moment& moment) const {
    const detail::Batch<typename Colony::Value> batch{
        scene, colony.brood.genes, colony.stride, colony.plan.population, colony.brood.scores,
        moment};
    if constexpr (std::is_same_v<typename Colony::Value, double>) {
      objective.score(batch);
    } else {
      objective.score_single(batch);
    }
  }
};

}  // namespace

template <class Value>
[[gnu::flatten]] void run_epoch(const RealEpoch<Value>& job) {
  // Local copies, which the compiler knows that no store to a row can change.
  const kernel::Plan plan = job.plan;
  const kernel::Terrain terrain = job.terrain;
  auto colony =
      detail::settle<kernel::Serial<Vector<Value>>>(plan, job.world, job.desk, job.island);
  const BatchScorer scorer{job.objective};
  kernel::Reals<BatchScorer> species{terrain, scorer, job.desk.worker};
  kernel::run_epoch(colony, species, job.epoch, detail::Halted{job.run});
}

template void run_epoch(const RealEpoch<double>&);
template void run_epoch(const RealEpoch<float>&);

}  // namespace skerry::cpu::SKERRY_ISA
