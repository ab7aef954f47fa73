#pragma once

#include <span>
#include <string>

#include "formula/graph.hpp"
#include "formula/names.hpp"

namespace skerry::formula {

/// A digest of `formulas` and of what their names stand for. It is taken from the tokens and not
/// the graph, so neither layout nor a better compiler changes it. Checkpoints depend on that.
std::string identity_of(const Graph& graph, const Names& names,
                        std::span<const std::string_view> formulas);

}  // namespace skerry::formula
