// From a game file to a checked game.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "formula/conditions.hpp"
#include "formula/file_command.hpp"
#include "formula/file_variables.hpp"
#include "formula/objective.hpp"
#include "formula/rewrite.hpp"
#include "io/files.hpp"
#include "io/numbers.hpp"
#include "nash/command_payoffs.hpp"
#include "skerry/error.hpp"
#include "skerry/game.hpp"

namespace skerry {
namespace {

using formula::Id;
using formula::Space;
using io::TomlFile;

constexpr std::size_t max_file_bytes = std::size_t{16} << 20;
constexpr int max_players = 100'000;
constexpr int max_own_variables = 10'000;
constexpr int max_variables = 1'000'000;
constexpr double max_limit_slopes = 2e7;

constexpr std::string_view a_player = "a table for each player, headed like [players.firm]";

const toml::node& payoff_of(const TomlFile& file, const toml::key& name,
                            const toml::table& player) {
  const toml::node* maximize = player.get("maximize");
  const toml::node* minimize = player.get("minimize");
  if (maximize == nullptr && minimize == nullptr) {
    file.fail(
        name.source(),
        fmt::format(R"({} has no payoff; add maximize = "..." or minimize = "...")", name.str()));
  }
  if (maximize != nullptr && minimize != nullptr) {
    file.fail(minimize->source(),
              fmt::format("{} has both maximize and minimize; keep one", name.str()));
  }
  return maximize != nullptr ? *maximize : *minimize;
}

}  // namespace

class Game::Reader {
 public:
  Reader(const TomlFile& file, const std::filesystem::path& path, formula::Variation& variation)
      : file_(file),
        path_(path),
        variation_(variation),
        declarations_(file, path.parent_path(), graph_, &variation) {}

  Game read(const toml::table& players) {
    if (const toml::node* title = file_.root().get("title")) {
      game_.title_ = file_.string(*title, "a title in quotes");
    }
    for (const auto& [key, player] : players) {
      if (const auto* variables = player.at_path("variables").as_table()) {
        declarations_.expect_variables(*variables);
      }
    }
    // All variables are declared before any payoff is read.
    for (const auto [key, node] : TomlFile::entries(players)) {
      add_role(*key, file_.table(*node, a_player));
    }
    game_.files_ = declarations_.files();
    game_.files_.push_back(path_);
    if (const toml::node* command = file_.root().get("command")) {
      read_command(*command);
    }

    // Reading is much quicker than compiling, so every fault that it can find comes first.
    for (const toml::node* node : TomlFile::one_or_many(file_.root().get("shared_constraints"))) {
      read_shared(*node);
    }
    game_.rules_.shared = static_cast<int>(groups_.front().grading.limits.size());
    for (Group& group : groups_) {
      read_formulas(group);
    }
    declarations_.check_definitions(discrete());
    compile();
    return std::move(game_);
  }

 private:
  struct Group {
    const toml::table* table;
    const toml::node* payoff;
    formula::Viewpoint viewpoint;
    formula::PlayerFormulas formulas{};
    formula::Grading grading{};
  };

  [[nodiscard]] bool discrete() const { return !game_.rules_.domains.empty(); }

  void add_role(const toml::key& key, const toml::table& player) {
    file_.refuse_keys(player, {"shared_constraints"},
                      "it belongs to the whole game, so move it above the first heading");
    file_.allow_keys(player, {"variables", "maximize", "minimize", "count", "constraints"});
    if (!player.contains("variables")) {
      file_.fail(key.source(),
                 fmt::format("{} has no variables; add variables = {{ x = [0, 10] }}", key.str()));
    }
    const toml::node& payoff = payoff_of(file_, key, player);
    Role role{std::string(key.str()), game_.players(), 0, player.contains("minimize"), {}};
    if (const toml::node* count = player.get("count")) {
      role.members = declarations_.count(*count, "count", max_players);
    }
    if (role.first + std::max(1, role.members) > max_players) {
      file_.fail(key.source(), fmt::format("this passes the limit of {} players", max_players));
    }
    Group group{&player, &payoff, {static_cast<int>(groups_.size()), role.members}};
    group.formulas = {role.first, std::max(1, role.members), 0};
    read_variables(*player.get("variables"), role, group);
    groups_.push_back(std::move(group));
    game_.roles_.push_back(std::move(role));
  }

