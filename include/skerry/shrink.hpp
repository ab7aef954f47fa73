// Objects smaller than `clang -Oz` makes them. See docs/shrink.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "result.hpp"

namespace skerry {

struct ShrinkOptions {
  enum class Objective : unsigned char { bytes, instructions };
  enum class Method : unsigned char { islands, random };

  /// Sources, bitcode or `.ll`, or one `compile_commands.json`.
  std::vector<std::filesystem::path> files{};
  std::vector<std::string> flags{};    ///< For clang.
  std::vector<std::string> exports{};  ///< If there are any, all other symbols become internal.
  std::optional<std::filesystem::path> object{};
  std::optional<std::filesystem::path> lock{};  ///< With this, each file is compiled on its own.
  std::optional<std::string> test{};            ///< A shell command that a winner must pass.

  Objective objective = Objective::bytes;
  Method method = Method::islands;
  double patience = 1.25;  ///< Of the random search, as a multiple of its number of passes.
  std::uint64_t seed = 0;
  Device device = Device::automatic;
  int threads = 0;
  std::optional<int> islands{};
  Stop stop{};  ///< Its seconds, evaluations and interrupt.
  std::function<void(std::string_view stage, double seconds)> progress{};

  /// Where the file that the search writes goes, if it writes one.
  [[nodiscard]] std::optional<std::filesystem::path> lock_file() const;
};

namespace shrinking {

struct Change {
  std::int64_t before = 0;  ///< With -Oz.
  std::int64_t after = 0;

  Change& operator+=(Change other) {
    before += other.before;
    after += other.after;
    return *this;
  }
  [[nodiscard]] double ratio() const {
    return after > 0 ? static_cast<double>(before) / static_cast<double>(after) : 1;
  }
};

/// The name under which the outliner's functions are counted together.
inline constexpr std::string_view outlined_code = "(outlined code)";

/// One that is inlined on one side has no bytes there.
struct FunctionChange {
  std::string name;
  Change bytes{};
  Change stack{};
};

struct FileChange {
  std::string name;
  Change bytes{};
  std::vector<FunctionChange> functions{};  ///< Those that gain most come first.
};

struct Instructions {
  std::int64_t start = 0;  ///< Before any pass.
  Change count{};
  std::int64_t found = 0;  ///< By the search itself, which may be more than -Oz leaves.

  /// What the search removed, as a multiple of what -Oz removes.
  [[nodiscard]] double score() const {
    return start == count.before
               ? 1
               : static_cast<double>(start - found) / static_cast<double>(start - count.before);
  }
};

}  // namespace shrinking

struct ShrinkResult : Summary {
  /// Empty if instructions were counted and no object was asked for.
  std::vector<shrinking::FileChange> files;
  shrinking::Change bytes;
  std::optional<shrinking::Instructions> instructions;
  std::uint64_t lost = 0;  ///< Candidates on which LLVM crashed, hung or failed.
  std::vector<std::string> notes;
};

/// Searches, and writes the object or the lock file.
ShrinkResult shrink(const ShrinkOptions& options);

}  // namespace skerry
