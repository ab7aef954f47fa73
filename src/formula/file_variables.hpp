// Variables as problem files and game files write them.
#pragma once

#include <string_view>
#include <vector>

#include "formula/declarations.hpp"
#include "skerry/variable.hpp"

namespace skerry::formula {

struct WrittenVariable {
  skerry::Variable variable;   ///< Its bounds cover those of all members.
  std::vector<Bounds> bounds;  ///< For each member of its owner. None unless it has bounds.
};

WrittenVariable read_variable(const io::TomlFile& file, Declarations& declarations,
                              std::string_view name, const toml::node& node, Viewpoint owner,
                              int max_size);

/// What is certain of a variable's values. Nothing is, of a real one.
Facts facts_of(const skerry::Variable& variable);

/// Declares `size` numbers from `offset` in a candidate, or a single one if `size` is 0.
Variable place_variable(Graph& graph, int offset, int size, Facts facts = {});

}  // namespace skerry::formula
