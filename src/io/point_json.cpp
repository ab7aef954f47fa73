#include "io/point_json.hpp"

#include <fmt/core.h>

#include <cmath>

namespace skerry::io {
namespace {

std::string value_as_json(const Variable& variable, double value) {
  if (!variable.labels.empty()) {
    return json_string(variable.label_of(value));
  }
  if (variable.is_whole(value)) {
    return std::to_string(std::llround(value));
  }
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

}  // namespace

std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char c : text) {
    const bool special = static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\';
    json += special ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
  }
  return json + '"';
}

std::string values_as_json(const Variable& variable, std::span<const double> x) {
  std::string json;
  for (int k = 0; k < variable.count(); ++k) {
    json += (k > 0 ? "," : "") + value_as_json(variable, x[k]);
  }
  return variable.size > 0 ? '[' + json + ']' : json;
}

std::string point_as_json(std::span<const Variable> variables, std::span<const double> x) {
  std::string json = "{";
  for (const Variable& variable : variables) {
    json += (json.size() > 1 ? "," : "") + json_string(variable.name) + ':' +
            values_as_json(variable, x);
    x = x.subspan(variable.count());
  }
  return json + '}';
}

}  // namespace skerry::io
