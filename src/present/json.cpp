#include "present/json.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "io/source.hpp"
#include "skerry/error.hpp"

namespace skerry::present {
namespace {

constexpr int max_depth = 16;

}  // namespace

nlohmann::json parse_json(const std::string& text, std::string_view what) {
  std::vector<std::set<std::string>> keys(max_depth + 1);
  const auto watch = [&](int depth, nlohmann::json::parse_event_t event,
                         const nlohmann::json& parsed) {
    if (depth >= max_depth) {
      throw Error(fmt::format("{} is nested deeper than the limit of {}", what, max_depth));
    }
    if (event == nlohmann::json::parse_event_t::object_start) {
      keys[depth + 1].clear();
    } else if (event == nlohmann::json::parse_event_t::key &&
               !keys[depth].insert(parsed.get<std::string>()).second) {
      throw Error(fmt::format("{} gives {} twice", what, parsed.dump()));
    }
    return true;
  };
  try {
    return nlohmann::json::parse(text, watch, true, true);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();
    throw Error(fmt::format(R"({} is not JSON in UTF-8, such as {{"x": 4, "y": 0.5}}: {})", what,
                            io::printable(cause.substr(cause.find("] ") + 2, 200))));
  }
}

void add_summary(nlohmann::ordered_json& json, std::uint64_t seed, const Summary& summary) {
  json["seed"] = seed;
  json["device"] = name(summary.device);
  json["seconds"] = summary.seconds;
  json["startup_seconds"] = summary.startup_seconds;
  json["generations"] = summary.generations;
  json["evaluations"] = summary.evaluations;
  json["stop"] = name(summary.stop);
}

}  // namespace skerry::present
