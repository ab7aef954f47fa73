#include "formula/cuda_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>
#include <unordered_set>

namespace skerry::formula {
namespace {

constexpr std::string_view frame = R"(#include "islands.cuh"
#include "operations.hpp"
#include "reals.hpp"

using namespace skerry;
using namespace skerry::kernel;
using Value = {value};

struct Formulas {{
  const double* constants;

  SKERRY_INLINE void prepare(int kingdom, const double* profile, double* context) const {{
{prepare}
  }}

  template <class Colony>
  SKERRY_INLINE void score(Colony& colony, const Scene& scene, const Moment&) const {{
    const int kingdom = scene.island.kingdom;
    const double* profile = scene.profile;
    const double* context = scene.context;
    Colony::Team::each(colony.plan.population, [&](int i) {{
{score}
    }});
  }}
}};

extern "C" __global__ void __launch_bounds__({threads}, {blocks})
evolve(Plan plan, const World world, const cuda::Launch launch, Terrain terrain) {{
  // Constants, so that the compiler drops the operators that this search does not use.
  plan.population = {population};
  plan.widest = {widest};
  plan.alike = {alike};
  plan.rivals = {rivals};
  plan.algorithm = Algorithm({algorithm});
  plan.genetic.selection = Selection({selection});
  plan.genetic.elite = {elite};
  plan.genetic.crossover = {crossover};
  plan.genetic.mutation = {mutation};
  __builtin_assume((plan.survey > 0) == {surveys});
  terrain.cube = {cube};
  plan.migration.within = Topology({within});
  plan.migration.between = Topology({between});
  plan.migration.migrants = {migrants};
  const Formulas formulas{{terrain.constants}};
  cuda::run_islands<Value, Value, cuda::Lodging({lodging}), {widest}>(
      plan, world, launch, Reals<Formulas>{{terrain, formulas, int(blockIdx.x)}});
}}
)";

/// Writes a schedule as statements. A counter at level n is `c<n>`, and node n is `v<n>`.
class Writer {
 public:
  /// Loops of up to `unrolled` turns that read the candidate are unrolled.
  Writer(const Graph& graph, int unrolled) : graph_(graph), unrolled_(unrolled) {}

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(text), format, std::forward<Arguments>(arguments)...);
    text += '\n';
  }

  void formula(Id root, std::uint32_t given) {
    for (const auto [kind, id] : schedule(graph_, root, given)) {
      const Node node = graph_[id];
      switch (kind) {
        case Step::Kind::compute:
          note_if_integer(id, node);
          line("const {} v{} = {};", type_of(id), id, expression(id, node));
          break;
        case Step::Kind::start:
          line("{} v{} = {};", type_of(id), id, literal(identity(node.op)));
          break;
        case Step::Kind::open:
          open(node);
          break;
        case Step::Kind::accumulate:
          line("v{} = {};", id, operation(node.op, type_of(id), std::array{id, node.args[0]}));
          break;
        case Step::Kind::close:
          line("}}");
          break;
      }
    }
  }

  /// The block's threads share out one member's rows.
  void table(const ContextTable& entry) {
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
    formula(table.root, given);
    if (table.fold == Fold::none) {
      line("folded = v{};", table.root);
    } else {
      line("folded = apply<Op({}), Scalar<double>, double>(folded, v{});",
           static_cast<int>(table.op), table.root);
    }
    line("context[{} + {}] = folded;", entry.offset, table.fold == Fold::running ? "at" : "row");
    line("}}\n}}\n__syncthreads();");
  }

  std::string text;

 private:
  static std::string literal(double value) {
    return fmt::format("__builtin_bit_cast(double, {:#x}ULL)", std::bit_cast<std::uint64_t>(value));
  }

  /// Addresses are worked out in integers, which the compiler folds when it unrolls a loop.
  void note_if_integer(Id id, const Node& node) {
    const bool closed =
        node.kind == Kind::exact && node.op != Op::abs &&
        std::ranges::all_of(node.operands(), [&](Id x) { return integers_.contains(x); });
    if (node.facts.whole && (node.kind == Kind::constant || node.kind == Kind::index || closed)) {
      integers_.insert(id);
    }
  }

  [[nodiscard]] std::string_view type_of(Id id) const {
    if (integers_.contains(id)) {
      return "int";
    }
    return graph_[id].own ? "Value" : "double";
  }

  static std::string cast_all(std::string_view type, std::span<const Id> operands) {
    return fmt::format("{}(v{})", type, fmt::join(operands, fmt::format("), {}(v", type)));
  }

  static std::string operation(Op op, std::string_view type, std::span<const Id> operands) {
    return fmt::format("apply<Op({}), Scalar<{}>>({})", static_cast<int>(op), type,
                       cast_all(type, operands));
  }

  [[nodiscard]] std::string expression(Id id, const Node& node) const {
    constexpr std::array spaces{"constants", "profile", "context"};
    switch (node.kind) {
      case Kind::index:
        return fmt::format("c{}", node.loop.level);
      case Kind::load: {
        const Array& array = graph_.array(node.array);
        const std::string address = fmt::format("{} + int(v{})", array.offset, node.args[0]);
        return array.space == Space::own
                   ? fmt::format("*colony.brood.gene({}, i)", address)
                   : fmt::format("{}[{}]", spaces.at(static_cast<int>(array.space)), address);
      }
      case Kind::exact:
        return operation(node.op, type_of(id), node.operands());
      case Kind::call:
        return fmt::format("::{}({})", functions()[static_cast<int>(node.function)].name,
                           cast_all(type_of(id), node.operands()));
      default:
        return literal(graph_.value(id).value_or(0));
    }
  }

  void open(const Node& node) {
    if (node.own && node.loop.count <= unrolled_) {
      line("#pragma unroll");
    }
    line("for (int c{0} = 0; c{0} < {1}; ++c{0}) {{", node.loop.level, node.loop.count);
  }

  const Graph& graph_;
  int unrolled_;
  std::unordered_set<Id> integers_;
};

