// The folder that plans are written to. It lists its files' hashes, so that no other is ever lost.
#include <fmt/core.h>

#include <fstream>
#include <set>
#include <sstream>
#include <vector>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "io/files.hpp"
#include "kubernetes/kubectl.hpp"
#include "skerry/error.hpp"

namespace skerry::kubernetes {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_bytes = std::size_t{1} << 28;
const fs::path list_name = ".skerry";

std::string line_for(const fs::path& name, const std::string& text) {
  return fmt::format("{:016x} {}\n", XXH64(text.data(), text.size(), 0), name.string());
}

std::vector<fs::path> own_files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  if (!fs::exists(folder)) {
    return files;
  }
  const fs::path list = folder / list_name;
  std::istringstream text(fs::is_regular_file(list) ? io::read_file(list, max_bytes) : "");
  std::set<std::string> lines;
  for (std::string line; std::getline(text, line);) {
    lines.insert(line + "\n");
  }
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const fs::path name = entry.path().lexically_relative(folder);
    if (!entry.is_symlink() && (entry.is_directory() || name == list_name)) {
      continue;
    }
    if (lines.empty() || entry.is_symlink() || !entry.is_regular_file() ||
        !lines.contains(line_for(name, io::read_file(entry, max_bytes)))) {
      throw Error(
          fmt::format("{} is not as skerry wrote it, so give a new or empty folder for "
                      "kubectl's files",
                      entry.path().string()));
    }
    files.push_back(entry);
  }
  return files;
}

template <class Work>
void in_folder(const fs::path& folder, Work work) {
  try {
    work();
  } catch (const fs::filesystem_error& error) {
    io::fail_to("write in", folder, error.code().value());
  }
}

}  // namespace

void require_own_folder(const fs::path& folder) {
  in_folder(folder, [&] {
    own_files_in(folder);
    fs::path existing = fs::absolute(folder);
    while (!fs::exists(existing)) {
      existing = existing.parent_path();
    }
    io::require_writable(existing / list_name);
  });
}

void write_kubectl(const fs::path& folder, const placement::Cluster& cluster,
                   std::span<const placement::Plan> plans) {
  in_folder(folder, [&] {
    for (const fs::path& file : own_files_in(folder)) {
      fs::remove(file);
      for (fs::path inner = file.lexically_relative(folder).parent_path();
           !inner.empty() && fs::is_empty(folder / inner); inner = inner.parent_path()) {
        fs::remove(folder / inner);
      }
    }
    std::string lines;
    std::vector<std::pair<fs::path, std::string>> files;
    for (int number = 1; const placement::Plan& plan : plans) {
      for (const auto& [name, text] : kubectl_files(cluster, plan)) {
        files.emplace_back(fmt::format("plan-{}/{}", number, name), text);
        lines += line_for(files.back().first, text);
      }
      ++number;
    }
    fs::create_directories(folder);
    io::write_file(folder / list_name, lines);
    for (const auto& [name, text] : files) {
      fs::create_directories((folder / name).parent_path());
      // They are new, and may be too many to wait for the disk after each.
      if (!(std::ofstream(folder / name, std::ios::binary) << text << std::flush)) {
        io::fail_to("write", folder / name);
      }
      if (name.extension() == ".sh") {
        fs::permissions(folder / name, fs::perms::owner_exec, fs::perm_options::add);
      }
    }
  });
}

}  // namespace skerry::kubernetes
