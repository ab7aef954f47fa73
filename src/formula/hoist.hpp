// Moves whatever does not depend on the candidate out of a payoff, into tables. Together they are
// the context, which is worked out once for each profile of rivals.
#pragma once

#include <vector>

#include "formula/table.hpp"

namespace skerry::formula {

struct ContextTable {
  Table table;
  int offset;  ///< In the context.
};

struct Hoisted {
  std::vector<Id> roots;
  std::vector<ContextTable> tables;  ///< Each reads only those before it.

  /// To fill all the tables once.
  [[nodiscard]] double operations() const;
};

/// The tables are placed from `context_size` on, which grows.
Hoisted hoist(Graph& graph, std::span<const Id> roots, int& context_size);

}  // namespace skerry::formula
