#include "formula/lengthwise.hpp"

#include "formula/rewrite.hpp"
#include "skerry/detail/array.hpp"

namespace skerry::formula {

std::optional<Lengthwise> Lengthwise::of(Graph& graph, std::span<const Id> roots) {
  constexpr int least_turns = 256;
  Lengthwise plan;
  std::unordered_map<Id, Id> moved;
  for (const Id id : walk(graph, roots, [](Id) { return true; })) {
    Id anew = graph.rebuild(id, [&](Id operand) { return moved.at(operand); });
    const Node node = graph[anew];
    if (node.kind == Kind::reduce && node.free == 0 && node.loop.count >= least_turns) {
      const int total =
          graph.add_array({Space::profile, static_cast<int>(plan.loops_.size()), 1, true});
      plan.loops_.emplace_back(graph, node.args[0], std::vector{node.loop}, Fold::total, node.op);
      anew = graph.load(total, graph.constant(0));
    }
    moved[id] = anew;
  }
  if (plan.loops_.empty()) {
    return std::nullopt;
  }
  std::vector<Id> rest(roots.size());
  std::ranges::transform(roots, rest.begin(), [&](Id root) { return moved.at(root); });
  plan.rest_ = assemble(graph, rest, {});
  plan.results_ = rest.size();
  return plan;
}

void Lengthwise::run(cpu::Inputs inputs, double* out, std::size_t stride) const {
  std::vector<double> totals(loops_.size());
  inputs.spaces[static_cast<int>(Space::profile)] = totals.data();
  for (std::size_t k = 0; k < loops_.size(); ++k) {
    loops_[k].fill(inputs, 0, 1, &totals[k]);
  }
  const detail::Array<double> rows(results_ * kernel::row_multiple, 0);
  rest_.program.run<double>(inputs, nullptr, kernel::row_multiple, 0, 1, rows.data());
  for (std::size_t j = 0; j < results_; ++j) {
    out[j * stride] = rows.data()[j * kernel::row_multiple];
  }
}

}  // namespace skerry::formula
