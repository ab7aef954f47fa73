// The functions of the formula language, but for `if` and those that take a range.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string_view>

#include "formula/graph.hpp"

namespace skerry::formula {

struct Builtin {
  static constexpr int two_or_more = 0;

  int arity;
  std::function<Id(Graph&, std::span<const Id>)> build;
};

const std::map<std::string_view, Builtin>& builtins();

}  // namespace skerry::formula
