// Results as JSON. A family adds one level of lists, and a sized variable another.
#include <cmath>
#include <nlohmann/json.hpp>

#include "present/json.hpp"
#include "present/nash.hpp"

namespace skerry::present {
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

/// `strategy` starts at its owner's first variable.
Json value_of(const Role::Variable& variable, std::span<const double> strategy) {
  return list_or_one(variable.size, [&](int k) {
    const double value = strategy[variable.offset + k];
    if (!variable.labels.empty()) {
      return Json(variable.label_of(value));
    }
    return variable.is_whole(value) ? Json(std::llround(value)) : Json(value);
  });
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

Json strategy_of(const Game& game, int player, std::span<const double> strategy) {
  Json object = Json::object();
  for (const Role::Variable& variable : game.role_of(player).variables) {
    append(object, variable.name, value_of(variable, strategy));
  }
  return object;
}

Json pure_profile(const Game& game, const Assessment& result) {
  Json profile = Json::object();
  for (const Role& role : game.roles()) {
    for (const Role::Variable& variable : role.variables) {
      append(profile, variable.name, list_or_one(role.members, [&](int member) {
               return value_of(
                   variable,
                   std::span(result.profile).subspan(game.first_variable(role.first + member)));
             }));
    }
  }
  return profile;
}

Json mixed_profile(const Game& game, const Assessment& result) {
  return by_player(game, [&](int player) {
    Json atoms = Json::array();
    for (const Atom& atom : result.mixtures[player]) {
      atoms.push_back(Json::array({atom.probability, strategy_of(game, player, atom.strategy)}));
    }
    return atoms;
  });
}

/// A shared constraint has one entry, and one of a family's own an entry for each member.
Json prices_of(const Game& game, const Assessment& result) {
  Json list = Json::array();
  for (const Price& price : result.prices) {
    Json entry{{"constraint", game.constraints()[price.constraint]}};
    if (price.player) {
      entry["player"] = game.player_name(*price.player);
    }
    entry["price"] = price.parts.size() == 1 ? Json(price.parts.front()) : Json(price.parts);
    list.push_back(std::move(entry));
  }
  return list;
}

Json assessment_of(const Game& game, const Assessment& result, bool with_deviations) {
  Json json;
  json["profile"] =
      result.mixtures.empty() ? pure_profile(game, result) : mixed_profile(game, result);
  json["mixed"] = !result.mixtures.empty();
  json["approximate"] = result.approximate;
  json["payoffs"] = by_player(game, [&](int player) { return Json(result.payoffs[player]); });
  json["regret"] = result.regret;
  json["evidence"] = name(result.evidence);
  if (result.evidence == Evidence::proved) {
    json["bound"] = result.bound;
  } else if (result.evidence == Evidence::searched) {
    json["check_evaluations"] = result.check_evaluations;
  }
  if (result.interval) {
    json["regret_interval"] = {result.interval->lower, result.interval->upper};
  }
  if (result.stable) {
    json["stable"] = *result.stable;
  }
  if (result.variational) {
    json["variational"] = *result.variational;
  }
  if (!result.prices.empty()) {
    json["shadow_prices"] = prices_of(game, result);
  }
  if (const auto& breach = result.breach) {
    json["broken"] = {{"constraint", game.constraints()[breach->constraint]},
                      {"by", breach->amount}};
    if (breach->player) {
      json["broken"]["player"] = game.player_name(*breach->player);
    }
  }
  if (with_deviations) {
    json["deviations"] = by_player(game, [&](int player) {
      const auto strategy = std::span(result.deviations).subspan(game.first_variable(player));
      return Json{{"gain", result.gains[player]},
                  {"strategy", strategy_of(game, player, strategy)}};
    });
  }
  return json;
}

}  // namespace

std::string as_json(const NashOutcome& outcome) {
  const Game& game = outcome.game;
  const Equilibria& result = outcome.result;
  Json json;
  if (outcome.request.check) {
    json = assessment_of(game, outcome.first(), true);
    json["equilibrium"] = outcome.first().equilibrium;
  } else {
    json["equilibria"] = Json::array();
    for (const Assessment& equilibrium : result.equilibria) {
      json["equilibria"].push_back(assessment_of(game, equilibrium, false));
    }
    if (result.best) {
      json["best"] = assessment_of(game, *result.best, true);
    }
  }
  if (outcome.request.all) {
    json["complete"] = result.complete;
    json["covers"] = result.covers_mixed ? "all" : "pure";
    json["continuum"] = result.continuum;
  }
  if (result.no_pure_equilibrium) {
    json["no_pure_equilibrium"] = true;
  }
  if (!result.failure.empty()) {
    json["failure"] = result.failure;
  }
  add_summary(json, outcome.request.options.seed, result);
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace skerry::present
