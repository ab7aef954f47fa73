#include "optimize/problem_variables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formula/file_variables.hpp"
#include "optimize/checks.hpp"
#include "optimize/points.hpp"

namespace skerry::detail {
namespace {

using formula::Declarations;

constexpr int max_numbers = 1'000'000;

/// One number stands for every entry of a list.
void read_values(const io::TomlFile& file, Declarations& declarations, const Variable& variable,
                 const toml::node& node, std::vector<double>& x) {
  const toml::array* list = variable.size > 0 ? node.as_array() : nullptr;
  if (list != nullptr && std::cmp_not_equal(list->size(), variable.size)) {
    file.fail(node.source(), fmt::format("{} needs a list of {}", variable.name, variable.size));
  }
  for (int k = 0; k < variable.count(); ++k) {
    const toml::node& entry = list != nullptr ? (*list)[k] : node;
    if (variable.labels.empty()) {
      x.push_back(k > 0 && list == nullptr ? x.back() : declarations.numbers(entry, {}).front());
    } else {
      const std::string_view word = file.string(entry, "one of the choices, in quotes");
      x.push_back(file.at(entry, [&] { return variable.value_of(word); }));
    }
  }
}

Start read_start(const io::TomlFile& file, Declarations& declarations, const Problem& problem,
                 const toml::node& node) {
  const toml::table& point = file.table(node, "a value for each variable, as in { x = 1, y = 2 }");
  Start start;
  for (const auto& [key, value] : point) {
    file.at(value, [&, name = key.str()] { require_variable(problem, name); });
  }
  for (const Variable& variable : problem.variables()) {
    if (!point.contains(variable.name)) {
      file.fail(node.source(),
                fmt::format("the starting point has no value for {}", variable.name));
    }
    read_values(file, declarations, variable, *point.get(variable.name), start.x);
  }
  file.at(node, [&] { check_start(problem, start, "the starting point"); });
  return start;
}

}  // namespace

std::vector<Variable> read_variables(const io::TomlFile& file, Declarations& declarations,
                                     formula::Graph& graph) {
  constexpr std::string_view wanted = "a table headed [variables], with lines such as x = [0, 10]";
  const toml::node* node = file.root().get("variables");
  if (node == nullptr || file.table(*node, wanted).empty()) {
    file.fail(node == nullptr ? toml::source_region{} : node->source(),
              fmt::format("the problem has no variables; add {}", wanted));
  }
  declarations.expect_variables(*node->as_table());
  std::vector<Variable> variables;
  const auto entries = io::TomlFile::entries(*node->as_table());
  int size = 0;
  for (const auto [key, value] : entries) {
    Variable& variable = variables.emplace_back(
        formula::read_variable(file, declarations, key->str(), *value, {}, max_numbers).variable);
    if (size += variable.count(); size > max_numbers) {
      file.fail(key->source(), fmt::format("this passes the limit of {} variables", max_numbers));
    }
  }
  for (int offset = 0, v = 0; const Variable& variable : variables) {
    declarations.declare(
        variable.name, entries[v++].key->source(),
        formula::place_variable(graph, offset, variable.size, formula::facts_of(variable)));
    offset += variable.count();
  }
  return variables;
}

std::vector<Start> read_starts(const io::TomlFile& file, Declarations& declarations,
                               const Problem& problem) {
  std::vector<Start> starts;
  for (const toml::node* point : io::TomlFile::one_or_many(file.root().get("start"))) {
    starts.push_back(read_start(file, declarations, problem, *point));
  }
  return starts;
}

}  // namespace skerry::detail
