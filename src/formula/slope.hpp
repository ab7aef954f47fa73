#pragma once

#include "formula/graph.hpp"

namespace skerry::formula {

/// The derivative of `root` by the candidate's variable number `which`, a counter at `slope_level`.
/// At a kink or a jump it is that of the branch which the formula takes.
Id slope(Graph& graph, Id root, Loop which);

}  // namespace skerry::formula
