#include "proof/builder.hpp"

#include <bit>
#include <functional>
#include <string_view>
#include <utility>

namespace skerry::proof {
namespace {

using kernel::Op;

Wire number(double value) { return {.number = value}; }
bool is(Wire wire, double value) { return wire.known() && wire.number == value; }

}  // namespace

std::size_t Builder::Hash::operator()(const Step& step) const {
  const std::array fields{static_cast<int>(step.gate), step.a, step.b, step.c};
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(fields.data()), sizeof(fields)});
}

Wire Builder::add(const Step& step) {
  const auto [entry, fresh] = known_.try_emplace(step, static_cast<int>(steps.size()));
  if (fresh) {
    steps.push_back(step);
  }
  return {entry->second};
}

int Builder::step_of(Wire wire) {
  if (!wire.known()) {
    return wire.step;
  }
  const auto [entry, fresh] = numbers_.try_emplace(std::bit_cast<std::uint64_t>(wire.number),
                                                   static_cast<int>(steps.size()));
  if (fresh) {
    steps.push_back({.a = static_cast<int>(constants.size())});
    constants.push_back(range_of(wire.number));
  }
  return entry->second;
}

Wire Builder::binary(Gate gate, Wire a, Wire b) {
  Step step{.gate = gate, .a = step_of(a), .b = step_of(b)};
  if ((gate == Gate::add || gate == Gate::multiply) && step.b < step.a) {
    std::swap(step.a, step.b);
  }
  return add(gate == Gate::multiply && step.a == step.b ? Step{.gate = Gate::square, .a = step.a}
                                                        : step);
}

Wire Builder::switch_on(Gate gate, unsigned signs, Wire a, Wire b) {
  if (a.step < b.step) {
    std::swap(a, b);
    signs = (signs & (zero | unordered)) | (signs & negative) << 2 | (signs & positive) >> 2;
  }
  return add({.gate = gate,
              .signs = static_cast<std::uint8_t>(signs),
              .a = step_of(a),
              .b = step_of(b),
              .c = apply(Op::subtract, a, b).step});
}

std::optional<Wire> Builder::entropy(Wire a, Wire b) {
  if (a.known() || b.known() || steps[b.step].gate != Gate::call ||
      steps[b.step].function != cpu::Function::log) {
    return std::nullopt;
  }
  const int x = steps[b.step].a;
  const Step factor = steps[a.step];
  const auto term = [&] { return add({.gate = Gate::entropy, .a = x}); };
  if (a.step == x) {
    return term();
  }
  if (factor.gate == Gate::negate && factor.a == x) {
    return apply(Op::negate, term());
  }
  if (factor.gate == Gate::multiply && (factor.a == x || factor.b == x)) {
    return binary(Gate::multiply, {factor.a == x ? factor.b : factor.a}, term());
  }
  return std::nullopt;
}

Wire Builder::truth(Wire a) {
  if (a.known()) {
    return number(a.number != 0 ? 1 : 0);
  }
  return steps[a.step].gate == Gate::compare
             ? a
             : switch_on(Gate::compare, negative | positive | unordered, a, number(0));
}

Wire Builder::select(Wire test, Wire yes, Wire no) {
  if (test.known()) {
    return test.number != 0 ? yes : no;
  }
  return add({.gate = Gate::select, .a = step_of(yes), .b = step_of(no), .c = truth(test).step});
}

Wire Builder::apply(Op op, Wire a, Wire b, Wire c) {
  if (a.known() && b.known() && c.known()) {
    return number(kernel::with_op(op, [&](auto tag) {
      return kernel::apply<tag.op, kernel::Scalar<double>>(a.number, b.number, c.number);
    }));
  }
  if (op <= Op::maximum) {
    const double neutral = formula::identity(op == Op::divide ? Op::multiply : op);
    if (is(b, neutral)) {
      return a;
    }
    if (is(a, neutral) && op != Op::subtract && op != Op::divide) {
      return b;
    }
  }
  switch (op) {
    case Op::add:
      return binary(Gate::add, a, b);
    case Op::subtract:
      return binary(Gate::subtract, a, b);
    case Op::multiply: {
      auto product = entropy(a, b);
      product = product ? product : entropy(b, a);
      return product ? *product : binary(Gate::multiply, a, b);
    }
    case Op::divide:
      return binary(Gate::divide, a, b);
    case Op::minimum:
    case Op::maximum:
      return a.step == b.step
                 ? a
                 : switch_on(op == Op::minimum ? Gate::minimum : Gate::maximum, 0, a, b);
    case Op::less:
      return switch_on(Gate::compare, negative, a, b);
    case Op::less_equal:
      return switch_on(Gate::compare, negative | zero, a, b);
    case Op::equal:
      return switch_on(Gate::compare, zero, a, b);
    case Op::both:
      return select(a, truth(b), number(0));
    case Op::either:
      return select(a, number(1), truth(b));
    case Op::negate:
      return add({.gate = Gate::negate, .a = a.step});
    case Op::abs:
      return add({.gate = Gate::abs, .a = a.step, .c = a.step});
    case Op::floor:
      return add({.gate = Gate::floor, .a = a.step, .c = a.step});
    case Op::sqrt:
      return add({.gate = Gate::sqrt, .a = a.step});
    default:
      return select(a, b, c);
  }
}

Wire Builder::call(cpu::Function function, Wire a, Wire b) {
  const formula::FunctionInfo& info = formula::functions()[static_cast<int>(function)];
  if (a.known() && b.known()) {
    return number(info.evaluate(a.number, b.number));
  }
  if (function == cpu::Function::hypot) {
    const auto squared = [&](Wire x) { return add({.gate = Gate::square, .a = step_of(x)}); };
    const Wire first = squared(a);
    return apply(Op::sqrt, apply(Op::add, first, squared(b)));
  }
  return add({.gate = Gate::call,
              .function = function,
              .a = step_of(a),
              .b = info.arity == 2 ? step_of(b) : -1});
}

}  // namespace skerry::proof
