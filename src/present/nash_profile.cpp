// A profile from JSON, in the forms that results have.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "io/numbers.hpp"
#include "io/source.hpp"
#include "io/suggest.hpp"
#include "present/json.hpp"
#include "present/nash.hpp"
#include "skerry/error.hpp"

namespace skerry::present {
namespace {

using Json = nlohmann::json;

/// Calls `f(i, element)` for each of a list of `count`, or for `json` itself if `count` is 0.
template <class F>
void each_of(const Json& json, int count, const std::string& name, F f) {
  if (count > 0 && (!json.is_array() || std::ssize(json) != count)) {
    throw Error(fmt::format("the profile needs a list of {} for {}", count, name));
  }
  for (int i = 0; i < std::max(1, count); ++i) {
    f(i, count == 0 ? json : json[i]);
  }
}

void refuse_unknown(const Json& json, const std::set<std::string_view>& names,
                    std::string_view owner) {
  for (const auto& item : json.items()) {
    if (!names.contains(item.key())) {
      throw Error(fmt::format("the profile has '{}', which is no variable of {}; {}",
                              io::printable(item.key()), owner,
                              io::suggest(item.key(), std::vector(names.begin(), names.end()))));
    }
  }
}

const Json& entry_for(const Json& json, const Role::Variable& variable) {
  if (!json.contains(variable.name)) {
    throw Error(fmt::format("the profile has no value for {}; it needs one for every variable",
                            variable.name));
  }
  return json[variable.name];
}

/// Adds one player's values of a variable to its strategy.
void read_values(const Game& game, int player, const Role::Variable& variable, const Json& json,
                 std::vector<double>& strategy) {
  const Role& role = game.role_of(player);
  const std::string name = role.members > 0
                               ? fmt::format("{}[{}]", variable.name, player - role.first + 1)
                               : variable.name;
  each_of(json, variable.size, name, [&](int k, const Json& value) {
    const bool word = !variable.labels.empty();
    if (word ? !value.is_string() : !value.is_number()) {
      throw Error(fmt::format("the profile needs {} for {}, and has a value of type {}",
                              word ? "one of its words" : "a number",
                              game.variable_name(game.first_variable(player) + variable.offset + k),
                              value.type_name()));
    }
    strategy.push_back(word ? variable.value_of(value.get<std::string>()) : value.get<double>());
  });
}

/// A number, or a fraction in quotes.
std::optional<double> probability_of(const Json& json) {
  if (!json.is_string()) {
    return json.is_number() ? std::optional(json.get<double>()) : std::nullopt;
  }
  const std::string_view text = json.get_ref<const std::string&>();
  const std::size_t slash = text.find('/');
  const auto top = io::read_number(io::trim(text.substr(0, slash)), '.');
  const auto bottom =
      slash == std::string_view::npos ? 1 : io::read_number(io::trim(text.substr(slash + 1)), '.');
  return top && bottom ? std::optional(*top / *bottom) : std::nullopt;
}

Mixture read_mixture(const Game& game, int player, const Json& json) {
  const std::vector<Role::Variable>& variables = game.role_of(player).variables;
  std::set<std::string_view> names;
  for (const Role::Variable& variable : variables) {
    names.insert(variable.name);
  }
  Mixture mixture;
  for (const Json& pair : json) {
    if (!json.is_array() || !pair.is_array() || pair.size() != 2 || !probability_of(pair[0]) ||
        !pair[1].is_object()) {
      throw Error(fmt::format(
          R"(the profile needs pairs of probability and strategy for {0}, as in [[0.5, {{"{1}": 0}}], [0.5, {{"{1}": 1}}]])",
          game.player_name(player), variables.front().name));
    }
    refuse_unknown(pair[1], names, game.player_name(player));
    Atom& atom = mixture.emplace_back(Atom{probability_of(pair[0]).value_or(0), {}});
    for (const Role::Variable& variable : variables) {
      read_values(game, player, variable, entry_for(pair[1], variable), atom.strategy);
    }
  }
  return mixture;
}

bool holds_object(const Json& json) {
  return json.is_object() || (json.is_array() && std::ranges::any_of(json, holds_object));
}

}  // namespace

std::vector<Mixture> read_profile(const Game& game, const std::string& text) {
  Json json = parse_json(text, "the profile");
  for (const char* place : {"/equilibria/0/profile", "/best/profile", "/profile"}) {
    if (const Json::json_pointer pointer(place);
        json.contains(pointer) && json[pointer].is_object()) {
      json = Json(json[pointer]);
    }
  }
  if (!json.is_object()) {
    throw Error(R"(a profile maps each variable to its value, as in {"x": 4, "y": 6})");
  }
  // A player and a variable may have the same name, but only a mixture has objects in it.
  const auto mixes = [&](const Role& role) {
    const auto is_variable = [&](const Role& other) {
      return std::ranges::count(other.variables, role.name, &Variable::name) > 0;
    };
    return json.contains(role.name) &&
           (holds_object(json[role.name]) ||
            (json[role.name].is_array() && std::ranges::none_of(game.roles(), is_variable)));
  };
  std::set<std::string_view> names;
  for (const Role& role : game.roles()) {
    for (const Role::Variable& variable : role.variables) {
      names.insert(mixes(role) ? role.name : variable.name);
    }
  }
  refuse_unknown(json, names, "the game");

  std::vector<Mixture> mixtures(game.players(), Mixture(1));
  for (const Role& role : game.roles()) {
    if (mixes(role)) {
      each_of(json[role.name], role.members, role.name, [&](int member, const Json& own) {
        mixtures[role.first + member] = read_mixture(game, role.first + member, own);
      });
      continue;
    }
    for (const Role::Variable& variable : role.variables) {
      each_of(entry_for(json, variable), role.members, variable.name,
              [&](int member, const Json& own) {
                read_values(game, role.first + member, variable, own,
                            mixtures[role.first + member][0].strategy);
              });
    }
  }
  return mixtures;
}

}  // namespace skerry::present
