// Whole broods on vector lanes. Compiled once for each instruction set.
#include "cpu/broods.hpp"

#include <numbers>

#include "cpu/lanes/maths.hpp"
#include "cpu/lanes/vector.hpp"
#include "skerry/kernel/epoch.hpp"

namespace skerry::cpu::SKERRY_ISA {
namespace {

using Team = kernel::Serial<Vector<double>>;
using Real = Team::Real;

/// The caller evaluates.
struct NoObjective {};

template <class F>
SKERRY_INLINE void on_island(const IslandStep& step, F f) {
  using Brood = kernel::MemoryBrood<double, double>;
  // Local copies, which the compiler knows that no store to a row can change.
  const kernel::Plan plan = step.plan;
  const kernel::Terrain terrain = step.terrain;
  const kernel::World world;
  kernel::Colony<Team, double, Brood> colony(
      plan, world, step.island, step.workspace, {plan.stride(), sizeof(double), 0, 0},
      {step.brood, const_cast<double*>(step.brood_fitness), plan.stride()});
  colony.genes = step.genes;
  colony.fitness = step.fitness;
  const NoObjective objective;
  f(colony, kernel::Reals<NoObjective>{terrain, objective, 0});
}

[[gnu::flatten]] void spawn(const IslandStep& step) {
  on_island(step,
            [&](auto& colony, const auto& species) { species.spawn(colony, step.generation); });
}

[[gnu::flatten]] void breed(const IslandStep& step) {
  on_island(step, [&](auto& colony, const auto& species) { species.ask(colony, step.generation); });
}

[[gnu::flatten]] void tell(const IslandStep& step, bool replace_all) {
  on_island(step,
            [&](auto& colony, const auto& species) { kernel::tell(colony, species, replace_all); });
}

[[gnu::flatten]] void guide(const GuidedTrials& job) {
  Team::each(job.count, [job](int i) {
    const auto places = [&](const double* row) { return Team::to_word(Team::load(row + i)); };
    const auto best = places(job.guide);
    const auto plus = places(job.plus);
    const auto minus = places(job.minus);
    const auto forced = places(job.forced);
    const Real weight = Team::load(job.weight + i);
    const auto rate = Team::to_word(Team::load(job.rate + i) * Team::real(256));
    kernel::Stream<Team> random(job.moment, Team::iota(i));
    Team::Word dice{};
    for (int k = 0; k < job.width; ++k) {
      dice = k % 4 == 0 ? random.next() : dice >> 8;
      const double* row = job.genes + static_cast<std::ptrdiff_t>(k) * job.stride;
      const Real own = Team::load(row + i);
      const Real step =
          Team::gather(row, best) - own + (Team::gather(row, plus) - Team::gather(row, minus));
      const Real trial = kernel::keep_within<Team>(
          own + weight * step, own, job.terrain.lower<Team>(k), job.terrain.upper<Team>(k));
      const auto takes = (dice & Team::word(0xff)) < rate || forced == Team::word(k);
      Team::store(job.trials + static_cast<std::ptrdiff_t>(k) * job.trial_stride + i,
                  takes ? trial : own);
    }
  });
}

void decode(const kernel::Locus& locus, const double* choices, const double* genes, double* values,
            int stride, int count) {
  Team::each(count, [&](int i) {
    kernel::decode<Team, double>(locus, choices, {genes + i, stride}, {values + i, stride},
                                 [](Real x) { return exp(x); });
  });
}

void grade(const kernel::Rules& rules, double slack, const double* outputs, double* grades,
           int stride, int count) {
  Team::each(count, [=](int i) {
    const kernel::Column<const double> in{outputs + i, stride};
    const kernel::Column<double> out{grades + i, stride};
    const auto output = [&](int j) { return Team::load(&in[j]); };
    const Real violation = kernel::violation_of<Team>(rules, output);
    Team::store(&out[0], violation);
    Team::store(&out[1], kernel::fitness_of<Team>(rules.goals, output(0), violation, slack));
    Team::store(&out[2], kernel::fitness_of<Team>(rules.goals, output(0), violation, 0));
  });
}

/// By Box and Muller's method.
void normals(const kernel::Moment& moment, double* out, int count) {
  const int half = count / 2;
  Team::each(half, [&](int i) {
    kernel::Stream<Team> random(moment, Team::iota(i % (1 << 22)));
    random.skip_blocks(i >> 22);
    const Real size = Team::real(1) - kernel::fraction<Team>(random.next());
    const Real radius = Team::sqrt(Team::real(-2) * log(size));
    const Real angle = Team::real(2 * std::numbers::pi) * kernel::fraction<Team>(random.next());
    Team::store(out + i, radius * cos(angle));
    Team::store(out + half + i, radius * sin(angle));
  });
}

}  // namespace

extern const BroodRoutines broods;
const BroodRoutines broods{spawn, breed, tell, guide, decode, grade, normals};

}  // namespace skerry::cpu::SKERRY_ISA
