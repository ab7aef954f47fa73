#include "cli/json.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "io/files.hpp"
#include "io/numbers.hpp"
#include "io/source.hpp"

namespace skerry::cli {
namespace {

constexpr std::size_t max_bytes = std::size_t{256} << 20;
constexpr int max_depth = 16;

}  // namespace

bool looks_like_json(std::string_view text) {
  const std::string_view rest = io::trim(text.substr(text.starts_with("\ufeff") ? 3 : 0));
  return rest.empty() || rest.front() == '{' || rest.front() == '[';
}

std::string text_or_file(const std::string& given) {
  return looks_like_json(given) ? given
                                : io::read_file(given == "-" ? "/dev/stdin" : given, max_bytes);
}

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

}  // namespace skerry::cli
