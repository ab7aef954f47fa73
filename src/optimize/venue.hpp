#pragma once

#include "optimize/checkpoint.hpp"
#include "optimize/job.hpp"

namespace skerry::detail {

/// Settles `Device::automatic` from the problem's size, and refuses a GPU that cannot be had.
Venue choose_venue(Job& job, const std::optional<SavedSearch>& saved);

/// `reserve` evaluations are held back. `spent` is set to those made before the campaign's own.
std::unique_ptr<Campaign> open_campaign(Job& job, Venue venue, u64 reserve, u64& spent);

}  // namespace skerry::detail
