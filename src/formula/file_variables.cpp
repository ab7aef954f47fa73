#include "formula/file_variables.hpp"

#include <algorithm>
#include <array>

#include "formula/facts.hpp"

namespace skerry::formula {
namespace {

skerry::Variable read_choice(const io::TomlFile& file, Declarations& declarations,
                             const toml::node& node) {
  const toml::array* list = node.as_array();
  if (list == nullptr || list->empty()) {
    file.fail(node.source(), R"(expected a list, such as [0.8, 1.25] or ["steel", "oak"])");
  }
  auto variable = skerry::Variable::choice({});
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

WrittenVariable read_details(const io::TomlFile& file, Declarations& declarations,
                             const toml::table& details, Viewpoint owner, int max_size) {
  file.allow_keys(details, {"bounds", "integer", "choice", "permutation", "size", "log"});
  const auto given = [&](std::string_view key) { return details.contains(key); };
  if (std::ranges::count_if(std::array{"bounds", "integer", "choice", "permutation"}, given) != 1) {
    file.fail(details.source(),
              std::string("give just one of bounds = [0, 2.5], integer = [1, 8]") +
                  (owner.group < 0 ? ", choice = [1, 2, 5] and permutation = 10"
                                   : " and choice = [1, 2, 5]"));
  }
  const bool logarithmic = given("log") && file.flag(*details.get("log"));
  if (logarithmic && !given("bounds")) {
    file.refuse_keys(details, {"log"}, "only a real variable has a logarithmic scale");
  }
  if (const toml::node* length = details.get("permutation")) {
    file.refuse_keys(details, {"size"}, "a permutation's number is its size");
    return {skerry::Variable::permutation(declarations.count(*length, "permutation", max_size)),
            {}};
  }
  WrittenVariable written;
  if (const toml::node* choices = details.get("choice")) {
    written.variable = read_choice(file, declarations, *choices);
  } else if (const toml::node* range = details.get("integer")) {
    written = {{VariableKind::integer}, declarations.read_bounds(*range, owner)};
  } else {
    written = {{logarithmic ? VariableKind::logarithmic : VariableKind::real},
               declarations.read_bounds(*details.get("bounds"), owner)};
  }
  if (const toml::node* size = details.get("size")) {
    written.variable.size = declarations.count(*size, "size", max_size);
  }
  return written;
}

}  // namespace

WrittenVariable read_variable(const io::TomlFile& file, Declarations& declarations,
                              std::string_view name, const toml::node& node, Viewpoint owner,
                              int max_size) {
  WrittenVariable written =
      node.is_table() ? read_details(file, declarations, *node.as_table(), owner, max_size)
                      : WrittenVariable{{}, declarations.read_bounds(node, owner)};
  skerry::Variable& variable = written.variable;
  variable.name = name;
  const auto check = [&] { file.at(node, [&] { variable.check(); }); };
  if (written.bounds.empty()) {
    check();
    return written;
  }
  Bounds all = written.bounds.front();
  for (const Bounds bounds : written.bounds) {
    variable.bounds = bounds;
    check();
    all = {std::min(all.lower, bounds.lower), std::max(all.upper, bounds.upper)};
  }
  variable.bounds = all;
  return written;
}

Facts facts_of(const skerry::Variable& variable) {
  switch (variable.kind) {
    case VariableKind::integer:
      return facts_of(std::array{variable.bounds.lower, variable.bounds.upper});
    case VariableKind::choice:
      return facts_of(variable.choices);
    case VariableKind::permutation:
      return {1, static_cast<double>(variable.size), true};
    default:
      return {};
  }
}

Variable place_variable(Graph& graph, int offset, int size, Facts facts) {
  const int width = std::max(1, size);
  const int array = graph.add_array({Space::own, offset, width, true, facts});
  return {.size = size, .width = width, .profile_array = array, .own_array = array};
}

}  // namespace skerry::formula
