#include "formula/cuda_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cuda/shape.hpp"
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

extern "C" __global__ void {bounds}
evolve(Plan plan, const World world, const cuda::Launch launch, Terrain terrain) {{
{constants}
  terrain.coding.count = 0;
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
  return fmt::format(frame, fmt::arg("bounds", cuda::launch_bounds(shape)),
                     fmt::arg("constants", cuda::plan_constants(shape)),
                     fmt::arg("value", shape.precision == Precision::f32 ? "float" : "double"),
                     fmt::arg("prepare", prepare), fmt::arg("score", score),
                     fmt::arg("widest", plan.widest),
                     fmt::arg("lodging", static_cast<int>(shape.lodging)));
}

}  // namespace skerry::formula
