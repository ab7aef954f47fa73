// The `[variables]` and `start` of a problem file.
#pragma once

#include <vector>

#include "formula/declarations.hpp"
#include "skerry/problem.hpp"

namespace skerry::detail {

/// Reads and declares them. Formulas see them side by side, in the order of the file.
std::vector<Variable> read_variables(const io::TomlFile& file, formula::Declarations& declarations,
                                     formula::Graph& graph);

std::vector<Start> read_starts(const io::TomlFile& file, formula::Declarations& declarations,
                               const Problem& problem);

}  // namespace skerry::detail
