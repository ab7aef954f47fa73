#include "formula/data.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formula/lexer.hpp"
#include "io/suggest.hpp"

namespace skerry::formula {

std::vector<std::string> Sheet::spellings() const {
  std::vector<std::string> all(table_.columns());
  std::ranges::transform(table_.names(), all.begin(), spelling_of);
  return all;
}

Parameter Sheet::column(Graph& graph, std::string_view name) {
  if (const auto known = used_.find(name); known != used_.end()) {
    return known->second;
  }
  std::optional<int> column = table_.find(name);
  if (!column) {
    const std::vector<std::string> all = spellings();
    const auto matches = std::ranges::count(all, name);
    if (matches > 1) {
      throw FormulaError(name, fmt::format("several columns are spelt {}; rename one", name));
    }
    if (matches == 0) {
      const std::vector<std::string_view> known(all.begin(), all.end());
      throw FormulaError(
          name, fmt::format("the table has no column '{}'; {}", name, io::suggest(name, known)));
    }
    column = std::ranges::find(all, name) - all.begin();
  }
  return used_[std::string(name)] = {{rows()},
                                     graph.add_constants(table_.complete_numbers(*column))};
}

Parameter Sheet::matrix(Graph& graph, std::string_view name) {
  if (const auto known = used_.find(""); known != used_.end()) {
    return known->second;
  }
  std::vector<std::vector<double>> columns;
  for (int column = 0; column < table_.columns(); ++column) {
    if (table_.has_numbers(column)) {
      columns.push_back(table_.complete_numbers(column));
    }
  }
  if (columns.empty()) {
    throw FormulaError(name, fmt::format("the table {} has no numbers", name));
  }
  std::vector<double> values;
  for (int row = 0; row < rows(); ++row) {
    for (const auto& column : columns) {
      values.push_back(column[row]);
    }
  }
  return used_[""] = {{rows(), static_cast<int>(columns.size())}, graph.add_constants(values)};
}

}  // namespace skerry::formula
