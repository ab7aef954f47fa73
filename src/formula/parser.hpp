// From a formula's text to its graph.
#pragma once

#include <string_view>

#include "formula/graph.hpp"
#include "formula/names.hpp"

namespace skerry::formula {

/// Throws a `FormulaError` that points into `text` or into a definition that it uses.
Id parse(Graph& graph, const Names& names, Viewpoint viewpoint, std::string_view text);

}  // namespace skerry::formula
