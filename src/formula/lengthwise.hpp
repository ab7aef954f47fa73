// One candidate at a time, with the turns of its long loops on the lanes. A fit to a large table
// would otherwise take as long for one candidate as for a block of them. The bits are the same.
#pragma once

#include <optional>
#include <vector>

#include "formula/table.hpp"

namespace skerry::formula {

class Lengthwise {
 public:
  /// Nothing, unless `roots` have long outermost loops.
  static std::optional<Lengthwise> of(Graph& graph, std::span<const Id> roots);

  /// `inputs` has the candidate's variables. Result j goes to `out[j * stride]`.
  void run(cpu::Inputs inputs, double* out, std::size_t stride) const;

 private:
  std::vector<Table> loops_;  ///< Their totals take the place of a profile.
  Assembled rest_;
  std::size_t results_ = 0;
};

}  // namespace skerry::formula
