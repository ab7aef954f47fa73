#pragma once

#include "skerry/detail/model.hpp"

namespace skerry::detail {

/// A model that may fill the vector lanes with its own loops, in place of a grain of candidates.
class LoopingModel : public Model {
 public:
  /// Whether it does so for a few candidates in double precision, which then need no alignment.
  [[nodiscard]] virtual bool evaluates_singly() const = 0;
};

}  // namespace skerry::detail
