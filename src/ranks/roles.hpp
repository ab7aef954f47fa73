// An optimisation over ranks. Rank 0 runs it as one process would, and the others work for it.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "optimize/problem_file.hpp"
#include "ranks/post.hpp"
#include "skerry/optimize.hpp"

namespace skerry::ranks {

/// For rank 0. `made` is set to the evaluations that each of the others made.
OptimizeResult lead(Post& post, const detail::ProblemFile& file, OptimizeOptions options,
                    std::vector<std::uint64_t>& made);

struct Errand {
  detail::ProblemFile file;
  OptimizeOptions options;
};

/// For the others, until they are dismissed. `read` is called once rank 0 has read its own.
void serve(Post& post, const std::function<Errand()>& read);

}  // namespace skerry::ranks
