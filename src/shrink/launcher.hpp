// Stands before the compiler in a build, and applies a lock file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace skerry::shrinking {

/// `command` starts with the compiler. This process becomes the compiler if there is nothing to
/// apply, or if the source has errors. Without `lock`, it looks in and above the source's folder,
/// and then this one.
void launch(const std::optional<std::filesystem::path>& lock, std::vector<std::string> command);

}  // namespace skerry::shrinking
