#pragma once

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace skerry::io {

/// Throws an `Error` such as "cannot read a.csv: Permission denied".
[[noreturn]] void fail_to(std::string_view verb, const std::filesystem::path& path,
                          int code = errno);

/// The bytes of a file or a pipe. One longer than `limit` is refused.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// Replaces the file in one step, so that a crash or a full disk leaves the old one whole.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Refuses a path that `write_file` would, before any work is spent on its contents.
void require_writable(const std::filesystem::path& path);

}  // namespace skerry::io
