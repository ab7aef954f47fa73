// From a test, which is true or false, to amounts that tell a search how far off it is.
#pragma once

#include <vector>

#include "formula/graph.hpp"

namespace skerry::formula {

struct Condition {
  Id amount;
  bool equality = false;  ///< The amount must be 0, and otherwise at most 0.
};

/// Conditions that all hold just where `test` does. Throws if it is no test.
std::vector<Condition> conditions_of(Graph& graph, Id test);

}  // namespace skerry::formula
