#include "formula/cuda_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formula/cuda_writer.hpp"

namespace skerry::formula {
namespace {

constexpr std::string_view frame = R"(#include "islands.cuh"
#include "operations.hpp"
#include "reals.hpp"

using namespace skerry;
using namespace skerry::kernel;
using Value = {value};

struct Formulas {{
  const double* constants;

  SKERRY_INLINE void prepare(int kingdom, const double* profile, double* context) const {{
{prepare}
  }}

  template <class Colony>
  SKERRY_INLINE void score(Colony& colony, const Scene& scene, const Moment&) const {{
    const int kingdom = scene.island.kingdom;
    const double* profile = scene.profile;
    const double* context = scene.context;
    Colony::Team::each(colony.plan.population, [&](int i) {{
{score}
    }});
  }}
}};

extern "C" __global__ void __launch_bounds__({threads}, {blocks})
evolve(Plan plan, const World world, const cuda::Launch launch, Terrain terrain) {{
  // Constants, so that the compiler drops the operators that this search does not use.
  plan.population = {population};
  plan.widest = {widest};
  plan.alike = {alike};
  plan.rivals = {rivals};
  plan.algorithm = Algorithm({algorithm});
  plan.genetic.selection = Selection({selection});
  plan.genetic.elite = {elite};
  plan.genetic.crossover = {crossover};
  plan.genetic.mutation = {mutation};
  __builtin_assume((plan.survey > 0) == {surveys});
  terrain.cube = {cube};
  plan.migration.within = Topology({within});
  plan.migration.between = Topology({between});
  plan.migration.migrants = {migrants};
  const Formulas formulas{{terrain.constants}};
  cuda::run_islands<Value, Value, cuda::Lodging({lodging}), {widest}>(
      plan, world, launch, Reals<Formulas>{{terrain, formulas, int(blockIdx.x)}});
}}
)";

/// Whether a group's loops may be written out in full, so that its brood can stay in registers.
bool unrolls(const Group& group, const detail::KernelShape& shape) {
  return shape.lodging == cuda::Lodging::registers &&
         group.program.operations <= max_unrolled_operations;
}

}  // namespace

std::string write_kernel(const Graph& graph, std::span<const Group> groups,
                         const detail::KernelShape& shape) {
  const kernel::Plan& plan = shape.plan;
  std::string prepare;
  std::string score;
  for (const Group& group : groups) {
    const std::string test = &group == &groups.back()
                                 ? "true"
                                 : fmt::format("kingdom < {}", group.first + group.members);
    const std::string enter =
        fmt::format("if ({}) {{\nconst int member = kingdom - {};", test, group.first);
    if (plan.rivals) {
      CudaWriter tables(graph, {});
      tables.line("{}", enter);
      for (const ContextTable& table : group.fitness.tables) {
        tables.table(table);
      }
      prepare += tables.text + "return;\n}\n";
    }
    CudaWriter payoff(graph, {.gene = "*colony.brood.gene({}, i)",
                              .unrolled = unrolls(group, shape) ? group.width : 0});
    payoff.line("{}\nconst int c{} = member;", enter, member_level);
    payoff.formulas(group.fitness.roots, Loop{member_level}.bit());
    payoff.line("*colony.brood.fitness(i) = v{};\nreturn;\n}}", group.fitness.roots.front());
    score += payoff.text;
  }
  // Room for 512 threads leaves each 128 registers, which measured fastest for 30 variables.
  const int blocks = std::max(1, 512 / shape.threads);
  return fmt::format(
      frame, fmt::arg("blocks", blocks),
      fmt::arg("value", shape.precision == Precision::f32 ? "float" : "double"),
      fmt::arg("prepare", prepare), fmt::arg("score", score), fmt::arg("threads", shape.threads),
      fmt::arg("population", plan.population), fmt::arg("widest", plan.widest),
      fmt::arg("alike", plan.alike), fmt::arg("rivals", plan.rivals),
      fmt::arg("algorithm", static_cast<int>(plan.algorithm)),
      fmt::arg("selection", static_cast<int>(plan.genetic.selection)),
      fmt::arg("elite", plan.genetic.elite), fmt::arg("crossover", plan.genetic.crossover),
      fmt::arg("mutation", plan.genetic.mutation), fmt::arg("surveys", plan.survey > 0),
      fmt::arg("cube", shape.cube), fmt::arg("within", static_cast<int>(plan.migration.within)),
      fmt::arg("between", static_cast<int>(plan.migration.between)),
      fmt::arg("migrants", plan.migration.migrants),
      fmt::arg("lodging", static_cast<int>(shape.lodging)));
}

}  // namespace skerry::formula
