// One optimisation in progress, on either device.
#pragma once

#include <vector>

#include "engine/brood.hpp"
#include "skerry/detail/engine.hpp"

namespace skerry::detail {

class Campaign : public Process {
 public:
  /// The best so far, or candidates that include the front. From the GPU they have genes alone,
  /// and are evaluated afresh in double precision.
  [[nodiscard]] virtual std::vector<Candidate> best() const = 0;

  [[nodiscard]] virtual kernel::u64 failures() const { return 0; }

  /// After any `advance`. Loaded under other limits, it goes on as a run that had those would.
  virtual void archive(Archive& archive) = 0;
};

}  // namespace skerry::detail
