#include "optimize/points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/numbers.hpp"
#include "io/suggest.hpp"

namespace skerry::detail {
namespace {

constexpr double largest_whole = 1e15;

std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char c : text) {
    const bool special = static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\';
    json += special ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
  }
  return json + '"';
}

std::string value_as_json(const Variable& variable, double value) {
  if (!variable.labels.empty()) {
    return json_string(label_of(variable, value));
  }
  if (is_whole(variable, value)) {
    return std::to_string(std::llround(value));
  }
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::vector<double> labels_in(const io::Table& table, int column, const Variable& variable) {
  std::vector<double> values(table.rows(), std::numeric_limits<double>::quiet_NaN());
  for (int row = 0; row < table.rows(); ++row) {
    const std::string text = table.text(row, column);
    for (std::size_t k = 0; k < variable.labels.size(); ++k) {
      const std::string label = io::printable(variable.labels[k]);
      if (text == io::trim(label) || text == "'" + label) {
        values[row] = variable.choices[k];
      }
    }
  }
  return values;
}

}  // namespace

void require_variable(const Problem& problem, std::string_view name) {
  if (std::ranges::count(problem.variables(), name, &Variable::name) == 0) {
    std::vector<std::string_view> known;
    for (const Variable& variable : problem.variables()) {
      known.push_back(variable.name);
    }
    throw Error(fmt::format("the starting point has '{}', which is no variable; {}",
                            io::printable(name), io::suggest(name, known)));
  }
}

double value_of_label(const Variable& variable, std::string_view word) {
  const auto found = std::ranges::find(variable.labels, word);
  if (found == variable.labels.end()) {
    const std::vector<std::string_view> known(variable.labels.begin(), variable.labels.end());
    throw Error(io::printable(
        fmt::format("{} has no choice '{}'; {}", variable.name, word, io::suggest(word, known))));
  }
  return static_cast<double>(found - variable.labels.begin() + 1);
}

const std::string& label_of(const Variable& variable, double value) {
  return variable.labels.at(std::lround(value) - 1);
}

bool is_whole(const Variable& variable, double value) {
  return variable.kind >= VariableKind::integer && value == std::floor(value) &&
         std::abs(value) <= largest_whole;
}

std::string point_as_json(std::span<const Variable> variables, std::span<const double> x) {
  std::string json = "{";
  for (const Variable& variable : variables) {
    json += (json.size() > 1 ? "," : "") + json_string(variable.name) +
            (variable.size > 0 ? ":[" : ":");
    for (int k = 0; k < variable.count(); ++k) {
      json += (k > 0 ? "," : "") + value_as_json(variable, x[k]);
    }
    json += variable.size > 0 ? "]" : "";
    x = x.subspan(variable.count());
  }
  return json + '}';
}

std::vector<std::string> point_names(std::span<const Variable> variables) {
  std::vector<std::string> names;
  for (const Variable& variable : variables) {
    for (int k = 1; k <= variable.count(); ++k) {
      names.push_back(variable.size > 0 ? fmt::format("{}[{}]", variable.name, k) : variable.name);
    }
  }
  return names;
}

std::vector<std::string> point_cells(std::span<const Variable> variables,
                                     std::span<const double> x) {
  std::vector<std::string> cells;
  for (const Variable& variable : variables) {
    for (int k = 0; k < variable.count(); ++k) {
      const double value = x[cells.size()];
      cells.push_back(variable.labels.empty() ? io::number_cell(value)
                                              : io::text_cell(label_of(variable, value)));
    }
  }
  return cells;
}

std::vector<Start> points_in(const io::Table& table, std::span<const Variable> variables) {
  std::vector<Start> points(table.rows());
  for (const Variable& variable : variables) {
    for (const std::string& name : point_names({&variable, 1})) {
      const int column = table.column(name);
      const std::vector<double> values = variable.labels.empty()
                                             ? table.complete_numbers(column)
                                             : labels_in(table, column, variable);
      for (int row = 0; row < table.rows(); ++row) {
        points[row].x.push_back(values[row]);
      }
    }
  }
  return points;
}

}  // namespace skerry::detail
