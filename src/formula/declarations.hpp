// The parts that all problem files share: parameters, definitions, and variables with their bounds.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formula/graph.hpp"
#include "formula/names.hpp"
#include "formula/variation.hpp"
#include "io/toml.hpp"
#include "skerry/kernel/settings.hpp"

namespace skerry::formula {

class Declarations {
 public:
  /// Reads `[data]`, `[parameters]` and `[define]`. Tables are looked for from `folder`.
  Declarations(const io::TomlFile& file, const std::filesystem::path& folder, Graph& graph,
               Variation* variation = nullptr);

  /// Notes names that will be declared as variables, for a better error if one is used too soon.
  void expect_variables(const toml::table& table);

  /// Likewise for the words of a choice, which are no names.
  void expect_words(const std::vector<std::string>& words);

  /// A number, or a formula of parameters, that counts something.
  int count(const toml::node& node, std::string_view what, int limit);

  Id formula(const toml::node& node, Viewpoint viewpoint);

  /// Finds the faults in definitions that no formula uses.
  void check_definitions(bool discrete = false);

  void declare(std::string_view name, const toml::source_region& where, const Symbol& symbol);
  /// The value for each member, of a number or a formula of no variables.
  std::vector<double> numbers(const toml::node& node, Viewpoint viewpoint);
  std::vector<Bounds> read_bounds(const toml::node& node, Viewpoint owner);
  /// The formulas of the latest bounds to be read, if they depend on an open parameter. What
  /// `read_bounds` gave then means nothing.
  [[nodiscard]] std::optional<std::array<Id, 2>> take_open_bounds();

  [[nodiscard]] const Names& names() const { return names_; }
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

 private:
  /// A parameter as it is read.
  struct Values {
    std::vector<int> shape;
    std::vector<double> numbers;
    std::map<std::size_t, Id> open;  ///< The formulas of those that an open setting decides.
  };

  [[nodiscard]] bool is_open() const { return variation_ != nullptr && variation_->first_entry; }
  void check_settings() const;
  void apply_settings(std::string_view name, Values& values);
  int add_array(const Values& values);
  std::shared_ptr<Sheet> read_data(const toml::node& node, const std::filesystem::path& folder);
  void read_parameter(const toml::node& node, std::size_t depth, Values& values);

  const io::TomlFile& file_;
  Graph& graph_;
  Variation* variation_;
  std::optional<std::array<Id, 2>> open_bounds_;
  Names names_;
  std::vector<const toml::node*> definitions_;
  std::vector<std::filesystem::path> files_;
};

/// In TOML a key belongs to the table above it, which catches out whoever adds a line at the end.
/// This refuses any of the top level's `keys` that has slipped under a heading.
void refuse_strays(const io::TomlFile& file, std::initializer_list<const char*> keys);

}  // namespace skerry::formula
