#include "formula/cuda_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numbers>
#include <utility>

namespace skerry::formula {
namespace {

constexpr int least_shared_turns = 32;

std::string literal(double value) {
  return fmt::format("__builtin_bit_cast(double, {:#x}ULL)", std::bit_cast<std::uint64_t>(value));
}

std::string cast_all(std::string_view type, std::span<const Id> operands) {
  return fmt::format("{}(v{})", type, fmt::join(operands, fmt::format("), {}(v", type)));
}

std::string operation(Op op, std::string_view type, std::span<const Id> operands) {
  return fmt::format("apply<Op({}), Scalar<{}>>({})", static_cast<int>(op), type,
                     cast_all(type, operands));
}

}  // namespace

void CudaWriter::formulas(std::span<const Id> roots, std::uint32_t given) {
  std::vector<Id> starting;  // The reductions of the loop that is about to open.
  std::vector<Id> sharing;   // Those of the open loop that the crew shares.
  for (const auto [kind, id] : schedule(graph_, roots, given)) {
    const Node node = graph_[id];
    switch (kind) {
      case Step::Kind::compute:
        note_if_integer(id, node);
        line("const {} v{} = {};", type_of(id), id, expression(id, node));
        break;
      case Step::Kind::start:
        starting.push_back(id);
        line("{} v{} = {};", type_of(id), id, literal(identity(node.op)));
        break;
      case Step::Kind::open: {
        const bool own = std::ranges::any_of(starting, [&](Id x) { return graph_[x].own; });
        const bool shared =
            style_.crew && own && sharing.empty() && node.loop.count >= least_shared_turns;
        open(node.loop, own, shared);
        if (shared) {
          sharing = starting;
        }
        starting.clear();
        break;
      }
      case Step::Kind::accumulate:
        line("v{} = {};", id, operation(node.op, type_of(id), std::array{id, node.args[0]}));
        break;
      case Step::Kind::close:
        line("}}");
        if (!sharing.empty() && sharing.front() == id) {
          for (const Id total : std::exchange(sharing, {})) {
            line("v{0} = crew.template fold<Op({1})>(v{0});", total,
                 static_cast<int>(graph_[total].op));
          }
        }
        break;
    }
  }
}

void CudaWriter::open(Loop loop, bool own, bool shared) {
  if (own && loop.count <= style_.unrolled) {
    line("#pragma unroll");
  }
  line("for (int c{0} = {2}; c{0} < {1}; c{0} += {3}) {{", loop.level, loop.count,
       shared ? "crew.rank()" : "0", shared ? "crew.size()" : "1");
  longest_shared = std::max(longest_shared, shared ? loop.count : 1);
}

void CudaWriter::table(const ContextTable& entry) {
  const Table& table = entry.table;
  const int rows = table.rows() / table.members();
  line("for (int r = threadIdx.x; r < {}; r += blockDim.x) {{", rows);
  line("const int row = r + {};", table.members() > 1 ? fmt::format("member*{}", rows) : "0");
  line("double folded = {};", literal(identity(table.op)));
  line("for (int at = row*{0}; at < (row + 1)*{0}; ++at) {{", table.row_length());
  std::uint32_t given = 0;
  int inner = 1;
  for (auto axis = table.axes.rbegin(); axis != table.axes.rend(); inner *= axis->count, ++axis) {
    line("const int c{} = at/{} % {};", axis->level, inner, axis->count);
    given |= axis->bit();
  }
  formulas({&table.root, 1}, given);
  if (table.fold == Fold::none) {
    line("folded = v{};", table.root);
  } else {
    line("folded = apply<Op({}), Scalar<double>, double>(folded, v{});", static_cast<int>(table.op),
         table.root);
  }
  line("context[{} + {}] = folded;", entry.offset, table.fold == Fold::running ? "at" : "row");
  line("}}\n}}\n__syncthreads();");
}

/// Addresses are worked out in integers, which the compiler folds when it unrolls a loop.
void CudaWriter::note_if_integer(Id id, const Node& node) {
  const bool closed =
      node.kind == Kind::exact && node.op != Op::abs &&
      std::ranges::all_of(node.operands(), [&](Id x) { return integers_.contains(x); });
  if (node.facts.whole && (node.kind == Kind::constant || node.kind == Kind::index || closed)) {
    integers_.insert(id);
  }
}

std::string_view CudaWriter::type_of(Id id) const {
  if (integers_.contains(id)) {
    return "int";
  }
  return graph_[id].own ? style_.real : "double";
}

/// `cos(c*x)` as `cospi(c/pi*x)`, and so for `sin`. Either product is rounded, so they are equally
/// exact, but the second has no branch for large angles and takes half the instructions.
std::optional<std::string> CudaWriter::in_half_turns(Id id, const Node& node) const {
  const Node angle = graph_[node.args[0]];
  if ((node.function != Function::cos && node.function != Function::sin) ||
      angle.kind != Kind::exact || angle.op != Op::multiply) {
    return std::nullopt;
  }
  for (const int side : {0, 1}) {
    if (const auto factor = graph_.value(angle.args.at(side))) {
      return fmt::format("{0}({1}({2})*{1}(v{3}))",
                         node.function == Function::cos ? "cuda::cos_pi" : "::sinpi", type_of(id),
                         literal(*factor / std::numbers::pi), angle.args.at(1 - side));
    }
  }
  return std::nullopt;
}

std::string CudaWriter::expression(Id id, const Node& node) const {
  constexpr std::array spaces{"constants", "profile", "context"};
  switch (node.kind) {
    case Kind::index:
      return fmt::format("c{}", node.loop.level);
    case Kind::load: {
      const Array& array = graph_.array(node.array);
      // Spare threads may hold values that no candidate has.
      const std::string address = graph_[node.args[0]].own
                                      ? fmt::format("{} + clamp(int(v{}), 0, {})", array.offset,
                                                    node.args[0], array.size - 1)
                                      : fmt::format("{} + int(v{})", array.offset, node.args[0]);
      return array.space == Space::own
                 ? fmt::format(fmt::runtime(style_.gene), address)
                 : fmt::format("{}[{}]", spaces.at(static_cast<int>(array.space)), address);
    }
    case Kind::exact:
      return operation(node.op, type_of(id), node.operands());
    case Kind::call:
      if (const auto wave = in_half_turns(id, node)) {
        return *wave;
      }
      return fmt::format("::{}({})", functions()[static_cast<int>(node.function)].name,
                         cast_all(type_of(id), node.operands()));
    default:
      return literal(graph_.value(id).value_or(0));
  }
}

}  // namespace skerry::formula
