// The loop that every search for a front shares: a population breeds as many children, and the best
// half of both lives on.
#pragma once

#include <memory>

#include "engine/strategy.hpp"
#include "fronts/survival.hpp"

namespace skerry::detail {

/// `cull` cuts down the front that does not fit whole. The options' algorithm picks the breeding.
std::unique_ptr<Strategy> make_pareto(const Setting& setting, int island, Cull cull);

}  // namespace skerry::detail
