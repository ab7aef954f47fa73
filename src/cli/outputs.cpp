#include "cli/outputs.hpp"

#include <fmt/core.h>

#include "io/files.hpp"
#include "skerry/error.hpp"

namespace skerry::cli {

namespace fs = std::filesystem;

void check_destinations(std::span<const Destination> outputs, std::span<const fs::path> inputs) {
  std::error_code ignored;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const auto& [option, path] = outputs[i];
    io::require_writable(path);
    if (option == "--report" && fs::is_regular_file(path) && path.extension() != ".html" &&
        path.extension() != ".htm") {
      throw Error(
          fmt::format("--report would replace {}; give a name that ends in .html", path.string()));
    }
    for (const fs::path& input : inputs) {
      if (fs::equivalent(path, input, ignored)) {
        throw Error(fmt::format("{} would write to {}, which the problem reads; give another name",
                                option, path.string()));
      }
    }
    for (const Destination& other : outputs.first(i)) {
      if (!fs::is_other(path) && (fs::equivalent(path, other.path, ignored) ||
                                  fs::weakly_canonical(fs::absolute(path)) ==
                                      fs::weakly_canonical(fs::absolute(other.path)))) {
        throw Error(fmt::format("{} and {} are both {}; give each its own file", other.option,
                                option, path.string()));
      }
    }
  }
}

}  // namespace skerry::cli
