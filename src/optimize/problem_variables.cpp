#include "optimize/problem_variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "formula/facts.hpp"
#include "optimize/checks.hpp"
#include "optimize/points.hpp"

namespace skerry::detail {
namespace {

using formula::Declarations;

constexpr int max_numbers = 1'000'000;

Variable read_choice(const io::TomlFile& file, Declarations& declarations, const toml::node& node) {
  const toml::array* list = node.as_array();
  if (list == nullptr || list->empty()) {
    file.fail(node.source(), R"(expected a list, such as [0.8, 1.25] or ["steel", "oak"])");
  }
  Variable variable = Variable::choice({});
  const bool words = list->front().is_string();
  for (const toml::node& choice : *list) {
    if (choice.is_string() != words) {
      file.fail(choice.source(), "choices are all numbers, or all words in quotes");
    }
    variable.choices.push_back(words ? static_cast<double>(variable.choices.size() + 1)
                                     : declarations.numbers(choice, {}).front());
    if (words) {
      const std::string word = choice.as_string()->get();
      if (word.empty() || std::ranges::count(variable.labels, word) > 0) {
        file.fail(choice.source(), "each choice needs a word of its own");
      }
      variable.labels.push_back(word);
    }
  }
  return variable;
}

Variable read_variable(const io::TomlFile& file, Declarations& declarations,
                       const toml::node& node) {
  const toml::table* details = node.as_table();
  if (details == nullptr) {
    return {.bounds = declarations.read_bounds(node, {}).front()};
  }
  file.allow_keys(*details, {"bounds", "integer", "choice", "permutation", "size", "log"});
  const auto given = [&](std::string_view key) { return details->contains(key); };
  if (std::ranges::count_if(std::array{"bounds", "integer", "choice", "permutation"}, given) != 1) {
    file.fail(node.source(),
              "give just one of bounds = [0, 2.5], integer = [1, 8], choice = [1, 2, 5] and "
              "permutation = 10");
  }
  const bool logarithmic = given("log") && file.flag(*details->get("log"));
  if (logarithmic && !given("bounds")) {
    file.refuse_keys(*details, {"log"}, "only a real variable has a logarithmic scale");
  }
  if (const toml::node* length = details->get("permutation")) {
    file.refuse_keys(*details, {"size"}, "a permutation's number is its size");
    return Variable::permutation(declarations.count(*length, "permutation", max_numbers));
  }
  Variable variable;
  if (const toml::node* choices = details->get("choice")) {
    variable = read_choice(file, declarations, *choices);
  } else if (const toml::node* range = details->get("integer")) {
    variable = {VariableKind::integer, declarations.read_bounds(*range, {}).front()};
  } else {
    variable = {logarithmic ? VariableKind::logarithmic : VariableKind::real,
                declarations.read_bounds(*details->get("bounds"), {}).front()};
  }
  if (const toml::node* size = details->get("size")) {
    variable.size = declarations.count(*size, "size", max_numbers);
  }
  return variable;
}

formula::Facts facts_of(const Variable& variable) {
  switch (variable.kind) {
    case VariableKind::integer:
      return formula::facts_of(std::array{variable.bounds.lower, variable.bounds.upper});
    case VariableKind::choice:
      return formula::facts_of(variable.choices);
    case VariableKind::permutation:
      return {1, static_cast<double>(variable.size), true};
    default:
      return {};
  }
}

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
      x.push_back(file.at(entry, [&] { return value_of_label(variable, word); }));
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

formula::Variable place_variable(formula::Graph& graph, int offset, int size,
                                 formula::Facts facts) {
  const int width = std::max(1, size);
  const int array = graph.add_array({formula::Space::own, offset, width, true, facts});
  return {.size = size, .width = width, .profile_array = array, .own_array = array};
}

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
    Variable& variable = variables.emplace_back(read_variable(file, declarations, *value));
    variable.name = key->str();
    file.at(*value, [&] { static_cast<void>(Problem({variable})); });
    if (size += variable.count(); size > max_numbers) {
      file.fail(key->source(), fmt::format("this passes the limit of {} variables", max_numbers));
    }
  }
  for (int offset = 0, v = 0; const Variable& variable : variables) {
    declarations.declare(variable.name, entries[v++].key->source(),
                         place_variable(graph, offset, variable.size, facts_of(variable)));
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
