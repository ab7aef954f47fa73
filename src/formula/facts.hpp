// Interval arithmetic for subscripts and ranges. It proves most of them safe without trying them.
#pragma once

#include <span>

#include "formula/graph.hpp"

namespace skerry::formula {

Facts facts_of(std::span<const double> values);

/// `c` matters only to `select`, and `b` only to operations that have it.
Facts facts_of(Op op, Facts a, Facts b, Facts c);

}  // namespace skerry::formula
