#include "cuda/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "cuda/compiler.hpp"
#include "cuda/shape.hpp"

namespace skerry::cuda {

std::string source_of(const detail::GpuModel& model, const Recipe& recipe) {
  return fmt::format(
      "#include \"{}\"\n\nusing namespace skerry;\nusing namespace skerry::kernel;\nusing Value = "
      "{};\n\n{}\n{}",
      recipe.header, recipe.precision == Precision::f32 ? "float" : "double",
      model.source(recipe.unrolled), recipe.entry);
}

void* kernel_of(const detail::GpuModel& model, detail::GpuKernel kind, const Recipe& recipe) {
  return model.compiled ? model.compiled(kind) : load_kernel(source_of(model, recipe));
}

void* argument_of(const detail::GpuModel& model) {
  static constexpr char empty = 0;
  return const_cast<void*>(model.argument != nullptr ? model.argument : &empty);
}

int crew_for(const detail::GpuModel& model, int candidates) {
  constexpr int threads_to_fill_a_gpu = 1 << 18;
  constexpr int least_turns = 16;
  const int useful = std::min(threads_to_fill_a_gpu / candidates, model.longest_loop / least_turns);
  return static_cast<int>(
      std::bit_floor(static_cast<unsigned>(std::clamp(useful, 1, crew_threads))));
}

Recipe batch_recipe(Precision precision) {
  return {"model.cuh", R"(extern "C" __global__ void __launch_bounds__(cuda::crew_threads)
evolve(const cuda::Batch batch, const Model model) {
  cuda::evaluate_batch<Value>(batch, model);
}
)",
          precision};
}

Recipe islands_recipe(const detail::KernelShape& shape, const kernel::Terrain& terrain) {
  constexpr std::string_view entry = R"(extern "C" __global__ void {bounds}
evolve(Plan plan, const World world, const cuda::Launch launch, Terrain terrain, const Model model,
       const cuda::Share share) {{
{constants}
  terrain.coding.count = {loci};
  terrain.rules.goals = {{1, {inequalities}, {equalities}}};
  cuda::optimize_on_islands<Value, cuda::Lodging({lodging}), {widest}>(plan, world, launch, terrain, model, share);
}}
)";
  const Goals& goals = terrain.rules.goals;
  return {"model.cuh",
          fmt::format(entry, fmt::arg("bounds", launch_bounds(shape)),
                      fmt::arg("constants", plan_constants(shape)),
                      fmt::arg("loci", terrain.coding.count),
                      fmt::arg("inequalities", goals.inequalities),
                      fmt::arg("equalities", goals.equalities),
                      fmt::arg("lodging", static_cast<int>(shape.lodging)),
                      fmt::arg("widest", shape.plan.widest)),
          shape.precision, shape.lodging == Lodging::registers ? shape.plan.widest : 0};
}

}  // namespace skerry::cuda
