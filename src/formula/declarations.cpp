#include "formula/declarations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "formula/counters.hpp"
#include "formula/data.hpp"
#include "formula/lexer.hpp"
#include "formula/parser.hpp"
#include "io/suggest.hpp"

namespace skerry::formula {
namespace {

constexpr double max_bound = 1e300;

constexpr std::string_view a_formula = R"(a formula in quotes, such as "10*x - x^2")";

std::vector<io::TomlFile::Entry> section(const io::TomlFile& file, std::string_view name) {
  const toml::node* node = file.root().get(name);
  if (node == nullptr) {
    return {};
  }
  return io::TomlFile::entries(file.table(*node, fmt::format("a table, headed [{}]", name)));
}

}  // namespace

Declarations::Declarations(const io::TomlFile& file, const std::filesystem::path& folder,
                           Graph& graph, Variation* variation)
    : file_(file), graph_(graph), variation_(variation) {
  for (const auto [name, node] : section(file, "data")) {
    declare(name->str(), name->source(), read_data(*node, folder));
  }
  for (const auto [name, node] : section(file, "define")) {
    declare(name->str(), name->source(), Definition{file.string(*node, a_formula)});
    definitions_.push_back(node);
  }
  for (const auto [name, node] : section(file, "parameters")) {
    names_.try_emplace(std::string(name->str()),
                       Pending{"is not known yet; move it above the parameter that uses it"});
  }
  if (variation != nullptr) {
    check_settings();
    variation->entries.resize(is_open() ? variation->settings.size() : 0);
  }
  for (const auto [name, node] : section(file, "parameters")) {
    Values values;
    read_parameter(*node, 0, values);
    if (variation != nullptr) {
      apply_settings(name->str(), values);
    }
    declare(name->str(), name->source(), Parameter{values.shape, add_array(values)});
  }
}

void Declarations::check_settings() const {
  std::vector<std::string_view> known;
  for (const auto [name, node] : section(file_, "parameters")) {
    known.push_back(name->str());
  }
  for (const auto& [name, value] : variation_->settings) {
    if (const std::string_view stem = stem_of(name); std::ranges::count(known, stem) == 0) {
      throw Error(fmt::format("cannot sweep '{}', which is not under [parameters]; {}",
                              io::printable(stem),
                              known.empty() ? "add it there with any value, and use it in a formula"
                                            : io::printable(io::suggest(stem, known))));
    }
  }
}

void Declarations::apply_settings(std::string_view name, Values& values) {
  std::vector<std::size_t> taken;
  for (int i = 0; i < std::ssize(variation_->settings); ++i) {
    const Variation::Setting& setting = variation_->settings[i];
    if (stem_of(setting.name) != name) {
      continue;
    }
    const std::size_t place = place_of(setting.name, values.shape);
    if (std::ranges::count(taken, place) > 0) {
      throw Error(fmt::format("{} is swept twice; name two different parameters", setting.name));
    }
    taken.push_back(place);
    values.numbers[place] = setting.value;
    if (const auto first = variation_->first_entry) {
      values.open[place] =
          graph_.load(graph_.add_array({Space::profile, *first + i, 1, true}), graph_.constant(0));
    }
  }
}

int Declarations::add_array(const Values& values) {
  if (variation_ == nullptr || values.open.empty()) {
    return graph_.add_constants(values.numbers);
  }
  const int first =
      variation_->first_entry.value_or(0) + static_cast<int>(variation_->entries.size());
  for (std::size_t place = 0; place < values.numbers.size(); ++place) {
    const auto open = values.open.find(place);
    variation_->add(
        {open != values.open.end() ? open->second : graph_.constant(values.numbers[place])});
  }
  return graph_.add_array({Space::profile, first, static_cast<int>(values.numbers.size()), true});
}

std::shared_ptr<Sheet> Declarations::read_data(const toml::node& node,
                                               const std::filesystem::path& folder) {
  const toml::node* name = &node;
  io::TableOptions options;
  if (const toml::table* details = node.as_table()) {
    file_.allow_keys(*details, {"file", "decimal", "header"});
    name = details->contains("file") ? details->get("file") : name;
    if (const toml::node* decimal = details->get("decimal")) {
      const std::string_view mark = decimal->value_or(std::string_view());
      if (mark != "." && mark != ",") {
        file_.fail(decimal->source(), R"(expected "." or ",")");
      }
      options.decimal = mark.front();
    }
    if (const toml::node* header = details->get("header")) {
      options.header = file_.flag(*header);
    }
  }
  const std::filesystem::path path =
      folder / file_.string(*name, R"(a file's name in quotes, such as "heights.csv")");
  auto sheet =
      std::make_shared<Sheet>(file_.at(*name, [&] { return io::Table::read(path, options); }));
  if (sheet->rows() == 0) {
    file_.fail(name->source(), "this table has no rows under its names");
  }
  files_.push_back(path);
  return sheet;
}

void Declarations::declare(std::string_view name, const toml::source_region& where,
                           const Symbol& symbol) {
  if (!is_name(name)) {
    file_.fail(where,
               fmt::format("'{}' cannot be a name: use letters, digits and _, start with a letter, "
                           "and avoid me, in, and, or and not",
                           name));
  }
  const auto [known, fresh] = names_.emplace(name, symbol);
  if (std::holds_alternative<Pending>(known->second)) {
    known->second = symbol;
  } else if (!fresh) {
    constexpr std::array kinds{"a parameter", "a definition", "a variable", "a table"};
    file_.fail(where, fmt::format("'{}' is already {}; give each its own name", name,
                                  kinds.at(known->second.index())));
  }
}

void Declarations::expect_words(const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    if (word != "pi" && word != "π") {
      names_.try_emplace(word,
                         Pending{"is a word of a choice; write its place in the list, from 1"});
    }
  }
}

