#include "formula/assemble.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <unordered_map>

#include "formula/tighten.hpp"

namespace skerry::formula {
namespace {

using cpu::Code;
using cpu::Instruction;

/// First writes instructions in which a value is named by the instruction that makes it, then
/// shares registers among values that are never needed at the same time.
class Assembler {
 public:
  Assembler(const Graph& graph, const Lanes& lanes) : graph_(graph), lanes_(lanes) {
    for (const Loop& axis : lanes.axes) {
      axis_levels_ |= axis.bit();
    }
    emit({.code = Code::counter});
  }

  [[nodiscard]] std::uint32_t given() const { return axis_levels_ | Loop{member_level}.bit(); }

  void add(const Step& step) {
    const Node node = graph_[step.node];
    switch (step.kind) {
      case Step::Kind::compute:
        values_[step.node] = compute(step.node, node);
        break;
      case Step::Kind::start: {
        const int neutral = emit({.code = Code::start, .value = identity(node.op)});
        values_[step.node] = varies(node) ? as_row(neutral) : neutral;
        code_[values_[step.node]].keeps = true;
        break;
      }
      case Step::Kind::open:
        loops_.push_back({emit({.code = Code::counter}), {}});
        counters_.at(node.loop.level) = loops_.back().counter;
        accumulator_ = none;
        break;
      case Step::Kind::accumulate: {
        const int total = values_[step.node];
        Instruction& update = code_[exact(node.op, {total, values_[node.args[0]]})];
        update.to = total;
        update.keeps = true;
        break;
      }
      case Step::Kind::close:
        close(node.loop);
        break;
    }
  }

  cpu::Program finish(std::span<const Id> roots) {
    for (int output = 0; output < std::ssize(roots); ++output) {
      emit({.code = Code::output, .offset = output}, {as_row(values_[roots[output]])});
    }
    last_use_.front() = static_cast<int>(code_.size()) - 1;
    const std::vector<bool> needed = fold_addresses(code_);
    std::vector<std::vector<int>> dying(code_.size() + 1);
    std::vector<int> registers(code_.size());
    std::vector<int> vacant;
    int count = 0;
    for (std::size_t at = 0; at < code_.size(); ++at) {
      Instruction& instruction = code_[at];
      for (const int value : dying[at]) {
        vacant.push_back(registers[value]);
      }
      if (instruction.to == static_cast<int>(at)) {
        if (vacant.empty()) {
          vacant.push_back(count++);
        }
        registers[at] = vacant.back();
        vacant.pop_back();
        dying[last_use_[at] + 1].push_back(instruction.to);
      }
      instruction.to = registers[instruction.to];
      for (int& operand : instruction.from) {
        operand = registers[operand];
      }
    }
    return {fuse(code_, needed), count};
  }

 private:
  static constexpr int none = -1;

  struct OpenLoop {
    int counter;
    std::vector<int> carried;  ///< Values from outside, which every turn needs again.
  };

  [[nodiscard]] bool varies(const Node& node) const {
    return (lanes_.candidates && node.own) || (node.free & axis_levels_) != 0;
  }

  [[nodiscard]] bool is_row(int value) const { return code_[value].code >= Code::row; }

  /// Notes that the newest instruction reads `value` from its register.
  void read(int value) {
    last_use_[value] = static_cast<int>(code_.size()) - 1;
    code_[value].keeps = true;
    const auto loop =
        std::ranges::find_if(loops_, [&](const OpenLoop& open) { return open.counter > value; });
    if (loop != loops_.end()) {
      loop->carried.push_back(value);
    }
  }

  /// For an instruction on lanes, the first operand is the one for the accumulator, or `none`.
  int emit(Instruction instruction, const std::vector<int>& operands = {}) {
    const int at = static_cast<int>(code_.size());
    const bool on_lanes = instruction.code > Code::row;
    instruction.to = at;
    instruction.from.fill(at);
    code_.push_back(instruction);
    last_use_.push_back(at);
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const bool for_accumulator = on_lanes && i == 0;
      if (operands[i] != none && !(for_accumulator && operands[i] == accumulator_)) {
        code_[at].from.at(i) = operands[i];
        code_[at].takes |= for_accumulator;
        read(operands[i]);
      }
    }
    if (on_lanes || instruction.code == Code::call_once) {
      accumulator_ = on_lanes ? at : none;  // The maths library overwrites it.
    }
    return at;
  }

