#pragma once

#include "skerry/optimize.hpp"

namespace skerry::detail {

/// Refuses options that make no sense for the problem, and starting points that it does not allow.
void check_search(const Problem& problem, const OptimizeOptions& options);

}  // namespace skerry::detail
