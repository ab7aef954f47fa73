#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "skerry/detail/model.hpp"

namespace skerry::detail {

/// A model that shares out its own work, or must stay on one thread. It is given every candidate
/// that the islands have, on the thread that runs the search.
class BatchModel : public Model {
 public:
  /// Marks each candidate in `done` as it is finished, and passes over those that are marked.
  virtual void evaluate_all(const Trials<double>& trials, const Run& run,
                            std::span<char> done) const = 0;

  [[nodiscard]] bool evaluate(const Trials<double>& trials, const Run& run) const final {
    std::vector<char> done(trials.count);
    evaluate_all(trials, run, done);
    return std::ranges::count(done, 0) == 0;
  }
};

}  // namespace skerry::detail
