// A finite game's results as JSON. Whatever each player has is a list, in the file's order.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "present/finite.hpp"
#include "present/json.hpp"
#include "skerry/error.hpp"

namespace skerry::present {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const FiniteOutcome& outcome, const FiniteAssessment& assessment) {
  Json json{{"profile", assessment.profile}, {"fractions", assessment.fractions},
            {"payoffs", assessment.payoffs}, {"payoff_fractions", assessment.payoff_fractions},
            {"regret", assessment.regret},   {"evidence", "proved"},
            {"bound", assessment.bound}};
  if (outcome.request.all) {
    json["stable"] = assessment.stable;
    json["continuum"] = assessment.continuum;
  }
  if (outcome.request.check || !assessment.equilibrium) {
    for (int player = 0; player < outcome.game.players(); ++player) {
      json["deviations"].push_back(
          {{"gain", assessment.gains[player]},
           {"strategy", outcome.game.strategy_name(player, assessment.deviations[player])},
           {"index", assessment.deviations[player]}});
    }
  }
  return json;
}

}  // namespace

std::string as_json(const FiniteOutcome& outcome) {
  const FiniteEquilibria& list = outcome.list;
  Json json;
  if (outcome.request.check) {
    json = json_of(outcome, outcome.only());
    json["equilibrium"] = outcome.only().equilibrium;
  } else {
    json["equilibria"] = Json::array();
    for (const FiniteAssessment& equilibrium : list.equilibria) {
      json["equilibria"].push_back(json_of(outcome, equilibrium));
    }
    if (outcome.best) {
      json["best"] = json_of(outcome, *outcome.best);
    }
  }
  if (outcome.request.all) {
    json["complete"] = list.complete;
    json["continuum"] = list.continuum;
    json["corners"] = list.corners;
  }
  for (int player = 0; player < outcome.game.players(); ++player) {
    json["players"].push_back(outcome.game.player_name(player));
    Json& names = json["strategies"][player];
    for (int s = 0; s < outcome.game.strategies(player); ++s) {
      names.push_back(outcome.game.strategy_name(player, s));
    }
  }
  add_summary(json, outcome.request.options.seed, list);
  return json.dump() + '\n';
}

std::vector<std::vector<std::string>> read_mixtures(const FiniteGame& game,
                                                    const std::string& text) {
  nlohmann::json json = parse_json(text, "the profile");
  if (json.contains("equilibria") && json["equilibria"].is_array() && !json["equilibria"].empty()) {
    json = nlohmann::json(json["equilibria"].front());
  }
  for (const char* key : {"best", "fractions", "profile"}) {
    if (json.contains(key)) {
      json = nlohmann::json(json[key]);
    }
  }
  if (!json.is_array() || !std::ranges::all_of(json, &nlohmann::json::is_array)) {
    throw Error(fmt::format(
        R"(a profile is a list of probabilities for each of the {} players, as in [[1, 0], ["1/3", "2/3"]])",
        game.players()));
  }
  std::vector<std::vector<std::string>> profile;
  for (const nlohmann::json& own : json) {
    profile.emplace_back();
    for (const nlohmann::json& entry : own) {
      profile.back().push_back(entry.is_string() ? entry.get<std::string>() : entry.dump());
    }
  }
  return profile;
}

}  // namespace skerry::present
