// Subscripts and ranges. Those that depend on parameters and counters alone are checked for every
// value that they can take while a formula is read, and never again.
#pragma once

#include <string_view>
#include <vector>

#include "formula/graph.hpp"

namespace skerry::formula {

/// A part of a formula, with the text that an error would point at.
struct Located {
  Id id;
  std::string_view text;
};

/// A name for a counter, such as the `j` of `sum(j in 1..n, ...)`.
struct Counter {
  std::string_view name;
  Id value;
};

/// Where in a formula something stands.
struct Place {
  std::vector<Counter> counters;
  Id guard = no_node;     ///< False wherever an `if` or a range's end keeps it from mattering.
  bool discrete = false;  ///< Whether subscripts may depend on variables.
};

struct Range {
  Loop loop;
  Id value;  ///< Of the user's counter.
  Id live;   ///< Whether a turn is part of the range.
};

/// The values of a formula of no variables, over `axes`, which include all that it depends on.
std::vector<double> tabulate(Graph& graph, Located formula, std::vector<Loop> axes);

struct Subscript {
  Id address;  ///< From 0, and always in range.
  Id valid;    ///< Whether it is the one that was asked for, wherever that matters.
};

/// For a subscript from 1 into `name`, which has `count` elements.
Subscript checked_subscript(Graph& graph, const Place& place, Located subscript,
                            std::string_view name, int count);

/// A loop for `first..last`. Its length is fixed; one that would vary is masked by `live`.
Range checked_range(Graph& graph, const Place& place, Located first, Located last, int level);

/// What is known of the counters where `test` is `truth`.
Id implied_by(Graph& graph, Id test, bool truth);

}  // namespace skerry::formula