  void read_variables(const toml::node& table, Role& role, Group& group) {
    constexpr std::string_view wanted = "a table of variables, such as { x = [0, 10] }";
    const auto entries = TomlFile::entries(file_.table(table, wanted));
    if (entries.empty()) {
      file_.fail(table.source(), fmt::format("expected {}", wanted));
    }
    const int first = game_.variables();
    const int members = group.formulas.members;
    int& width = group.formulas.width;
    std::vector<Variable> variables;
    std::vector<std::vector<Bounds>> bounds;
    std::vector<std::optional<std::array<Id, 2>>> open_bounds;
    for (const auto [name, node] : entries) {
      if (const toml::table* details = node->as_table()) {
        file_.refuse_keys(*details, {"permutation", "log"},
                          "a game's variables have bounds, or are integers or choices");
      }
      auto written = formula::read_variable(file_, declarations_, name->str(), *node,
                                            group.viewpoint, max_own_variables);
      role.variables.push_back({written.variable, width});
      width += written.variable.count();
      if (width > max_own_variables || width > (max_variables - first) / members) {
        file_.fail(name->source(),
                   fmt::format("this passes the limit of {} variables for a player, or {} in all",
                               max_own_variables, max_variables));
      }
      variables.push_back(std::move(written.variable));
      bounds.push_back(std::move(written.bounds));
      open_bounds.push_back(declarations_.take_open_bounds());
    }
    for (int member = 0; member < members; ++member) {
      for (std::size_t v = 0; v < variables.size(); ++v) {
        variables[v].bounds = bounds[v].empty() ? Bounds{} : bounds[v][member];
        if (variation_.first_entry) {
          note_bounds(variables[v], open_bounds[v], member);
        }
      }
      file_.at(table, [&] { game_.add_players(variables, 1); });
    }

    const auto arrays = [&](formula::Facts facts) {
      return std::pair(graph_.add_array({Space::profile, first, width * members, true, facts}),
                       graph_.add_array({Space::own, 0, width, true, facts}));
    };
    const auto real_arrays = arrays({});
    for (std::size_t v = 0; v < entries.size(); ++v) {
      const Role::Variable& variable = role.variables[v];
      const bool whole = variable.kind != VariableKind::real;
      const auto [profile, own] = whole ? arrays(formula::facts_of(variable)) : real_arrays;
      declarations_.declare(variable.name, entries[v].key->source(),
                            formula::Variable{group.viewpoint.group, role.members, variable.size,
                                              width, variable.offset, profile, own, whole});
      note_words(variable, *entries[v].value);
      if (whole) {
        add_locus(variable, game_.rules_.domains[first + variable.offset].choices, group);
      }
    }
  }

  void note_bounds(const Variable& variable, const std::optional<std::array<Id, 2>>& open,
                   int member) {
    std::array entries{-1, -1};
    if (open && variable.kind != VariableKind::real) {
      throw Error("formulas rely on the bounds of an integer, so those cannot stay open");
    }
    if (open) {
      entries = {variation_.add({open->front(), member}), variation_.add({open->back(), member})};
    }
    variation_.bounds.insert(variation_.bounds.end(), variable.count(), entries);
  }

  /// Formulas see only places, so the same words in two orders would compare wrongly.
  void note_words(const Variable& variable, const toml::node& node) {
    if (variable.labels.empty()) {
      return;
    }
    const std::set words(variable.labels.begin(), variable.labels.end());
    const Variable& first = worded_.try_emplace(words, variable).first->second;
    if (first.labels != variable.labels) {
      file_.fail(
          node.source(),
          fmt::format("{} has these words in another order; formulas see a word as its place "
                      "in the list, so write both lists alike",
                      first.name));
    }
    declarations_.expect_words(variable.labels);
  }

  void add_locus(const Role::Variable& variable, const std::vector<double>& choices, Group& group) {
    formula::Grading::Discrete entry{
        {variable.kind, variable.offset, variable.count(), variable.bounds}};
    if (!choices.empty()) {
      entry.locus.values = {0, static_cast<double>(choices.size() - 1)};
      entry.choices = graph_.array(graph_.add_constants(choices)).offset;
    }
    group.grading.discrete.push_back(entry);
  }

  void read_command(const toml::node& node) {
    games::CommandGame& game = command_.emplace();
    for (const Group& group : groups_) {
      game.first_output = std::max(game.first_output, group.formulas.width);
    }
    game.command =
        formula::read_command(file_, declarations_, graph_, node, path_, game.first_output);
    if (const toml::node* noisy = node.at_path("noisy").node()) {
      game.noisy = file_.flag(*noisy);
      for (const Role& role : game_.roles_) {
        if (game.noisy && std::ranges::count(role.variables, "seed", &Variable::name) > 0) {
          file_.fail(noisy->source(),
                     "a noisy command is given a seed, so rename the variable seed");
        }
      }
    }
    for (const std::string& argument : game.command.arguments) {
      game_.files_.push_back(game.command.folder / argument);
    }
  }

  /// Only the arrays of a command's outputs start part of the way into a candidate.
  [[nodiscard]] bool reads_outputs(Id root) const {
    const auto own = [&](Id id) { return graph_[id].own; };
    return std::ranges::any_of(formula::walk(graph_, root, own), [&](Id id) {
      const formula::Node node = graph_[id];
      return node.kind == formula::Kind::load && graph_.array(node.array).space == Space::own &&
             graph_.array(node.array).offset > 0;
    });
  }