void Declarations::expect_variables(const toml::table& table) {
  for (const auto& [name, node] : table) {
    names_.try_emplace(std::string(name.str()),
                       Pending{"is a variable, and bounds and sizes may use only parameters"});
  }
}

void Declarations::read_parameter(const toml::node& node, std::size_t depth, Values& values) {
  std::vector<int>& shape = values.shape;
  const toml::array* list = node.as_array();
  if (list != nullptr && values.numbers.empty()) {
    shape.push_back(static_cast<int>(list->size()));
  }
  if (list != nullptr && list->empty()) {
    file_.fail(node.source(), "a list needs at least one number");
  }
  const int wanted = depth < shape.size() ? shape[depth] : 0;
  if (wanted != (list == nullptr ? 0 : static_cast<int>(list->size()))) {
    file_.fail(node.source(),
               wanted == 0 ? "expected a number, like the first in this list"
                           : fmt::format("expected a list of {}, like the first row", wanted));
  }
  if (list == nullptr) {
    const bool open = is_open() && graph_[formula(node, {})].variable;
    if (open) {
      values.open[values.numbers.size()] = formula(node, {});
    }
    values.numbers.push_back(open ? 0 : numbers(node, {}).front());
    return;
  }
  for (const toml::node& element : *list) {
    read_parameter(element, depth + 1, values);
  }
}

Id Declarations::formula(const toml::node& node, Viewpoint viewpoint) {
  if (const auto* whole = node.as_integer()) {
    return graph_.constant(static_cast<double>(whole->get()));
  }
  if (const auto* real = node.as_floating_point()) {
    return graph_.constant(real->get());
  }
  const std::string_view text = file_.string(node, fmt::format("a number, or {}", a_formula));
  return file_.at(node, [&] {
    try {
      return parse(graph_, names_, viewpoint, text);
    } catch (const FormulaError& error) {
      file_.fail_within(error.where, error.what());
    }
  });
}

std::vector<double> Declarations::numbers(const toml::node& node, Viewpoint viewpoint) {
  std::vector<double> values{node.value_exact<double>().value_or(0)};
  if (!node.is_floating_point() || viewpoint.members > 1) {
    const Id id = formula(node, viewpoint);
    if (graph_[id].variable) {
      file_.fail(node.source(), "this cannot depend on a variable; use numbers and parameters");
    }
    const auto axes = viewpoint.members > 1 ? std::vector<Loop>{{member_level, viewpoint.members}}
                                            : std::vector<Loop>{};
    values = file_.at(node, [&] { return tabulate(graph_, {id, {}}, axes); });
  }
  for (const double value : values) {
    if (!(std::abs(value) <= max_bound)) {
      file_.fail(node.source(), fmt::format("this is {}, but it must be a finite number up to {}",
                                            value, max_bound));
    }
  }
  return values;
}

int Declarations::count(const toml::node& node, std::string_view what, int limit) {
  const double value = numbers(node, {}).front();
  if (value < 1 || value > limit || value != std::floor(value)) {
    file_.fail(node.source(), fmt::format("{} is {}, but it must be a whole number from 1 to {}",
                                          what, value, limit));
  }
  return static_cast<int>(value);
}

std::vector<Bounds> Declarations::read_bounds(const toml::node& node, Viewpoint owner) {
  const toml::array* pair = node.as_array();
  if (pair == nullptr || pair->size() != 2) {
    file_.fail(node.source(), "expected a lower and an upper bound, such as [0, 2.5]");
  }
  if (is_open()) {
    const std::array ends{formula((*pair)[0], owner), formula((*pair)[1], owner)};
    if (graph_[ends[0]].variable || graph_[ends[1]].variable) {
      open_bounds_ = ends;
      return std::vector(std::max(1, owner.members), Bounds{0, 1});
    }
  }
  const std::vector<double> lowers = numbers((*pair)[0], owner);
  const std::vector<double> uppers = numbers((*pair)[1], owner);
  std::vector<Bounds> bounds(lowers.size());
  for (std::size_t member = 0; member < bounds.size(); ++member) {
    bounds[member] = {lowers[member], uppers[member]};
    if (lowers[member] > uppers[member]) {
      file_.fail(node.source(),
                 fmt::format("the lower bound, {}, is above the upper, {}; write the "
                             "lower one first",
                             lowers[member], uppers[member]));
    }
  }
  return bounds;
}

std::optional<std::array<Id, 2>> Declarations::take_open_bounds() {
  return std::exchange(open_bounds_, std::nullopt);
}

void Declarations::check_definitions(bool discrete) {
  for (const toml::node* definition : definitions_) {
    formula(*definition, {.members = 1, .unused = true, .discrete = discrete});
  }
}

void refuse_strays(const io::TomlFile& file, std::initializer_list<const char*> keys) {
  for (const char* name : {"variables", "parameters", "define", "data", "command"}) {
    const toml::table* table = file.root()[name].as_table();
    for (const char* key : keys) {
      if (table != nullptr && table->contains(key)) {
        file.fail(
            table->find(key)->first.source(),
            fmt::format("here {} is part of [{}]; move it above the first heading", key, name));
      }
    }
  }
}

}  // namespace skerry::formula
