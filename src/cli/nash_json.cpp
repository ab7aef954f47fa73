// Profiles and results as JSON. A family adds one level of lists, and a sized variable another.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "cli/json.hpp"
#include "cli/nash.hpp"
#include "io/source.hpp"
#include "io/suggest.hpp"
#include "skerry/error.hpp"

namespace skerry::cli {
namespace {

using Json = nlohmann::ordered_json;

/// `element(i)` for each of `count`, or where there is no such list, for the only one.
template <class F>
Json list_or_one(int count, F element) {
  if (count == 0) {
    return element(0);
  }
  Json list = Json::array();
  for (int i = 0; i < count; ++i) {
    list.push_back(element(i));
  }
  return list;
}

Json value_of(const Game& game, const std::vector<double>& profile, int player,
              const Role::Variable& variable) {
  const int first = game.first_variable(player) + variable.offset;
  return list_or_one(variable.size, [&](int k) { return Json(profile[first + k]); });
}

/// The object's names are distinct, so they are appended without the search that `[]` makes.
void append(Json& object, const std::string& name, Json value) {
  object.get_ref<Json::object_t&>().emplace_back(name, std::move(value));
}

template <class F>
Json by_player(const Game& game, F of_player) {
  Json object = Json::object();
  for (const Role& role : game.roles()) {
    append(object, role.name,
           list_or_one(role.members, [&](int member) { return of_player(role.first + member); }));
  }
  return object;
}

Json assessment_of(const Game& game, const NashResult& result) {
  Json profile = Json::object();
  for (const Role& role : game.roles()) {
    for (const Role::Variable& variable : role.variables) {
      append(profile, variable.name, list_or_one(role.members, [&](int member) {
               return value_of(game, result.profile, role.first + member, variable);
             }));
    }
  }
  Json json;
  json["profile"] = std::move(profile);
  json["payoffs"] = by_player(game, [&](int player) { return Json(result.payoffs[player]); });
  json["regret"] = result.regret;
  json["evidence"] = result.checked ? "searched" : "unchecked";
  return json;
}

Json deviations_of(const Game& game, const NashResult& result) {
  return by_player(game, [&](int player) {
    Json strategy = Json::object();
    for (const Role::Variable& variable : game.role_of(player).variables) {
      append(strategy, variable.name, value_of(game, result.deviations, player, variable));
    }
    return Json{{"gain", result.gains[player]}, {"strategy", std::move(strategy)}};
  });
}

/// Calls `f(i, element)` for each of a list of `count`, or for `json` itself if `count` is 0.
template <class F>
void each_of(const nlohmann::json& json, int count, const std::string& name, F f) {
  if (count > 0 && (!json.is_array() || std::ssize(json) != count)) {
    throw Error(fmt::format("the profile needs a list of {} for {}", count, name));
  }
  for (int i = 0; i < std::max(1, count); ++i) {
    f(i, count == 0 ? json : json[i]);
  }
}

void refuse_unknown_names(const Game& game, const nlohmann::json& json) {
  std::set<std::string_view> names;
  for (const Role& role : game.roles()) {
    for (const Role::Variable& variable : role.variables) {
      names.insert(variable.name);
    }
  }
  for (const auto& item : json.items()) {
    if (!names.contains(item.key())) {
      throw Error(fmt::format("the profile has '{}', which is no variable of the game; {}",
                              io::printable(item.key()),
                              io::suggest(item.key(), std::vector(names.begin(), names.end()))));
    }
  }
}

}  // namespace

std::string as_json(const NashOutcome& outcome) {
  const NashResult& result = outcome.result;
  Json assessment = assessment_of(outcome.game, result);
  if (outcome.command.check || !result.equilibrium) {
    assessment["deviations"] = deviations_of(outcome.game, result);
  }
  Json json;
  if (outcome.command.check) {
    json = std::move(assessment);
    json["equilibrium"] = result.equilibrium;
  } else {
    json["equilibria"] = Json::array();
    json[Json::json_pointer(result.equilibrium ? "/equilibria/0" : "/best")] =
        std::move(assessment);
  }
  add_summary(json, outcome.command.options.seed, result);
  return json.dump() + '\n';
}

std::vector<double> read_profile(const Game& game, const std::string& given) {
  nlohmann::json json = parse_json(text_or_file(given), "the profile");
  for (const char* place : {"/equilibria/0/profile", "/best/profile", "/profile"}) {
    if (const nlohmann::json::json_pointer pointer(place);
        json.contains(pointer) && json[pointer].is_object()) {
      json = nlohmann::json(json[pointer]);
    }
  }
  if (!json.is_object()) {
    throw Error(R"(a profile maps each variable to its value, as in {"x": 4, "y": 6})");
  }
  refuse_unknown_names(game, json);

  std::vector<double> profile(game.variables());
  for (const Role& role : game.roles()) {
    for (const Role::Variable& variable : role.variables) {
      if (!json.contains(variable.name)) {
        throw Error(fmt::format("the profile has no value for {}; it needs one for every variable",
                                variable.name));
      }
      each_of(json[variable.name], role.members, variable.name,
              [&](int member, const nlohmann::json& own) {
                const int first = game.first_variable(role.first + member) + variable.offset;
                const std::string name = role.members > 0
                                             ? fmt::format("{}[{}]", variable.name, member + 1)
                                             : variable.name;
                each_of(own, variable.size, name, [&](int k, const nlohmann::json& value) {
                  if (!value.is_number()) {
                    throw Error(
                        fmt::format("the profile needs a number for {}, and has a value of type {}",
                                    game.variable_name(first + k), value.type_name()));
                  }
                  profile[first + k] = value.get<double>();
                });
              });
    }
  }
  return profile;
}

}  // namespace skerry::cli
