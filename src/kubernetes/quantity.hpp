#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "kubernetes/field.hpp"

namespace skerry::kubernetes {

/// By resource: thousandths of a core, and whole units of anything else.
using Quantities = std::map<std::string, std::int64_t>;

/// Any larger quantity counts as this, so that two can be added.
inline constexpr std::int64_t max_quantity = (std::int64_t{1} << 62) - 1;

/// Each is rounded up, as Kubernetes does.
Quantities quantities_of(Field mapping);

void add_to(Quantities& sum, const Quantities& more);
void raise_to(Quantities& most, const Quantities& other);

}  // namespace skerry::kubernetes
