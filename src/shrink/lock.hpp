// The file in which a search leaves its recipes for the launcher. docs/shrink.md has the format.
#pragma once

#include <filesystem>

#include "shrink/recipe.hpp"

namespace skerry::shrinking {

inline constexpr std::string_view usual_lock = "skerry.lock";

struct Locked {
  std::string source;    ///< From the lock file's folder.
  std::string object{};  ///< As the build names it, to tell two compilations of a source apart.
  std::string target{};
  std::string level{};  ///< The build's own `-O` flag.
  std::int64_t baseline_bytes = 0;
  std::int64_t bytes = 0;
  std::uint64_t fingerprint = 0;  ///< Of the object that was verified.
  Recipe recipe{};
};

std::string lock_text(const std::vector<Locked>& entries);
std::vector<Locked> read_lock(const std::filesystem::path& path);

/// How the lock file at `lock` names a source.
std::string name_in_lock(const std::filesystem::path& source, const std::filesystem::path& lock);

}  // namespace skerry::shrinking
