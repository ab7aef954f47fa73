#include "formula/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "cpu/native.hpp"
#include "formula/cuda_writer.hpp"
#include "formula/hoist.hpp"
#include "formula/rewrite.hpp"
#include "skerry/detail/array.hpp"
#include "skerry/kernel/coding.hpp"

namespace skerry::formula {
namespace {

constexpr double largest_whole_float = 1 << 23;
constexpr int block = 64;  ///< Candidates that fill the interpreter's widest block of doubles.
constexpr int few = 7;  ///< Up to here, candidates are quicker one by one if they have long loops.
constexpr double operations_between_halts = 1e8;

constexpr std::string_view frame = R"(struct Model {{
  static constexpr int outputs = {};

  template <class Crew>
  __device__ __forceinline__ void operator()(const Crew& crew, const double* constants,
                                             kernel::Column<const Value> x, Value* out) const {{
const double* context = constants + {};
{}  }}
}};
)";

}  // namespace

FormulaModel::FormulaModel(Graph graph, std::span<const Id> outputs, std::string identity)
    : graph_(std::move(graph)),
      identity_(std::move(identity)),
      context_(graph_.constants().size()) {
  // With no rivals, whatever does not depend on the candidate is worked out once and for all.
  int size = 0;
  const Hoisted hoisted = hoist(graph_, outputs, size);
  outputs_ = hoisted.roots;
  program_ = assemble(graph_, outputs_, {.candidates = true});
  require_affordable(program_.operations + hoisted.operations());
  program_.program.native = cpu::translate(program_.program);
  std::vector<double> context(size);
  for (const auto& [table, offset] : hoisted.tables) {
    table.fill({{graph_.constants().data(), nullptr, context.data()}}, 0, table.rows(),
               context.data() + offset);
  }
  graph_.add_constants(context);
  lengthwise_ = Lengthwise::of(graph_, outputs_);

  for (const Id id : walk(graph_, outputs_, [&](Id x) { return graph_[x].own; })) {
    const Node node = graph_[id];
    wide_ = wide_ || (node.facts.whole &&
                      std::max(-node.facts.least, node.facts.most) >= largest_whole_float);
    if (node.kind == Kind::load && graph_.array(node.array).space == Space::own) {
      inputs_ = std::max(inputs_, graph_.array(node.array).offset + graph_.array(node.array).size);
    }
  }
}

template <class Value>
void FormulaModel::run(const detail::Trials<Value>& trials) const {
  const double* constants = graph_.constants().data();
  program_.program.run({{constants, nullptr, constants + context_}}, trials.values, trials.stride,
                       0, trials.count, trials.outputs);
}

bool FormulaModel::evaluate(const detail::Trials<double>& trials,
                            const detail::Run& the_run) const {
  if (lengthwise_ && trials.count <= few) {
    const double* constants = graph_.constants().data();
    std::vector<double> x(inputs_);
    for (int i = 0; i < trials.count; ++i) {
      for (int k = 0; k < inputs_; ++k) {
        x[k] = kernel::Column<const double>{trials.values + i, trials.stride}[k];
      }
      lengthwise_->run({{constants, nullptr, constants + context_, x.data()}}, trials.outputs + i,
                       trials.stride);
    }
    return true;
  }
  const bool slow = program_.operations * trials.count > operations_between_halts;
  const int step = slow ? block : trials.count;
  for (int first = 0; first < trials.count; first += step) {
    if (first > 0 && the_run.must_halt()) {
      return false;
    }
    run<double>({trials.values + first, trials.outputs + first, trials.stride,
                 std::min(step, trials.count - first)});
  }
  return true;
}

void FormulaModel::evaluate_single(const detail::Trials<float>& trials) const {
  if (!wide_) {
    run(trials);
    return;
  }
  const int stride = kernel::round_up(trials.count, kernel::row_multiple);
  const auto copy = [&](const auto* from, std::size_t from_stride, auto* to, std::size_t to_stride,
                        std::size_t rows) {
    for (std::size_t row = 0; row < rows; ++row) {
      std::copy_n(from + row * from_stride, trials.count, to + row * to_stride);
    }
  };
  const detail::Array<double> values(static_cast<std::size_t>(inputs_) * stride, 0);
  const detail::Array<double> outputs(outputs_.size() * stride, 0);
  copy(trials.values, trials.stride, values.data(), stride, inputs_);
  run<double>({values.data(), outputs.data(), stride, trials.count});
  copy(outputs.data(), stride, trials.outputs, trials.stride, outputs_.size());
}

std::vector<double> FormulaModel::at(std::span<const double> values) const {
  constexpr std::size_t stride = kernel::row_multiple;
  const detail::Array<double> rows((values.size() + outputs_.size()) * stride, 0);
  double* const results = rows.data() + values.size() * stride;
  for (std::size_t k = 0; k < values.size(); ++k) {
    rows.data()[k * stride] = values[k];
  }
  run<double>({rows.data(), results, stride, 1});
  std::vector<double> outputs(outputs_.size());
  for (std::size_t j = 0; j < outputs.size(); ++j) {
    outputs[j] = results[j * stride];
  }
  return outputs;
}

int FormulaModel::grain() const { return kernel::row_multiple; }

int FormulaModel::grain_for(int share) const {
  // One by one, a candidate takes up to four times as long as it does in one full vector.
  constexpr int widest_vector = 8;
  const auto whole = static_cast<int>(std::bit_ceil(static_cast<unsigned>(share)));
  return lengthwise_ && share <= 2 ? 1 : std::clamp(whole, widest_vector, grain());
}

std::optional<double> FormulaModel::nanoseconds() const {
  return nanoseconds_per_operation * program_.operations;
}

std::optional<detail::GpuModel> FormulaModel::gpu() const {
  const auto write = [this](int unrolled) {
    CudaWriter writer(graph_,
                      {.gene = "x[{}]",
                       .real = wide_ ? "double" : "Value",
                       .unrolled = program_.operations <= max_unrolled_operations ? unrolled : 0,
                       .crew = true});
    writer.formulas(outputs_, 0);
    for (std::size_t j = 0; j < outputs_.size(); ++j) {
      writer.line("out[{}] = Value(v{});", j, outputs_[j]);
    }
    return writer;
  };
  return detail::GpuModel{.source =
                              [=, this](int unrolled) {
                                return fmt::format(frame, outputs_.size(), context_,
                                                   write(unrolled).text);
                              },
                          .constants = graph_.constants(),
                          .longest_loop = write(0).longest_shared};
}

}  // namespace skerry::formula
