#pragma once

#include "skerry/optimize.hpp"

namespace skerry::detail {

/// Refuses a point that the problem does not allow, and calls it `which`.
void check_start(const Problem& problem, const Start& start, std::string_view which);

/// Refuses options that make no sense for the problem, and starting points that it does not allow.
void check_search(const Problem& problem, const OptimizeOptions& options);

}  // namespace skerry::detail
