// A game's players and variables, and their names.
#include "skerry/game.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/require.hpp"

namespace skerry {
namespace {

std::string subscript(int count, int place) {
  return count > 0 ? fmt::format("[{}]", place + 1) : "";
}

}  // namespace

Game::Game(std::vector<Role> roles, std::vector<std::string> constraints,
           const std::function<void(detail::Rulebook&)>& finish)
    : roles_(std::move(roles)), constraints_(std::move(constraints)) {
  for (Role& role : roles_) {
    role.first = players();
    for (int offset = 0; Role::Variable & variable : role.variables) {
      variable.offset = offset;
      offset += variable.count();
    }
    add_players({role.variables.begin(), role.variables.end()}, std::max(1, role.members));
  }
  finish(rules_);
}

void Game::add_players(const std::vector<Variable>& variables, int count) {
  constexpr int max_size = 1 << 24;
  constexpr std::size_t max_choices = 10'000'000;
  std::vector<Bounds> bounds;
  std::vector<detail::Domain> domains;
  std::size_t choices = 0;
  for (const Variable& variable : variables) {
    if (variable.kind == VariableKind::logarithmic || variable.kind == VariableKind::permutation) {
      throw Error("a game's variables are real numbers, integers or choices");
    }
    detail::require_within("a variable's size", variable.size, 0, max_size);
    detail::Domain domain{variable.kind != VariableKind::real};
    Bounds range = variable.bounds;
    if (domain.discrete) {
      variable.check();
    }
    if (variable.kind == VariableKind::choice) {
      domain.choices = variable.choices;
      std::ranges::sort(domain.choices);
      domain.choices.erase(std::ranges::unique(domain.choices).begin(), domain.choices.end());
      range = {domain.choices.front(), domain.choices.back()};
    }
    choices += domain.choices.size() * variable.count();
    detail::require_within("the number of choices in all", choices * (players() + count), 0,
                           max_choices);
    bounds.insert(bounds.end(), variable.count(), range);
    domains.insert(domains.end(), variable.count(), domain);
  }
  const int first = rules_.box.size();
  rules_.box.add(bounds, count);
  if (!rules_.domains.empty() || std::ranges::any_of(domains, &detail::Domain::discrete)) {
    rules_.domains.resize(first);
    for (int member = 0; member < count; ++member) {
      rules_.domains.insert(rules_.domains.end(), domains.begin(), domains.end());
    }
  }
}

const Role& Game::role_of(int player) const {
  if (roles_.empty()) {
    throw Error("a game of lambdas has no roles; only a game file names its players");
  }
  detail::require_within("the player's number", player, 0, players() - 1);
  return roles_.at(std::ranges::upper_bound(roles_, player, {}, &Role::first) - roles_.begin() - 1);
}

std::string Game::player_name(int player) const {
  if (roles_.empty()) {
    return fmt::format("player {}", player);
  }
  const Role& role = role_of(player);
  return role.name + subscript(role.members, player - role.first);
}

int Game::owner_of(int variable) const {
  detail::require_within("the variable's number", variable, 0, variables() - 1);
  const std::vector<int>& offsets = box().offsets;
  return static_cast<int>(std::ranges::upper_bound(offsets, variable) - offsets.begin()) - 1;
}

const Role::Variable& Game::variable_at(int variable) const {
  const int player = owner_of(variable);
  return *std::prev(std::ranges::upper_bound(
      role_of(player).variables, variable - first_variable(player), {}, &Role::Variable::offset));
}

std::string Game::variable_name(int variable) const {
  if (roles_.empty()) {
    return fmt::format("variable {}", variable);
  }
  const int player = owner_of(variable);
  const Role& role = role_of(player);
  const Role::Variable& named = variable_at(variable);
  return named.name + subscript(role.members, player - role.first) +
         subscript(named.size, variable - first_variable(player) - named.offset);
}

}  // namespace skerry
