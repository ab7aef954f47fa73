#include "formula/graph.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "formula/facts.hpp"
#include "skerry/error.hpp"

namespace skerry::formula {
namespace {

constexpr std::size_t max_nodes = 1'000'000;
constexpr std::size_t max_tokens = 1'000'000;
constexpr double max_operations = 2e9;
/// Squaring is some 30 times faster than `pow`, and within a few roundings of it up to here.
constexpr int max_multiplied_power = 16;

double fold(Op op, double a, double b, double c) {
  return kernel::with_op(
      op, [&](auto tag) { return kernel::apply<tag.op, kernel::Scalar<double>>(a, b, c); });
}

bool is_power_of_two(double x) {
  int exponent = 0;
  return std::abs(std::frexp(x, &exponent)) == 0.5 && std::isnormal(1 / x);
}

}  // namespace

std::span<const FunctionInfo> functions() {
#define SKERRY_UNARY(name) FunctionInfo{#name, 1, [](double a, double) { return std::name(a); }},
#define SKERRY_BINARY(name) \
  FunctionInfo{#name, 2, [](double a, double b) { return std::name(a, b); }},
  static constexpr std::array all{SKERRY_UNARY_FUNCTIONS(SKERRY_UNARY)
                                      SKERRY_BINARY_FUNCTIONS(SKERRY_BINARY)};
  return all;
}

double identity(Op op) {
  if (op == Op::minimum || op == Op::maximum) {
    return op == Op::minimum ? kernel::infinity<double>() : -kernel::infinity<double>();
  }
  return op == Op::multiply ? 1 : 0;
}

std::span<const Id> Term::operands() const {
  return {args.begin(), std::ranges::find(args, no_node)};
}

std::size_t Graph::Hash::operator()(const Term& term) const {
  const int operation = static_cast<int>(term.kind) << 16 | static_cast<int>(term.op) << 8 |
                        static_cast<int>(term.function);
  const std::array fields{operation,       term.args[0],    term.args[1], term.args[2],
                          term.loop.level, term.loop.count, term.array};
  return XXH3_64bits_withSeed(fields.data(), sizeof(fields), term.bits);
}

void Graph::spend_tokens(std::size_t count) {
  if (tokens_ += count; tokens_ > max_tokens) {
    throw Error(
        "with their definitions written out, the formulas pass the limit of 1,000,000 numbers, "
        "names and signs: write repeated terms with sum, and like players with count");
  }
}

void Graph::spend_operations(double count) {
  if (operations_ += count; operations_ > max_operations) {
    throw Error(
        "working out the file's constants and subscripts passes the limit of 2e9 operations: use "
        "shorter ranges");
  }
}

int Graph::add_array(const Array& array) {
  arrays_.push_back(array);
  return static_cast<int>(arrays_.size()) - 1;
}

int Graph::add_constants(std::span<const double> values) {
  const int offset = static_cast<int>(constants_.size());
  constants_.insert(constants_.end(), values.begin(), values.end());
  return add_array(
      {Space::constants, offset, static_cast<int>(values.size()), false, facts_of(values)});
}

Id Graph::intern(const Term& term) {
  if (const auto found = known_.find(term); found != known_.end()) {
    return found->second;
  }
  Node node{term};
  std::array<Facts, 3> facts{};
  bool discrete = term.kind == Kind::load;
  for (std::size_t i = 0; i < term.operands().size(); ++i) {
    const Node& operand = nodes_[term.args[i]];
    node.free |= operand.free;
    node.variable |= operand.variable;
    node.own |= operand.own;
    facts[i] = operand.facts;
    discrete |= operand.variable && operand.facts.whole;
  }
  if (term.kind == Kind::constant) {
    node.facts = facts_of(std::array{std::bit_cast<double>(term.bits)});
  } else if (term.kind == Kind::index) {
    node.free = term.loop.bit();
    node.facts = {0, term.loop.count - 1.0, true};
  } else if (term.kind == Kind::load) {
    const Array& array = arrays_[term.array];
    node.variable |= array.variable;
    node.own |= array.space == Space::own;
    node.facts = array.facts;
  } else if (term.kind == Kind::reduce) {
    node.free &= ~term.loop.bit();
  } else if (term.kind == Kind::exact) {
    node.facts = facts_of(term.op, facts[0], facts[1], facts[2]);
  }
  // A test that the bounds settle stays a test, as a constraint needs the amount that it fails by.
  if (term.kind != Kind::constant && node.facts.least == node.facts.most &&
      !(node.variable && discrete)) {
    return constant(node.facts.least);
  }
  // Only facts that come from whole variables hold in every precision.
  if (node.variable && !(discrete && node.facts.whole)) {
    node.facts = {};
  }
  if (nodes_.size() == max_nodes) {
    throw Error(
        "the formulas have more than 1,000,000 terms: write repeated ones with sum or count");
  }
  nodes_.push_back(node);
  return known_[term] = static_cast<Id>(nodes_.size()) - 1;
}

Id Graph::constant(double value) { return intern({.bits = std::bit_cast<std::uint64_t>(value)}); }

std::optional<double> Graph::value(Id id) const {
  if (id == no_node || nodes_[id].kind != Kind::constant) {
    return std::nullopt;
  }
  return std::bit_cast<double>(nodes_[id].bits);
}

Id Graph::index(Loop loop) { return intern({.kind = Kind::index, .loop = loop}); }

Id Graph::within(Id position, int count) {
  const Id inside = apply(Op::both, apply(Op::less_equal, constant(0), position),
                          apply(Op::less, position, constant(count)));
  return apply(Op::both, inside, apply(Op::equal, apply(Op::floor, position), position));
}

Id Graph::confine(Id position, int count) {
  if (nodes_[position].facts.whole) {
    return apply(Op::minimum, apply(Op::maximum, position, constant(0)), constant(count - 1));
  }
  const Id safe = select(within(position, count), position, constant(0));
  if (!value(safe) && !nodes_[safe].facts.whole) {
    nodes_[safe].facts = {0, count - 1.0, true};
  }
  return safe;
}

Id Graph::load(int array, Id address) {
  address = confine(address, arrays_[array].size);
  if (const auto at = value(address); at && arrays_[array].space == Space::constants) {
    return constant(constants_[arrays_[array].offset + static_cast<int>(*at)]);
  }
  return intern({.kind = Kind::load, .args = {address, no_node, no_node}, .array = array});
}

Id Graph::exact(Op op, Id a, Id b, Id c) {
  return intern({.kind = Kind::exact, .op = op, .args = {a, b, c}});
}

std::optional<Id> Graph::drop_neutral(Op op, Id a, Id b, Id c) {
  const Facts left = nodes_[a].facts;
  const Facts right = b == no_node ? Facts{} : nodes_[b].facts;
  const auto first_if = [&](bool keeps_a, bool keeps_b) -> std::optional<Id> {
    if (keeps_a || keeps_b) {
      return keeps_a ? a : b;
    }
    return std::nullopt;
  };
  const bool ordered = left.bounded() && right.bounded();
  switch (op) {
    case Op::add:
    case Op::multiply:
      return first_if(value(b) == identity(op), value(a) == identity(op));
    case Op::subtract:
      return first_if(value(b) == 0.0, false);
    case Op::divide:
      if (const auto divisor = value(b); divisor && is_power_of_two(*divisor)) {
        return multiply(a, constant(1 / *divisor));
      }
      return std::nullopt;
    case Op::minimum:
      return first_if(value(b) == identity(op) || (ordered && left.most <= right.least),
                      value(a) == identity(op) || (ordered && right.most <= left.least));
    case Op::maximum:
      return first_if(value(b) == identity(op) || (ordered && left.least >= right.most),
                      value(a) == identity(op) || (ordered && right.least >= left.most));
    case Op::floor:
      return first_if(left.whole, false);
    case Op::select:
      if (value(a) || b == c) {
        return value(a) == 0.0 ? c : b;
      }
      return std::nullopt;
    default:
      return std::nullopt;
  }
}

Graph::Shifted Graph::shifted(Id id) const {
  const Node& node = nodes_[id];
  if (const auto all = value(id)) {
    return {no_node, *all};
  }
  if (node.kind == Kind::exact && node.op == Op::add && node.facts.whole) {
    if (const auto by = value(node.args[1])) {
      return {node.args[0], *by};
    }
  }
  return {id, 0};
}

Id Graph::shift(Id base, double by) {
  if (const auto all = value(base); all || base == no_node) {
    return constant(all.value_or(0) + by);
  }
  return by == 0 ? base : exact(Op::add, base, constant(by));
}

/// Integer arithmetic is exact, so its constants can move to the outside. That makes subscripts
/// such as `j - 1` and tests such as `j == me` recognisable however they were written.
std::optional<Id> Graph::gather_shifts(Op op, Id a, Id b) {
  if (b == no_node || !nodes_[a].facts.whole || !nodes_[b].facts.whole) {
    return std::nullopt;
  }
  auto [x, y] = std::pair(shifted(a), shifted(b));
  if (op != Op::subtract && x.base < y.base) {
    std::swap(x, y);
  }
  if (op == Op::add) {
    return shift(y.base == no_node ? x.base : exact(op, x.base, y.base), x.shift + y.shift);
  }
  if (op == Op::subtract && (y.base == no_node || y.base == x.base)) {
    return shift(y.base == no_node ? x.base : no_node, x.shift - y.shift);
  }
  if (op == Op::multiply && y.base == no_node &&
      facts_of(op, nodes_[x.base].facts, facts_of(std::array{y.shift}), {}).whole &&
      facts_of(op, nodes_[a].facts, nodes_[b].facts, {}).whole) {
    return shift(exact(op, x.base, constant(y.shift)), x.shift * y.shift);
  }
  if (op == Op::equal) {
    if (x.base == y.base) {
      return constant(x.shift == y.shift ? 1 : 0);
    }
    return exact(op, x.base, shift(y.base, y.shift - x.shift));
  }
  return std::nullopt;
}

Id Graph::apply(Op op, Id a, Id b, Id c) {
  if (value(a) && (b == no_node || value(b)) && (c == no_node || value(c))) {
    return constant(fold(op, value(a).value_or(0), value(b).value_or(0), value(c).value_or(0)));
  }
  if (const auto simpler = drop_neutral(op, a, b, c)) {
    return *simpler;
  }
  if (const auto simpler = gather_shifts(op, a, b)) {
    return *simpler;
  }
  if ((op == Op::add || op == Op::multiply) && b < a) {
    std::swap(a, b);
  }
  return exact(op, a, b, c);
}

Id Graph::power(Id base, int exponent) {
  if (exponent < 0) {
    return divide(constant(1), power(base, -exponent));
  }
  if (exponent < 2) {
    return exponent == 0 ? constant(1) : base;
  }
  const Id half = power(base, exponent / 2);
  const Id square = multiply(half, half);
  return exponent % 2 == 0 ? square : multiply(square, base);
}

Id Graph::call(Function function, Id a, Id b) {
  if (const auto exponent = value(b); exponent && function == Function::pow) {
    if (*exponent == std::floor(*exponent) && std::abs(*exponent) <= max_multiplied_power) {
      return power(a, static_cast<int>(*exponent));
    }
    if (*exponent == 0.5) {
      return apply(Op::sqrt, a);
    }
  }
  if (const auto first = value(a); first && (b == no_node || value(b))) {
    return constant(functions()[static_cast<int>(function)].evaluate(*first, value(b).value_or(0)));
  }
  return intern({.kind = Kind::call, .function = function, .args = {a, b, no_node}});
}

Id Graph::reduce(Op op, Loop loop, Id body) {
  if (loop.count == 1 || value(body) == identity(op)) {
    return body;
  }
  return intern({.kind = Kind::reduce, .op = op, .args = {body, no_node, no_node}, .loop = loop});
}

Id Graph::rebuild(Id id, const std::function<Id(Id)>& operand) {
  const Node node = nodes_[id];
  std::array<Id, 3> args = node.args;
  for (Id& arg : args) {
    arg = arg == no_node ? arg : operand(arg);
  }
  if (args == node.args) {
    return id;
  }
  switch (node.kind) {
    case Kind::load:
      return load(node.array, args[0]);
    case Kind::exact:
      return apply(node.op, args[0], args[1], args[2]);
    case Kind::call:
      return call(node.function, args[0], args[1]);
    default:
      return reduce(node.op, node.loop, args[0]);
  }
}

}  // namespace skerry::formula
