// From a game file to a checked game.
#include <fmt/core.h>

#include <algorithm>

#include "formula/declarations.hpp"
#include "formula/objective.hpp"
#include "io/files.hpp"
#include "skerry/error.hpp"
#include "skerry/game.hpp"

namespace skerry {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{16} << 20;
constexpr int max_players = 100'000;

constexpr std::string_view no_constraints = "a game's only constraints are its variables' bounds";

const toml::node& payoff_of(const io::TomlFile& file, const toml::key& name,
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

Game Game::read(const std::filesystem::path& path) {
  return parse(io::read_file(path, max_file_bytes), path.string());
}

Game Game::parse(std::string text, std::string name) {
  const std::filesystem::path folder = std::filesystem::path(name).parent_path();
  const io::TomlFile file(std::move(name), std::move(text));
  const toml::table& root = file.root();
  file.refuse_keys(root, {"shared_constraints"}, no_constraints);
  file.allow_keys(root, {"title", "data", "parameters", "define", "players"});
  constexpr std::string_view a_player = "a table for each player, headed like [players.firm]";
  const toml::node* players = root.get("players");
  if (players == nullptr || file.table(*players, a_player).empty()) {
    file.fail(players == nullptr ? toml::source_region{} : players->source(),
              fmt::format("the game has no players; add {}", a_player));
  }

  Game game;
  if (const toml::node* title = root.get("title")) {
    game.title_ = file.string(*title, "a title in quotes");
  }
  const auto objective = std::make_shared<formula::FormulaObjective>();
  formula::Graph& graph = objective->graph();
  formula::Declarations declarations(file, folder, graph);

  for (const auto& [key, player] : *players->as_table()) {
    if (const auto* variables = player.at_path("variables").as_table()) {
      declarations.expect_variables(*variables);
    }
  }

  // All variables are declared before any payoff is read.
  std::vector<const toml::node*> payoffs;
  for (const auto [key, node] : io::TomlFile::entries(*players->as_table())) {
    const toml::table& player = file.table(*node, a_player);
    file.refuse_keys(player, {"constraints"}, no_constraints);
    file.allow_keys(player, {"variables", "maximize", "minimize", "count"});
    if (!player.contains("variables")) {
      file.fail(key->source(),
                fmt::format("{} has no variables; add variables = {{ x = [0, 10] }}", key->str()));
    }
    payoffs.push_back(&payoff_of(file, *key, player));
    Role role{std::string(key->str()), game.players(), 0, player.contains("minimize"), {}};
    if (const toml::node* count = player.get("count")) {
      role.members = declarations.count(*count, "count", max_players);
    }
    if (role.first + std::max(1, role.members) > max_players) {
      file.fail(key->source(), fmt::format("this passes the limit of {} players", max_players));
    }
    const auto owned = declarations.add_variables(
        *player.get("variables"), {static_cast<int>(game.roles_.size()), role.members},
        game.variables());
    for (const auto& [variable, size, offset] : owned.variables) {
      role.variables.push_back({variable, size, offset});
    }
    for (std::size_t first = 0; first < owned.bounds.size(); first += owned.width) {
      game.box_.add(std::span(owned.bounds).subspan(first, owned.width));
    }
    game.roles_.push_back(std::move(role));
  }

  // Reading is much quicker than compiling, so every fault that it can find comes first.
  std::vector<formula::Id> fitness;
  for (const Role& role : game.roles_) {
    const auto group = static_cast<int>(fitness.size());
    const formula::Id payoff = declarations.formula(*payoffs[group], {group, role.members});
    fitness.push_back(role.minimizes ? graph.apply(kernel::Op::negate, payoff) : payoff);
  }
  declarations.check_definitions();
  for (std::size_t group = 0; group < fitness.size(); ++group) {
    const Role& role = game.roles_[group];
    try {
      objective->add_group(fitness[group], std::max(1, role.members), game.box_.width(role.first));
    } catch (const Error& error) {
      file.fail(payoffs[group]->source(), error.what());
    }
  }
  game.payoffs_ = objective;
  return game;
}

}  // namespace skerry
