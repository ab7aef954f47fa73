// Solutions as JSON, and starting points from it.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "io/point_json.hpp"
#include "optimize/checks.hpp"
#include "optimize/points.hpp"
#include "present/json.hpp"
#include "present/optimize.hpp"

namespace skerry::present {
namespace {

using Json = nlohmann::ordered_json;

double value_in(const nlohmann::json& json, const Variable& variable) {
  if (variable.labels.empty() ? !json.is_number() : !json.is_string()) {
    throw Error(fmt::format("the starting point needs a {} for {}, and has a value of type {}",
                            variable.labels.empty() ? "number" : "word", variable.name,
                            json.type_name()));
  }
  return json.is_number() ? json.get<double>() : variable.value_of(json.get<std::string>());
}

Start start_in(const nlohmann::json& json, const Problem& problem) {
  if (!json.is_object()) {
    throw Error(R"(a starting point maps each variable to its value, as in {"x": 4, "y": 6})");
  }
  if (json.contains("x") && json["x"].is_object()) {
    return start_in(json["x"], problem);
  }
  for (const auto& item : json.items()) {
    detail::require_variable(problem, item.key());
  }
  Start start;
  for (const Variable& variable : problem.variables()) {
    const auto values = json.find(variable.name);
    if (values == json.end()) {
      throw Error(fmt::format("the starting point has no value for {}", variable.name));
    }
    const bool list = variable.size > 0 && values->is_array();
    if (list && std::ssize(*values) != variable.size) {
      throw Error(fmt::format("the starting point needs a list of {} for {}", variable.size,
                              variable.name));
    }
    for (int k = 0; k < variable.count(); ++k) {
      start.x.push_back(value_in(list ? (*values)[k] : *values, variable));
    }
  }
  detail::check_start(problem, start, "the starting point");
  return start;
}

}  // namespace

std::string as_json(const OptimizeOutcome& outcome) {
  const OptimizeResult& result = outcome.result;
  std::vector<std::string> solutions;
  solutions.reserve(result.solutions.size());
  for (const Solution& solution : result.solutions) {
    solutions.push_back(fmt::format(R"({{"x":{},"objectives":{},"violation":{}}})",
                                    io::point_as_json(outcome.file.problem.variables(), solution.x),
                                    Json(solution.objectives).dump(),
                                    Json(solution.violation).dump()));
  }
  Json rest;
  rest["knee"] = result.solutions.empty() ? Json() : Json(result.knee);
  rest["feasible"] = result.feasible();
  rest["failures"] = result.failures;
  if (!result.failure.empty()) {
    rest["failure"] = result.failure;
  }
  rest["algorithm"] = name(result.algorithm);
  rest["resumed"] = result.resumed;
  add_summary(rest, outcome.request.options.seed, result);
  return fmt::format("{{\"solutions\":[{}],{}\n", fmt::join(solutions, ","), rest.dump().substr(1));
}

std::vector<Start> starts_in_json(const Problem& problem, const std::string& text) {
  const nlohmann::json json = parse_json(text, "the starting point");
  const bool result =
      json.contains("solutions") && json.contains("stop") && json["stop"].is_string();
  const nlohmann::json& points = result ? json["solutions"] : json;
  if (!points.is_array()) {
    return {start_in(points, problem)};
  }
  std::vector<Start> starts;
  starts.reserve(points.size());
  for (const nlohmann::json& point : points) {
    starts.push_back(start_in(point, problem));
  }
  return starts;
}

}  // namespace skerry::present