  int as_row(int value) {
    return is_row(value) ? value : emit({.code = Code::splat}, {none, value});
  }

  int exact(Op op, const std::vector<int>& operands) {
    if (std::ranges::none_of(operands, [&](int value) { return is_row(value); })) {
      return emit({.code = Code::exact_once, .op = op}, operands);
    }
    if (op == Op::select) {
      return emit({.code = Code::select},
                  {as_row(operands[0]), as_row(operands[1]), as_row(operands[2])});
    }
    const int a = operands.front();
    const int b = operands.back();
    if (a == b) {
      return emit({.code = Code::alone, .op = op}, {a});
    }
    if (b == accumulator_ || !is_row(a)) {
      return emit({.code = is_row(a) ? Code::row_with : Code::value_with, .op = op}, {b, a});
    }
    return emit({.code = is_row(b) ? Code::with_row : Code::with_value, .op = op}, {a, b});
  }

  void close(Loop loop) {
    const OpenLoop open = loops_.back();
    const int repeat =
        emit({.code = Code::repeat, .offset = open.counter, .count = loop.count}, {open.counter});
    code_[repeat].to = open.counter;
    accumulator_ = none;
    for (const int value : open.carried) {
      last_use_[value] = repeat;
    }
    loops_.pop_back();
  }

  int counter(Loop loop) {
    int lanes_per_value = 1;
    for (const Loop& axis : std::views::reverse(lanes_.axes)) {
      if (axis.level == loop.level) {
        return emit({.code = Code::axis, .offset = lanes_per_value, .count = loop.count});
      }
      lanes_per_value *= axis.count;
    }
    return loop.level == member_level ? emit({.code = Code::member}) : counters_.at(loop.level);
  }

  int compute(Id id, const Node& node) {
    std::vector<int> operands;
    for (const Id operand : node.operands()) {
      operands.push_back(values_[operand]);
    }
    const bool row = varies(node);
    switch (node.kind) {
      case Kind::index:
        return counter(node.loop);
      case Kind::load: {
        const Array& array = graph_.array(node.array);
        const Id base = graph_.shifted(node.args[0]).base;
        const bool runs_on = base != no_node && graph_[base].kind == Kind::index &&
                             !lanes_.axes.empty() && graph_[base].loop == lanes_.axes.back();
        const Code by_lane = is_row(operands[0]) ? Code::gather : Code::row;
        return emit({.code = row ? by_lane : Code::load,
                     .space = array.space,
                     .runs_on = runs_on,
                     .offset = array.offset,
                     .count = array.size},
                    operands);
      }
      case Kind::exact:
        return exact(node.op, operands);
      case Kind::call:
        for (int& operand : operands) {
          operand = row ? as_row(operand) : operand;
        }
        return emit({.code = row ? Code::call : Code::call_once, .function = node.function},
                    operands);
      default:
        return emit({.code = Code::constant, .value = graph_.value(id).value_or(0)});
    }
  }

  const Graph& graph_;
  const Lanes& lanes_;
  std::uint32_t axis_levels_ = 0;
  std::vector<Instruction> code_;
  std::vector<int> last_use_;
  std::unordered_map<Id, int> values_;
  std::vector<OpenLoop> loops_;
  std::array<int, 32> counters_{};
  int accumulator_ = none;  ///< The value that it holds.
};

}  // namespace

Assembled assemble(const Graph& graph, std::span<const Id> roots, const Lanes& lanes) {
  Assembler assembler(graph, lanes);
  const std::vector<Step> steps = schedule(graph, roots, assembler.given());
  for (const Step& step : steps) {
    assembler.add(step);
  }
  return {assembler.finish(roots), count_operations(graph, steps)};
}

}  // namespace skerry::formula
