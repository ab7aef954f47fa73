// Points as people and other programs read and write them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/table.hpp"
#include "skerry/problem.hpp"

namespace skerry::detail {

/// Throws, with the nearest name, unless the problem has this variable.
void require_variable(const Problem& problem, std::string_view name);

/// A name for each number of a point, such as `x[3]`.
std::vector<std::string> point_names(std::span<const Variable> variables);

/// The cells of a CSV file that go under those names.
std::vector<std::string> point_cells(std::span<const Variable> variables,
                                     std::span<const double> x);

/// A point for each row of a table with those columns. They are not checked against the bounds. A
/// word that is no choice is NaN.
std::vector<Start> points_in(const io::Table& table, std::span<const Variable> variables);

}  // namespace skerry::detail
