#pragma once

#include "skerry/detail/model.hpp"

namespace skerry::detail {

/// A model that is quickest on a whole grain of candidates, but can do with less.
class VectorModel : public Model {
 public:
  /// The finest grain worth having, for threads that would each get `share` candidates.
  [[nodiscard]] virtual int grain_for(int share) const = 0;
};

}  // namespace skerry::detail
