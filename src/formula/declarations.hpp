// The parts that all problem files share: parameters, definitions, and variables with their bounds.
#pragma once

#include <string>
#include <vector>

#include "formula/graph.hpp"
#include "formula/names.hpp"
#include "io/toml.hpp"
#include "skerry/kernel/settings.hpp"

namespace skerry::formula {

class Declarations {
 public:
  /// Reads `[parameters]` and `[define]`.
  Declarations(const io::TomlFile& file, Graph& graph);

  /// The variables of one owner, or of each member of a family.
  struct Owned {
    struct Entry {
      std::string name;
      int size;
      int offset;
    };

    std::vector<Entry> variables;
    int width = 0;
    std::vector<Bounds> bounds;  ///< For each member, `width` of them.
  };

  /// Notes names that `add_variables` will declare, for a better error if one is used too soon.
  void expect_variables(const toml::table& table);

  /// Declares the variables in `table`, which start at `first` in a profile.
  Owned add_variables(const toml::node& table, Viewpoint owner, int first);

  /// A number, or a formula of parameters, that counts something.
  int count(const toml::node& node, std::string_view what, int limit);

  Id formula(const toml::node& node, Viewpoint viewpoint);

  /// Finds the faults in definitions that no formula uses.
  void check_definitions();

 private:
  void declare(const toml::key& name, const Symbol& symbol);
  void read_parameter(const toml::node& node, std::size_t depth, std::vector<int>& shape,
                      std::vector<double>& values);
  /// The value for each member, of a number or a formula of no variables.
  std::vector<double> numbers(const toml::node& node, Viewpoint viewpoint);
  std::vector<Bounds> read_bounds(const toml::node& node, Viewpoint owner);

  const io::TomlFile& file_;
  Graph& graph_;
  Names names_;
  std::vector<const toml::node*> definitions_;
};

}  // namespace skerry::formula
