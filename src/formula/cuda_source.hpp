#pragma once

#include <span>
#include <string>

#include "formula/objective.hpp"

namespace skerry::formula {

/// A fused kernel named `evolve`, with the groups' formulas compiled in. It is written from the
/// graph alone, so none of the user's text reaches the compiler. After `context_size`, the
/// context holds how far each limit of each kingdom may be passed.
std::string write_kernel(const Graph& graph, std::span<const Group> groups, int context_size,
                         const detail::KernelShape& shape);

}  // namespace skerry::formula
