#pragma once

#include <memory>

#include "skerry/detail/objective.hpp"

namespace skerry::cpu {

/// Islands of real variables, on the best vectors that this processor has.
std::unique_ptr<detail::Backend> make_real_islands(const detail::Search& search,
                                                   const detail::RealProblem& problem,
                                                   detail::Run& run);

}  // namespace skerry::cpu
