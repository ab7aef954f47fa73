#include "optimize/points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/numbers.hpp"
#include "io/suggest.hpp"

namespace skerry::detail {
namespace {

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
                                              : io::text_cell(variable.label_of(value)));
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
