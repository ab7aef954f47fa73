// Plans as patches and scripts for kubectl.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "skerry/place.hpp"

namespace skerry::kubernetes {

/// Texts by their paths in a folder.
using Files = std::map<std::string, std::string>;

/// `move.sh`, `roll.sh`, `patches/*.json` and `drain.txt`.
Files kubectl_files(const placement::Cluster& cluster, const placement::Plan& plan);

/// Refuses a folder with anything in it but what `write_kubectl` left there, unchanged.
void require_own_folder(const std::filesystem::path& folder);

/// Each plan's files go in `plan-1`, `plan-2` and so on, in place of those of an earlier run.
void write_kubectl(const std::filesystem::path& folder, const placement::Cluster& cluster,
                   std::span<const placement::Plan> plans);

}  // namespace skerry::kubernetes
