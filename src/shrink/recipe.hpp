// How one module is compiled, in words that the search, the lock file and LLVM's side all read.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace skerry::shrinking {

using Order = std::vector<std::string>;
using Words = std::span<const std::string>;

/// A word's first character says what it is.
enum class Kind : std::uint8_t {
  pass,       ///< As `opt -passes` takes it, and then `@option=value` for each option of its own.
  option,     ///< `-name=value`, as `llc` takes it.
  omission,   ///< `!name` of a pass that LLVM would run.
  attribute,  ///< `+name=value`, for a function.
};

inline Kind kind_of(std::string_view word) {
  const std::size_t sign = std::string_view("-!+").find(word.substr(0, 1));
  return sign == std::string_view::npos ? Kind::pass : static_cast<Kind>(sign + 1);
}

inline bool is_pass(std::string_view word) { return kind_of(word) == Kind::pass; }

/// The place in a module's order at which each function runs its own.
inline constexpr std::string_view functions_turn = "functions";

struct Recipe {
  /// Options and omissions before the functions' turn hold for the passes there. Those after it
  /// hold for the code generator.
  Order module{};
  std::set<std::string> inlined{};
  std::set<std::string> not_inlined{};
  Order usual{};  ///< For a function that has no order of its own.
  std::map<std::string, Order> functions{};

  [[nodiscard]] Words front() const {
    return {module.begin(), std::ranges::find(module, functions_turn)};
  }
  [[nodiscard]] bool has_turn() const { return front().size() < module.size(); }
  [[nodiscard]] Words back() const {
    return has_turn() ? Words(module).subspan(front().size() + 1) : Words();
  }
  [[nodiscard]] const Order& order_of(const std::string& function) const {
    const auto own = functions.find(function);
    return own == functions.end() ? usual : own->second;
  }
  /// All that decides how functions look when their turn comes.
  [[nodiscard]] Recipe opening() const {
    return {{front().begin(), front().end()}, inlined, not_inlined};
  }

  bool operator==(const Recipe&) const = default;
};

}  // namespace skerry::shrinking
