// Labels, and the ways in which objects choose others by them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kubernetes/field.hpp"

namespace skerry::kubernetes {

using Labels = std::map<std::string, std::string>;

Labels labels_of(Field mapping);

struct Requirement {
  enum class Test : unsigned char { in, not_in, exists, absent, above, below };

  std::string key;
  Test test = Test::in;
  std::vector<std::string> values{};

  /// Null stands for a missing label.
  [[nodiscard]] bool admits(const std::string* value) const;
  auto operator<=>(const Requirement&) const = default;
};

/// All must hold.
using Selector = std::vector<Requirement>;

Selector selector_of(const Labels& labels);
/// A missing one gives nothing, and chooses nothing.
std::optional<Selector> selector_of(Field field);
bool matches(const Selector& selector, const Labels& labels);
/// As `kubectl --selector` takes it.
std::string text_of(const Selector& selector);

struct NodeTerm {
  Selector labels;
  Selector name{};

  auto operator<=>(const NodeTerm&) const = default;
};

/// One must hold.
using NodeSelector = std::vector<NodeTerm>;

NodeSelector node_selector_of(Field field);
bool matches(const NodeSelector& selector, const std::string& name, const Labels& labels);

}  // namespace skerry::kubernetes
