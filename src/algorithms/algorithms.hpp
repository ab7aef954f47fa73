// The algorithms whose state is on the host, a file each.
#pragma once

#include <memory>

#include "engine/strategy.hpp"

namespace skerry::detail {

using MakeStrategy = std::unique_ptr<Strategy>(const Setting& setting, int island);

MakeStrategy make_nsga2;
MakeStrategy make_nsga3;

}  // namespace skerry::detail
