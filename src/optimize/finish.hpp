// What follows a search, always on the CPU and in double precision.
#pragma once

#include <vector>

#include "optimize/job.hpp"

namespace skerry::detail {

/// Candidates from the GPU or from single precision, evaluated afresh.
std::vector<Candidate> verified(Job& job, const std::vector<Candidate>& found);

/// The evaluations that `polish` is to have. A population does not settle onto constraints by
/// itself, so it is 0 only without them, or for the portfolio, which polishes as it goes.
u64 polishing_allowance(const Job& job);

/// Improves the best of `found` by a local search, and returns the evaluations that it made.
u64 polish(Job& job, std::vector<Candidate>& found, u64 allowance);

}  // namespace skerry::detail