/// Whether a group's loops may be written out in full, so that its brood can stay in registers.
bool unrolls(const Group& group, const detail::KernelShape& shape) {
  constexpr double max_operations = 4000;
  return shape.lodging == cuda::Lodging::registers && group.program.operations <= max_operations;
}

}  // namespace

std::string write_kernel(const Graph& graph, std::span<const Group> groups,
                         const detail::KernelShape& shape) {
  const kernel::Plan& plan = shape.plan;
  std::string prepare;
  std::string score;
  for (const Group& group : groups) {
    const std::string test = &group == &groups.back()
                                 ? "true"
                                 : fmt::format("kingdom < {}", group.first + group.members);
    const std::string enter =
        fmt::format("if ({}) {{\nconst int member = kingdom - {};", test, group.first);
    if (plan.rivals) {
      Writer tables(graph, 0);
      tables.line("{}", enter);
      for (const ContextTable& table : group.fitness.tables) {
        tables.table(table);
      }
      prepare += tables.text + "return;\n}\n";
    }
    Writer payoff(graph, unrolls(group, shape) ? group.width : 0);
    payoff.line("{}\nconst int c{} = member;", enter, member_level);
    payoff.formula(group.fitness.root, Loop{member_level}.bit());
    payoff.line("*colony.brood.fitness(i) = v{};\nreturn;\n}}", group.fitness.root);
    score += payoff.text;
  }
  // Room for 512 threads leaves each 128 registers, which measured fastest for 30 variables.
  const int blocks = std::max(1, 512 / shape.threads);
  return fmt::format(
      frame, fmt::arg("blocks", blocks),
      fmt::arg("value", shape.precision == Precision::f32 ? "float" : "double"),
      fmt::arg("prepare", prepare), fmt::arg("score", score), fmt::arg("threads", shape.threads),
      fmt::arg("population", plan.population), fmt::arg("widest", plan.widest),
      fmt::arg("alike", plan.alike), fmt::arg("rivals", plan.rivals),
      fmt::arg("algorithm", static_cast<int>(plan.algorithm)),
      fmt::arg("selection", static_cast<int>(plan.genetic.selection)),
      fmt::arg("elite", plan.genetic.elite), fmt::arg("crossover", plan.genetic.crossover),
      fmt::arg("mutation", plan.genetic.mutation), fmt::arg("surveys", plan.survey > 0),
      fmt::arg("cube", shape.cube), fmt::arg("within", static_cast<int>(plan.migration.within)),
      fmt::arg("between", static_cast<int>(plan.migration.between)),
      fmt::arg("migrants", plan.migration.migrants),
      fmt::arg("lodging", static_cast<int>(shape.lodging)));
}

}  // namespace skerry::formula
