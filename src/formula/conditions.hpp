// From a test, which is true or false, to amounts that tell a search how far off it is.
#pragma once

#include <vector>

#include "formula/graph.hpp"

namespace skerry::formula {

struct Condition {
  Id amount;
  bool equality = false;  ///< The amount must be 0, and otherwise at most 0.
};

enum class Units : std::uint8_t {
  common,   ///< Equalities are scaled so that one tolerance suits all.
  written,  ///< Each amount is the difference of the two sides, and as smooth as they are.
};

/// Conditions that all hold just where `test` does. Throws if it is no test.
std::vector<Condition> conditions_of(Graph& graph, Id test, Units units = Units::common);

}  // namespace skerry::formula
