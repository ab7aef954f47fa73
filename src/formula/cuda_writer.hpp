// A schedule as CUDA statements. They come from the graph alone, so none of the user's text reaches
// the compiler. A counter at level n is `c<n>`, and node n is `v<n>`.
#pragma once

#include <fmt/core.h>

#include <iterator>
#include <optional>
#include <string>
#include <unordered_set>

#include "formula/hoist.hpp"

namespace skerry::formula {

/// The loops of a longer formula are not written out, as that would take the compiler too long.
inline constexpr double max_unrolled_operations = 4000;

class CudaWriter {
 public:
  struct Style {
    std::string_view gene{};          ///< Reads the candidate, with `{}` for the address.
    std::string_view real = "Value";  ///< The type of whatever depends on the candidate.
    int unrolled = 0;   ///< Loops of up to this many turns that read the candidate are written out.
    bool crew = false;  ///< Whether a `crew` shares the outermost long loops.
  };

  CudaWriter(const Graph& graph, Style style) : graph_(graph), style_(style) {}

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(text), format, std::forward<Arguments>(arguments)...);
    text += '\n';
  }

  void formulas(std::span<const Id> roots, std::uint32_t given);
  /// The block's threads share out one member's rows.
  void table(const ContextTable& entry);

  std::string text;
  int longest_shared = 1;  ///< The most turns of a loop that the crew shares.

 private:
  void note_if_integer(Id id, const Node& node);
  [[nodiscard]] std::string_view type_of(Id id) const;
  [[nodiscard]] std::string expression(Id id, const Node& node) const;
  [[nodiscard]] std::optional<std::string> in_half_turns(Id id, const Node& node) const;
  void open(Loop loop, bool own, bool shared);

  const Graph& graph_;
  Style style_;
  std::unordered_set<Id> integers_;
};

}  // namespace skerry::formula