  Id read_test(const toml::node& node, formula::Viewpoint viewpoint) {
    viewpoint.discrete = discrete();
    viewpoint.test = true;
    return declarations_.formula(node, viewpoint);
  }

  void name_constraint(const toml::node& node) {
    game_.constraints_.emplace_back(
        io::trim(file_.string(node, R"(a test in quotes, such as "x + y <= 10")")));
  }

  /// Adds the conditions of the latest constraint to be named.
  void add_limits(const toml::node& node, Id test, Group& group) {
    if (command_ && reads_outputs(test)) {
      command_->constraints_use_outputs = true;
      if (command_->noisy) {
        file_.fail(node.source(), "a constraint cannot use the outputs of a noisy command");
      }
    }
    const auto conditions =
        file_.at(node, [&] { return conditions_of(graph_, test, formula::Units::written); });
    for (const auto [amount, equality] : conditions) {
      group.formulas.amounts.push_back(amount);
      group.grading.limits.push_back({equality, static_cast<int>(game_.constraints_.size()) - 1});
    }
    limit_slopes_ +=
        static_cast<double>(conditions.size()) * group.formulas.members * group.formulas.width;
    if (limit_slopes_ > max_limit_slopes) {
      file_.fail(node.source(),
                 "this passes the limit of 20 million for comparisons times the variables of the "
                 "players that they bind; a comparison about one player is that player's own");
    }
  }

  void read_shared(const toml::node& node) {
    name_constraint(node);
    // It must mean the same to all, so nobody's view of it has to make sense.
    if (!graph_[read_test(node, {})].variable) {
      file_.fail(node.source(), "this constraint has no variable in it");
    }
    for (Group& group : groups_) {
      add_limits(node, read_test(node, group.viewpoint), group);
      if (group.grading.limits.size() != groups_.front().grading.limits.size()) {
        file_.fail(node.source(), "write this as a list of plain comparisons");
      }
    }
  }

  void read_formulas(Group& group) {
    const Role& role = game_.roles_[group.viewpoint.group];
    group.viewpoint.discrete = discrete();
    const Id payoff = declarations_.formula(*group.payoff, group.viewpoint);
    group.formulas.payoff = role.minimizes ? graph_.apply(kernel::Op::negate, payoff) : payoff;
    for (const toml::node* node : TomlFile::one_or_many(group.table->get("constraints"))) {
      name_constraint(*node);
      const Id test = read_test(*node, group.viewpoint);
      if (!graph_[test].own) {
        file_.fail(node->source(),
                   fmt::format("this has none of {}'s variables in it; move it to their owner, or "
                               "to shared_constraints",
                               role.name));
      }
      add_limits(*node, test, group);
    }
  }

  void compile() {
    detail::Rulebook& rules = game_.rules_;
    for (const Group& group : groups_) {
      file_.at(*group.payoff, [&] { objective_->add_group(group.formulas, group.grading); });
      if (limit_slopes_ > 0) {
        rules.limits.insert(rules.limits.end(), group.formulas.members, group.grading.limits);
      }
    }
    rules.payoffs = objective_;
    if (command_) {
      rules.costly = true;
      rules.noisy = command_->noisy;
      command_->roles = game_.roles_;
      command_->offsets = rules.box.offsets;
      command_->formulas = objective_;
      rules.payoffs = games::payoffs_of(std::move(*command_));
    }
  }

  const TomlFile& file_;
  const std::filesystem::path& path_;
  formula::Variation& variation_;
  std::shared_ptr<formula::FormulaObjective> objective_ =
      std::make_shared<formula::FormulaObjective>();
  formula::Graph& graph_ = objective_->graph();
  formula::Declarations declarations_;
  Game game_;
  std::vector<Group> groups_;
  std::optional<games::CommandGame> command_;
  std::map<std::set<std::string>, Variable> worded_;
  double limit_slopes_ = 0;
};

Game Game::read(const std::filesystem::path& path) {
  return parse(io::read_file(path, max_file_bytes), path.string());
}

Game Game::parse(std::string text, std::string name) {
  formula::Variation none;
  return parse(std::move(text), std::move(name), none);
}

Game Game::parse(std::string text, std::string name, formula::Variation& variation) {
  const std::filesystem::path path = name;
  const TomlFile file(std::move(name), std::move(text));
  const toml::table& root = file.root();
  file.refuse_keys(root, {"constraints"},
                   "put a player's own under its heading, and call the rest shared_constraints");
  file.allow_keys(
      root, {"title", "data", "parameters", "define", "players", "shared_constraints", "command"});
  formula::refuse_strays(file, {"shared_constraints"});
  const toml::node* players = root.get("players");
  if (players == nullptr || file.table(*players, a_player).empty()) {
    file.fail(players == nullptr ? toml::source_region{} : players->source(),
              fmt::format("the game has no players; add {}", a_player));
  }
  return Reader(file, path, variation).read(*players->as_table());
}

}  // namespace skerry
