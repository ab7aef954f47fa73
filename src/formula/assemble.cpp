#include "formula/assemble.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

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
  }

  [[nodiscard]] std::uint32_t given() const { return axis_levels_ | Loop{member_level}.bit(); }

  void add(const Step& step) {
    const Node node = graph_[step.node];
    switch (step.kind) {
      case Step::Kind::compute:
        values_[step.node] = compute(step.node, node);
        break;
      case Step::Kind::start:
        values_[step.node] =
            emit({.code = varies(node) ? Code::fill : Code::constant, .value = identity(node.op)});
        break;
      case Step::Kind::open:
        loops_.push_back({emit({.code = Code::constant}), {}});
        counters_.at(node.loop.level) = loops_.back().counter;
        break;
      case Step::Kind::accumulate:
        emit({.code = varies(node) ? Code::exact : Code::exact_once, .op = node.op},
             {values_[step.node], values_[node.args[0]]}, values_[step.node]);
        break;
      case Step::Kind::close:
        close(node.loop);
        break;
    }
  }

  cpu::Program finish(Id root) {
    const int result = values_[root];
    last_use_[result] = static_cast<int>(code_.size());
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
        // A row is freed after its last reader has a register, since a result written over a
        // single value would spoil the lanes that follow.
        dying[std::min<std::size_t>(last_use_[at] + 1, code_.size())].push_back(instruction.to);
      }
      instruction.to = registers[instruction.to];
      for (int& operand : instruction.from) {
        operand = registers[operand];
      }
    }
    return {std::move(code_), count, registers[result]};
  }

 private:
  struct OpenLoop {
    int counter;
    std::vector<int> carried;  ///< Values from outside, which every turn needs again.
  };

  [[nodiscard]] bool varies(const Node& node) const {
    return (lanes_.candidates && node.own) || (node.free & axis_levels_) != 0;
  }

  int emit(Instruction instruction, const std::vector<int>& operands = {}, int to = -1) {
    const int at = static_cast<int>(code_.size());
    instruction.to = to < 0 ? at : to;
    // Unused operands repeat the first, so the interpreter may read all three.
    instruction.from.fill(operands.empty() ? instruction.to : operands.front());
    std::ranges::copy(operands, instruction.from.begin());
    code_.push_back(instruction);
    last_use_.push_back(at);
    for (const int value : operands) {
      last_use_[value] = at;
      const auto loop =
          std::ranges::find_if(loops_, [&](const OpenLoop& open) { return open.counter > value; });
      if (loop != loops_.end()) {
        loop->carried.push_back(value);
      }
    }
    return instruction.to;
  }

  void close(Loop loop) {
    const OpenLoop open = loops_.back();
    emit({.code = Code::repeat, .offset = open.counter, .count = loop.count}, {open.counter},
         open.counter);
    for (const int value : open.carried) {
      last_use_[value] = static_cast<int>(code_.size()) - 1;
    }
    loops_.pop_back();
  }

  int counter(Loop loop) {
    int lanes_per_value = 1;
    for (auto axis = lanes_.axes.rbegin(); axis != lanes_.axes.rend(); ++axis) {
      if (axis->level == loop.level) {
        return emit({.code = Code::axis, .offset = lanes_per_value, .count = loop.count});
      }
      lanes_per_value *= axis->count;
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
        const Code by_lane = lanes_.candidates ? Code::row : Code::gather;
        return emit(
            {.code = row ? by_lane : Code::load, .space = array.space, .offset = array.offset},
            operands);
      }
      case Kind::exact:
        return emit({.code = row ? Code::exact : Code::exact_once, .op = node.op}, operands);
      case Kind::call:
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
};

}  // namespace

Assembled assemble(const Graph& graph, Id root, const Lanes& lanes) {
  Assembler assembler(graph, lanes);
  const std::vector<Step> steps = schedule(graph, root, assembler.given());
  for (const Step& step : steps) {
    assembler.add(step);
  }
  return {assembler.finish(root), count_operations(graph, steps)};
}

}  // namespace skerry::formula
