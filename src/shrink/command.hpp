// A call of the compiler on one source.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "shrink/recipe.hpp"

namespace skerry::shrinking {

using Arguments = std::vector<std::string>;

struct Command {
  std::filesystem::path folder{};
  std::string compiler{};  ///< Its name may choose the language or the target.
  Arguments flags{};       ///< Without the compiler, the sources, and all that names an output.
  Arguments sources{};
  std::string object{};   ///< As `-o` gives it.
  bool compiles = false;  ///< Whether it makes an object and stops.
  bool stops_sooner = false;

  /// The compiler comes first. Response files are read.
  static Command parse(Words words, std::filesystem::path folder);

  [[nodiscard]] bool has(std::string_view flag) const;
  /// The last that is `-fNAME` or `-fno-NAME` decides.
  [[nodiscard]] std::optional<bool> wants(std::string_view name) const;
  /// The last `-O` flag, if there is one.
  [[nodiscard]] std::string level() const;
  /// What to add for it to follow `recipe`, which then goes to its standard input as a request. An
  /// empty recipe is plain -Oz.
  [[nodiscard]] Arguments flags_for(const Recipe& recipe) const;
  /// A flag with which clang's own passes must run, or with which it makes no object.
  [[nodiscard]] std::optional<std::string> obstacle() const;
};

/// Quotes and backslashes as a shell takes them, with no expansion of any kind.
Arguments split_arguments(std::string_view line);

bool is_source(const std::filesystem::path& file);
bool is_ir(const std::filesystem::path& file);

/// Whether this name, looked for as a shell in `folder` would, is the toolchain's clang.
bool is_our_clang(const std::string& compiler, const std::filesystem::path& folder);

/// The end of a message about any other compiler.
std::string our_clang();

/// An entry of a `compile_commands.json`.
struct Listed {
  std::string file;
  Command command;
};

std::vector<Listed> read_database(const std::filesystem::path& path);

}  // namespace skerry::shrinking
