#include "finite/solve.hpp"

#include <algorithm>

#include "finite/methods.hpp"

namespace skerry::finite {

std::optional<Mixed> solve(const Table& table, detail::Run& run, double max_operations) {
  Effort effort(run, max_operations);
  std::optional<Mixed> best;
  double least = 1e-7;
  double wanted = 1e-13;
  search(table, effort, [&](Candidate& candidate) {
    if (candidate.regret < least) {
      least = candidate.regret;
      best = std::move(candidate.profile);
    }
    wanted *= 4;  // Near duplicates may allow no better.
    return best && least <= wanted;
  });
  return best;
}

}  // namespace skerry::finite
