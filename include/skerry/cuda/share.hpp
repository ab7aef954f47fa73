#pragma once

#include "../kernel/base.hpp"

namespace skerry::cuda {

/// The islands that one GPU works on, where a search has several. A kernel takes an empty
/// share to mean all.
struct Share {
  int first = 0;
  int end = 0;

  [[nodiscard]] SKERRY_INLINE int count() const { return end - first; }
};

}  // namespace skerry::cuda
