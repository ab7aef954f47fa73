#include "cuda/cache.hpp"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdlib>
#include <filesystem>
#include <optional>

#include "io/files.hpp"
#include "skerry/error.hpp"

namespace skerry::cuda {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t digest_size = 32;
constexpr std::size_t max_entry_bytes = std::size_t{1} << 28;

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::optional<fs::path> cache_folder() {
  if (const char* base = std::getenv("XDG_CACHE_HOME"); base != nullptr && *base == '/') {
    return fs::path(base) / "skerry";
  }
  if (const char* home = std::getenv("HOME"); home != nullptr && *home == '/') {
    return fs::path(home) / ".cache" / "skerry";
  }
  return std::nullopt;
}

/// An entry is its contents' digest, then those contents.
std::optional<std::string> read_entry(const fs::path& path) {
  try {
    const std::string entry = io::read_file(path, max_entry_bytes);
    std::string contents = entry.substr(std::min(digest_size, entry.size()));
    return entry.starts_with(digest(contents)) ? std::optional(std::move(contents)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

std::string cached(std::string_view recipe, const std::function<std::string()>& make) {
  const auto folder = cache_folder();
  if (!folder) {
    return make();
  }
  const fs::path path = *folder / (digest(recipe) + ".kernel");
  if (auto contents = read_entry(path)) {
    return *std::move(contents);
  }
  std::string contents = make();
  try {
    fs::create_directories(*folder);
    fs::permissions(*folder, fs::perms::owner_all);  // Kernels hold the user's formulas.
    io::write_file(path, digest(contents) + contents);
  } catch (const std::runtime_error&) {
    return contents;  // The next run compiles again.
  }
  return contents;
}

}  // namespace skerry::cuda
