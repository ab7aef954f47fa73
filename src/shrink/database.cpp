// Reads clang's JSON Compilation Database.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "io/files.hpp"
#include "io/source.hpp"
#include "shrink/command.hpp"
#include "skerry/error.hpp"

namespace skerry::shrinking {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr std::size_t max_bytes = std::size_t{128} << 20;
constexpr int max_depth = 8;

std::string text_of(const json& entry, const char* key) {
  if (!entry.contains(key) || !entry[key].is_string()) {
    throw Error(fmt::format("it needs \"{}\", as a string", key));
  }
  return entry[key];
}

Arguments words_of(const json& entry) {
  if (!entry.contains("arguments")) {
    return split_arguments(text_of(entry, "command"));
  }
  const json& arguments = entry["arguments"];
  if (!arguments.is_array() || !std::ranges::all_of(arguments, &json::is_string)) {
    throw Error("its \"arguments\" must be a list of strings");
  }
  return arguments;
}

Listed read_entry(const json& entry, const fs::path& home) {
  const fs::path folder = home / text_of(entry, "directory");
  const Arguments words = words_of(entry);
  if (words.empty()) {
    throw Error("its command is empty");
  }
  // Launchers such as ccache come first, and may have flags of their own.
  auto compiler =
      std::ranges::find_if(words, [&](const auto& word) { return is_our_clang(word, folder); });
  compiler = compiler == words.end() ? words.begin() : compiler;
  return {text_of(entry, "file"), Command::parse({compiler, words.end()}, folder)};
}

}  // namespace

std::vector<Listed> read_database(const fs::path& path) {
  const auto shallow = [&](int depth, json::parse_event_t /*event*/, const json& /*parsed*/) {
    if (depth > max_depth) {
      throw Error(
          fmt::format("{} is nested deeper than the limit of {}", path.string(), max_depth));
    }
    return true;
  };
  json entries;
  try {
    entries = json::parse(io::read_file(path, max_bytes), shallow, true, true);
  } catch (const json::exception& error) {
    const std::string_view cause = error.what();
    throw Error(fmt::format("{} is not JSON in UTF-8: {}", path.string(),
                            io::printable(cause.substr(cause.find("] ") + 2, 200))));
  }
  if (!entries.is_array() || entries.empty()) {
    throw Error(
        fmt::format("{} must be a list of one or more commands, as CMake writes it with "
                    "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                    path.string()));
  }
  std::vector<Listed> listed;
  for (const json& entry : entries) {
    try {
      listed.push_back(read_entry(entry, fs::absolute(path).parent_path()));
    } catch (const Error& error) {
      throw Error(fmt::format("{}, entry {}: {}", path.string(), listed.size() + 1, error.what()));
    }
  }
  return listed;
}

}  // namespace skerry::shrinking
