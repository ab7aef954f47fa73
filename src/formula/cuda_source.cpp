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
         group.program.operations + group.amounts.operations <= max_unrolled_operations;
}

/// Leaves the candidate's values in `x`.
void write_decoding(CudaWriter& writer, const Group& group, bool unrolled) {
  writer.line("Value x[{}];\n{}", group.width, unrolled ? "#pragma unroll" : "");
  writer.line("for (int k = 0; k < {}; ++k) x[k] = *colony.brood.gene(k, i);", group.width);
  for (const auto& [locus, choices] : group.grading.discrete) {
    writer.line(
        "decode<Scalar<Value>, Value>({{VariableKind({}), {}, {}, {{{:.1f}, {:.1f}}}}}, "
        "constants + {}, {{x, 1}}, {{x, 1}}, [](Value v) {{ return v; }});",
        static_cast<int>(locus.kind), locus.first, locus.count, locus.values.lower,
        locus.values.upper, choices);
  }
}

void write_fitness(CudaWriter& writer, const Group& group, int context_size) {
  const std::vector<Id>& roots = group.fitness.roots;
  const std::vector<detail::Limit>& limits = group.grading.limits;
  if (limits.empty()) {
    writer.line("*colony.brood.fitness(i) = v{};", roots.front());
    return;
  }
  writer.line("const double* allowed = context + {} + member*{};", context_size + group.first_limit,
              limits.size());
  writer.line("const Value out[] = {{-Value(v{}),", roots.front());
  for (std::size_t j = 0; j < limits.size(); ++j) {
    writer.line("Value({}(double(v{})) - allowed[{}]),", limits[j].equality ? "fabs" : "",
                roots[j + 1], j);
  }
  writer.line("}};\nconst Rules rules{{{{1, {}, 0}}}};", limits.size());
  writer.line(
      "*colony.brood.fitness(i) = fitness_of<Scalar<Value>>(rules.goals, out[0], "
      "violation_of<Scalar<Value>>(rules, [&](int j) {{ return out[j]; }}), 0);");
}

}  // namespace

std::string write_kernel(const Graph& graph, std::span<const Group> groups, int context_size,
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
    const bool coded = !group.grading.discrete.empty();
    CudaWriter payoff(graph, {.gene = coded ? "x[{}]" : "*colony.brood.gene({}, i)",
                              .unrolled = unrolls(group, shape) ? group.width : 0});
    payoff.line("{}\nconst int c{} = member;", enter, member_level);
    if (coded) {
      write_decoding(payoff, group, unrolls(group, shape));
    }
    payoff.formulas(group.fitness.roots, Loop{member_level}.bit());
    write_fitness(payoff, group, context_size);
    payoff.line("return;\n}}");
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
