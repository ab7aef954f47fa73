// A table under `[data]`, as formulas see it.
#pragma once

#include <map>
#include <string>

#include "formula/graph.hpp"
#include "formula/names.hpp"
#include "io/table.hpp"

namespace skerry::formula {

/// Only what formulas use joins the graph's constants.
class Sheet {
 public:
  explicit Sheet(io::Table table) : table_(std::move(table)) {}

  [[nodiscard]] int rows() const { return table_.rows(); }

  /// `name` is part of a formula. A heading such as `Height (cm)` is spelt `Height_cm` there.
  Parameter column(Graph& graph, std::string_view name);
  /// All the columns that have numbers, by row and then column. `name` is the table's.
  Parameter matrix(Graph& graph, std::string_view name);

  /// By column. The matrix has no name.
  [[nodiscard]] const auto& used() const { return used_; }
  [[nodiscard]] std::vector<std::string> spellings() const;

 private:
  io::Table table_;
  std::map<std::string, Parameter, std::less<>> used_;
};

}  // namespace skerry::formula
