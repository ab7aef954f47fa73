// The names of a game's players and variables.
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

std::string Game::variable_name(int variable) const {
  if (roles_.empty()) {
    return fmt::format("variable {}", variable);
  }
  const auto after = std::ranges::upper_bound(box_.offsets, variable);
  const int player = static_cast<int>(after - box_.offsets.begin()) - 1;
  const int place = variable - first_variable(player);
  const Role& role = role_of(player);
  const auto& named =
      *std::prev(std::ranges::upper_bound(role.variables, place, {}, &Role::Variable::offset));
  return named.name + subscript(role.members, player - role.first) +
         subscript(named.size, place - named.offset);
}

}  // namespace skerry
