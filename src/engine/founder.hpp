#pragma once

#include <memory>
#include <span>

#include "engine/strategy.hpp"

namespace skerry::detail {

/// A program that fails on two thirds of its inputs gets past this in all but one run of 650.
inline constexpr int failures_to_give_up = 16;

/// What comes before any island: it evaluates the starting points, and fills in the `starts` and
/// the slack of `setting`. If there are none it tries the centre and random points, `samples` in
/// all. Unless that is empty it may try more, to learn how far off the equalities are, or where a
/// costly problem can be evaluated at all.
std::unique_ptr<Strategy> make_founder(Setting& setting, std::span<const Start> starts,
                                       std::optional<int> samples);

}  // namespace skerry::detail
