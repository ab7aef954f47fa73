#include "proof/circuit.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <optional>

#include "formula/game.hpp"
#include "proof/builder.hpp"
#include "proof/cutter.hpp"

namespace skerry::proof {
namespace {

using formula::Id;
using formula::Kind;
using formula::Node;
using kernel::Op;

constexpr int max_depth = 2000;
constexpr int levels = 32;

struct TooLong {};

/// Writes out one player's formulas after another's.
class Unroller {
 public:
  Unroller(const formula::Graph& graph, int players)
      : graph_(graph), memos_(graph.size()), visits_left_(500'000 + 100LL * players) {}

  void sit(int member, int first_variable) {
    count(formula::member_level, member);
    first_variable_ = first_variable;
  }

  Wire wire(Id id, int depth = 0) {
    if (id == formula::no_node) {
      return {};
    }
    const Node node = graph_[id];
    Memo& memo = memos_[id];
    bool fresh = memo.time > 0;
    for (std::uint32_t left = levels_of(node); left != 0; left &= left - 1) {
      fresh = fresh && memo.time >= changed_.at(std::countr_zero(left));
    }
    if (!fresh) {
      spend(depth);
      memo.wire = make(node, depth + 1);
      memo.time = clock_;
    }
    return memo.wire;
  }

  Builder builder;

 private:
  struct Memo {
    Wire wire;
    long long time = 0;
  };

  /// The candidate is another one for each member.
  static std::uint32_t levels_of(const Node& node) {
    return node.free | (node.own ? 1U << formula::member_level : 0);
  }

  void spend(int depth) {
    if (--visits_left_ < 0 || depth > max_depth) {
      throw TooLong{};
    }
  }

  void count(int level, int value) {
    counters_.at(level) = value;
    changed_.at(level) = ++clock_;
  }

  Wire make(const Node& node, int depth) {
    switch (node.kind) {
      case Kind::constant:
        return {.number = std::bit_cast<double>(node.bits)};
      case Kind::index:
        return {.number = static_cast<double>(counters_.at(node.loop.level))};
      case Kind::load: {
        const formula::Array& array = graph_.array(node.array);
        return look_up(array, wire(node.args[0], depth), 0, array.size);
      }
      case Kind::reduce:
        return reduce(node, depth);
      default:
        break;
    }
    const Wire a = wire(node.args[0], depth);
    if (node.kind == Kind::exact && node.op == Op::select && a.known()) {
      return wire(node.args.at(a.number != 0 ? 1 : 2), depth);
    }
    const Wire b = wire(node.args[1], depth);
    return node.kind == Kind::call ? builder.call(node.function, a, b)
                                   : builder.apply(node.op, a, b, wire(node.args[2], depth));
  }

  /// A subscript that depends on variables becomes a binary search of `begin` to `end`.
  Wire look_up(const formula::Array& array, Wire address, int begin, int end) {
    if (!address.known() && end - begin > 1) {
      spend(0);
      const int middle = (begin + end) / 2;
      const Wire test = builder.apply(Op::less, address, {.number = static_cast<double>(middle)});
      const Wire below = look_up(array, address, begin, middle);
      return builder.apply(Op::select, test, below, look_up(array, address, middle, end));
    }
    const int at = array.offset + (address.known() ? static_cast<int>(address.number) : begin);
    if (array.space == formula::Space::constants) {
      return {.number = graph_.constants()[at]};
    }
    return builder.variable(at + (array.space == formula::Space::own ? first_variable_ : 0));
  }

  /// A balanced tree, whose rounding grows slowly: leaves from `loop.count` on, and the root at 1.
  std::vector<Wire> tree_of(const Node& node, Id term, int depth) {
    const std::size_t leaves = node.loop.count;
    std::vector<Wire> tree(2 * leaves);
    // A term that does not depend on this loop may be met inside another one of the same level.
    const int outer = counters_.at(node.loop.level);
    for (int turn = 0; turn < node.loop.count; ++turn) {
      spend(depth);
      count(node.loop.level, turn);
      tree[leaves + turn] = wire(term, depth);
    }
    count(node.loop.level, outer);
    for (std::size_t i = leaves - 1; i > 0; --i) {
      tree[i] = builder.apply(node.op, tree[2 * i], tree[2 * i + 1]);
    }
    return tree;
  }

  /// The turn that `body` skips, if it has the form that `reduce_apart` leaves for the rivals and
  /// its term is the same for all members.
  std::optional<double> skipped_turn(const Node& node, const Node& body, int depth) {
    if (body.kind != Kind::exact || body.op != Op::select ||
        graph_.value(body.args[1]) != formula::identity(node.op) ||
        (levels_of(graph_[body.args[2]]) & 1U << formula::member_level) != 0) {
      return std::nullopt;
    }
    const Node test = graph_[body.args[0]];
    for (int side = 0; side < 2 && test.kind == Kind::exact && test.op == Op::equal; ++side) {
      const Node counter = graph_[test.args.at(side)];
      const Id other = test.args.at(1 - side);
      if (counter.kind == Kind::index && counter.loop == node.loop && graph_[other].facts.whole &&
          !graph_[other].variable && graph_[other].free < node.loop.bit()) {
        return wire(other, depth).number;
      }
    }
    return std::nullopt;
  }

  /// Members share one tree of all their terms. The rivals' total is that of the siblings on the
  /// way from the member's own leaf, so a family costs n log n steps and not n squared.
  Wire reduce(const Node& node, int depth) {
    const Node body = graph_[node.args[0]];
    const auto skipped = skipped_turn(node, body, depth);
    if (!skipped) {
      return tree_of(node, node.args[0], depth)[1];
    }
    std::vector<int> key{body.args[2], static_cast<int>(node.op), node.loop.level, node.loop.count};
    for (std::uint32_t left = graph_[body.args[2]].free & ~node.loop.bit(); left != 0;
         left &= left - 1) {
      key.push_back(counters_.at(std::countr_zero(left)));
    }
    std::vector<Wire>& tree = trees_[key];
    if (tree.empty()) {
      tree = tree_of(node, body.args[2], depth);
    }
    if (*skipped < 0 || *skipped >= node.loop.count) {
      return tree[1];
    }
    const auto leaf = static_cast<unsigned>(node.loop.count + *skipped);
    Wire total{.number = formula::identity(node.op)};
    for (int above = static_cast<int>(std::bit_width(leaf)) - 2; above >= 0; --above) {
      total = builder.apply(node.op, total, tree[(leaf >> above) ^ 1]);
    }
    return total;
  }

  const formula::Graph& graph_;
  std::vector<Memo> memos_;
  long long visits_left_;
  long long clock_ = 1;
  std::array<int, levels> counters_{};
  std::array<long long, levels> changed_{};
  int first_variable_ = 0;
  std::map<std::vector<int>, std::vector<Wire>> trees_;
};

std::optional<Aim> aim_of(Unroller& unroller, const formula::PlayerFormulas& group,
                          std::span<const detail::Limit> limits, int shared) {
  const auto step = [&](Id id) { return unroller.builder.step_of(unroller.wire(id)); };
  try {
    Aim aim{step(group.payoff)};
    for (int i = 0; i < std::ssize(limits); ++i) {
      aim.restrictions.push_back({step(group.amounts[i]), limits[i].equality, i < shared});
    }
    return aim;
  } catch (const TooLong&) {
    return std::nullopt;
  }
}

}  // namespace

std::unique_ptr<const Circuit> Circuit::compile(const formula::GameFormulas& formulas,
                                                const detail::Rulebook& rules) {
  auto circuit = compile_part(formulas, rules, 0, rules.box.kingdoms());
  return circuit && circuit->is_whole() ? std::move(circuit) : nullptr;
}

std::unique_ptr<const Circuit> Circuit::compile_part(const formula::GameFormulas& formulas,
                                                     const detail::Rulebook& rules, int first,
                                                     int end) {
  if (std::ranges::any_of(formulas.groups, [](auto& group) { return group.width > max_width; })) {
    return nullptr;
  }
  auto circuit = std::make_unique<Circuit>();
  const detail::Box& box = circuit->box = rules.box;
  circuit->domains = rules.domains;
  circuit->domains.resize(box.size());
  circuit->first = first;
  Unroller unroller(formulas.graph, box.kingdoms());
  std::vector<Aim>& aims = circuit->whole.aims;
  for (const formula::PlayerFormulas& group : formulas.groups) {
    for (int player = std::max(first, group.first);
         player < std::min(end, group.first + group.members) && player == first + std::ssize(aims);
         ++player) {
      unroller.sit(player - group.first, box.offsets[player]);
      if (auto aim = aim_of(unroller, group, rules.limits_of(player), rules.shared)) {
        aims.push_back(std::move(*aim));
      }
    }
  }
  if (aims.empty()) {
    return nullptr;
  }
  circuit->whole.steps = std::move(unroller.builder.steps);
  circuit->constants = std::move(unroller.builder.constants);

  Cutter cutter(circuit->whole.steps);
  const std::size_t most = 4 * circuit->whole.steps.size() + 1'000'000;
  for (std::size_t i = 0, steps = 0; i < aims.size() && steps < most; ++i) {
    const int player = first + static_cast<int>(i);
    circuit->players.push_back(cutter.cut(aims[i], box.offsets[player], box.width(player)));
    steps += circuit->players.back().steps.size();
  }
  aims.resize(circuit->players.size());
  return circuit;
}

}  // namespace skerry::proof
