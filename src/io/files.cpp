#include "io/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

#include "skerry/error.hpp"

namespace skerry::io {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, Close>;

bool put(std::FILE* file, std::string_view bytes) {
  return file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
         std::fflush(file) == 0;
}

/// A device or a pipe, which must be written to and not replaced.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

/// The file that a link leads to.
fs::path resolve(const fs::path& path) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) {
    fail_to("write", path, error.value());
  }
  return target;
}

}  // namespace

void fail_to(std::string_view verb, const fs::path& path, int code) {
  throw Error(
      fmt::format("cannot {} {}: {}", verb, path.string(), std::generic_category().message(code)));
}

std::string read_file(const fs::path& path, std::size_t limit) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) {
    fail_to("read", path);
  }
  const auto require_within_limit = [&](std::uintmax_t size) {
    if (size > limit) {
      throw Error(fmt::format("{} is larger than the limit of {} MiB", path.string(), limit >> 20));
    }
  };
  std::string bytes;
  std::error_code unknown;
  if (const std::uintmax_t size = fs::file_size(path, unknown); !unknown) {
    require_within_limit(size);
    bytes.reserve(size);
  }
  std::array<char, 1 << 16> chunk{};
  while (std::feof(file.get()) == 0) {
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
    if (std::ferror(file.get()) != 0) {
      fail_to("read", path);
    }
    require_within_limit(bytes.size());
  }
  return bytes;
}

void require_writable(const fs::path& path) {
  if (is_stream(path)) {
    return;
  }
  const fs::path target = resolve(path);
  if (fs::is_directory(target)) {
    fail_to("write", path, EISDIR);
  }
  if (access(target.parent_path().c_str(), W_OK) != 0 ||
      (fs::exists(target) && access(target.c_str(), W_OK) != 0)) {
    fail_to("write", path);
  }
}

void write_file(const fs::path& path, std::string_view bytes) {
  if (is_stream(path)) {
    if (!put(File(std::fopen(path.c_str(), "wb")).get(), bytes)) {
      fail_to("write", path);
    }
    return;
  }
  const fs::path target = resolve(path);
  const fs::path draft =
      target.parent_path() / fmt::format(".skerry-{:08x}", std::random_device{}());
  const File file(std::fopen(draft.c_str(), "wbx"));
  if (!file) {
    fail_to("write", path);
  }
  std::error_code ignored;
  if (const auto old = fs::status(target, ignored); fs::exists(old)) {
    fs::permissions(draft, old.permissions(), ignored);
  }
  if (!put(file.get(), bytes) || fsync(fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const int code = errno;
    fs::remove(draft, ignored);
    fail_to("write", path, code);
  }
}

}  // namespace skerry::io
