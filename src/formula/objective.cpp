#include "formula/objective.hpp"

#include "cuda/compiler.hpp"
#include "formula/cuda_source.hpp"
#include "formula/slope.hpp"

namespace skerry::formula {

void FormulaObjective::add_group(const PlayerFormulas& player, Grading grading) {
  std::vector<Id> roots = player.amounts;
  roots.insert(roots.begin(), player.payoff);
  Hoisted hoisted = hoist(graph(), roots, context_size_);
  const std::span<const Id> moved = hoisted.roots;
  Assembled program = assemble(graph(), moved.first(1), {.candidates = true});
  Assembled amounts = player.amounts.empty()
                          ? Assembled{}
                          : assemble(graph(), moved.subspan(1), {.candidates = true});
  operations_ += (program.operations + amounts.operations) * player.members;
  context_operations_ += hoisted.operations();
  require_affordable(operations_ + context_operations_);

  const Loop which{slope_level, player.width};
  std::vector<Table> slopes;
  slopes.reserve(moved.size());
  for (const Id root : moved) {
    slopes.emplace_back(graph(), slope(graph(), root, which), std::vector{which});
  }
  group_numbers_.resize(player.first + player.members, static_cast<int>(groups_.size()));
  groups_.push_back({player.first, player.members, player.width, std::move(grading), limits_,
                     std::move(hoisted), std::move(program), std::move(amounts),
                     std::move(slopes)});
  limits_ += player.members * static_cast<int>(player.amounts.size());
  formulas_.groups.push_back(player);
}

cpu::Inputs FormulaObjective::inputs(const kernel::Scene& scene, const double* own) const {
  return {{formulas_.graph.constants().data(), scene.profile, scene.context, own},
          scene.island.kingdom - group_of(scene.island.kingdom).first};
}

template <class Value>
void FormulaObjective::run(Assembled Group::* program, const detail::Batch<Value>& batch) const {
  (group_of(batch.scene.island.kingdom).*program)
      .program.run(inputs(batch.scene), batch.genes, batch.stride, 0, batch.count, batch.fitness);
}

void FormulaObjective::score(const detail::Batch<double>& batch) const {
  run(&Group::program, batch);
}

void FormulaObjective::score_single(const detail::Batch<float>& batch) const {
  run(&Group::program, batch);
}

void FormulaObjective::amounts(const detail::Batch<double>& batch) const {
  run(&Group::amounts, batch);
}

void FormulaObjective::slopes(const kernel::Scene& scene, const double* own, double* out) const {
  const Group& group = group_of(scene.island.kingdom);
  group.slopes.front().fill(inputs(scene, own), 0, group.width, out);
}

void FormulaObjective::amount_slopes(int limit, const kernel::Scene& scene, const double* own,
                                     double* out) const {
  const Group& group = group_of(scene.island.kingdom);
  group.slopes[limit + 1].fill(inputs(scene, own), 0, group.width, out);
}

void FormulaObjective::prepare(int kingdom, const double* profile, double* context) const {
  const cpu::Inputs in = inputs({{kingdom, 0}, profile, context});
  for (const auto& [table, offset] : group_of(kingdom).fitness.tables) {
    const int rows = table.rows() / table.members();
    const int first = table.members() > 1 ? in.member * rows : 0;
    table.fill(in, first, first + rows, context + offset);
  }
}

void FormulaObjective::prepare_all(const double* profile, double* context, detail::Run& run) const {
  const cpu::Inputs in = inputs({{}, profile, context});
  for (const Group& group : groups_) {
    for (const ContextTable& entry : group.fitness.tables) {
      // Short rows go to a thread in runs that fill whole chunks.
      const Table& table = entry.table;
      const int run_of = std::max(1, 2 * Table::chunk / table.row_length());
      run.parallel((table.rows() + run_of - 1) / run_of,
                   2 * nanoseconds_per_operation * table.operations_per_row() * run_of,
                   [&](std::size_t begin, std::size_t end, int /*worker*/) {
                     table.fill(in, static_cast<int>(begin) * run_of,
                                std::min(static_cast<int>(end) * run_of, table.rows()),
                                context + entry.offset);
                   });
    }
  }
}

double FormulaObjective::nanoseconds() const {
  return nanoseconds_per_operation * operations_ / static_cast<double>(group_numbers_.size());
}

std::string FormulaObjective::cuda_source(const detail::KernelShape& shape) const {
  return write_kernel(formulas_.graph, groups_, context_size_, shape);
}

std::optional<detail::GpuCode> FormulaObjective::gpu_code() const {
  return detail::GpuCode{.function =
                             [this](const detail::KernelShape& shape) {
                               return cuda::load_kernel(cuda_source(shape));
                             },
                         .constants = formulas_.graph.constants(),
                         .tailored = true};
}

}  // namespace skerry::formula
