// A file's parameters with other values than its own, or with their values left open.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formula/graph.hpp"

namespace skerry::formula {

struct Variation {
  struct Setting {
    std::string name;  ///< Such as `a` or `cost[2]`.
    double value = 0;
  };

  /// A number that formulas read from the profile, after the players' variables.
  struct Entry {
    Id formula = no_node;  ///< Of earlier entries. A setting itself has none.
    int member = 0;
  };

  std::vector<Setting> settings;
  /// If this is set, the settings stay open as the entries from here on, so that one graph serves
  /// all their values. It is an error if a count, a range or a subscript depends on them.
  std::optional<int> first_entry{};

  // What reading an open file leaves.
  std::vector<Entry> entries{};
  /// For each variable, the numbers of the entries that are its bounds, or -1 if those stand still.
  std::vector<std::array<int, 2>> bounds{};

  /// Returns its number.
  int add(Entry entry) {
    entries.push_back(entry);
    return static_cast<int>(entries.size()) - 1;
  }
};

/// A setting's name without its subscripts.
std::string_view stem_of(std::string_view name);

/// The place of a setting among the values of a parameter with this shape.
std::size_t place_of(std::string_view name, const std::vector<int>& shape);

}  // namespace skerry::formula
