#include "kubernetes/field.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <optional>

#include "io/source.hpp"
#include "io/suggest.hpp"

namespace skerry::kubernetes {

namespace dom = simdjson::dom;

struct Tree {
  struct Part {
    std::optional<dom::element> value;
    int parent = -1;
    std::string_view key{};
    int place = -1;  ///< In a list.
  };

  Field add(Part part) {
    if (part.value && part.value->is_null()) {
      part.value.reset();
    }
    parts.push_back(part);
    return {*this, static_cast<int>(parts.size()) - 1};
  }

  [[nodiscard]] std::string path(int index) const {
    const Part& part = parts[index];
    if (part.parent < 0) {
      return "";
    }
    const std::string above = path(part.parent);
    return part.place >= 0 ? fmt::format("{}[{}]", above, part.place)
                           : fmt::format("{}{}{}", above, above.empty() ? "" : ".", part.key);
  }

  /// Nothing if the field is missing.
  template <class T>
  std::optional<T> get(int index, std::string_view wanted) {
    const std::optional<dom::element>& value = parts[index].value;
    T result{};
    if (value && value->get(result) != simdjson::SUCCESS) {
      const std::string found = simdjson::minify(*value);
      const std::string_view container = value->is_array() ? "a list" : "a mapping";
      const bool scalar = !value->is_array() && !value->is_object();
      Field(*this, index)
          .fail(fmt::format("this must be {}, but is {:.60}{}", wanted, scalar ? found : container,
                            scalar && wanted == "text" ? "; put quotes round it" : ""));
    }
    return value ? std::optional(result) : std::nullopt;
  }

  dom::parser parser;
  std::vector<Part> parts;
  std::function<std::string()> where;
};

Parser::Parser() : tree_(std::make_unique<Tree>()) {}
Parser::~Parser() = default;

Field Parser::parse(std::string_view json, std::function<std::string()> where) {
  tree_->where = std::move(where);
  tree_->parts.clear();
  dom::element root;
  if (const auto fault = tree_->parser.parse(json.data(), json.size()).get(root)) {
    throw Error(
        fmt::format("{}: this is not JSON: {}", tree_->where(), simdjson::error_message(fault)));
  }
  return tree_->add({root});
}

Field::operator bool() const { return tree_->parts[index_].value.has_value(); }

bool Field::is_text() const {
  const auto& value = tree_->parts[index_].value;
  return value && value->is_string();
}

std::string_view Field::key() const { return tree_->parts[index_].key; }

Field Field::operator[](std::string_view key) const {
  const auto object = tree_->get<dom::object>(index_, "a mapping");
  dom::element value;
  const bool found = object && object->at_key(key).get(value) == simdjson::SUCCESS;
  return tree_->add({found ? std::optional(value) : std::nullopt, index_, key});
}

std::vector<Field> Field::items() const {
  std::vector<Field> items;
  if (const auto list = tree_->get<dom::array>(index_, "a list")) {
    for (const dom::element item : *list) {
      items.push_back(tree_->add({item, index_, {}, static_cast<int>(items.size())}));
    }
  }
  return items;
}

std::vector<Field> Field::members() const {
  std::vector<Field> members;
  if (const auto object = tree_->get<dom::object>(index_, "a mapping")) {
    for (const auto [key, value] : *object) {
      members.push_back(tree_->add({value, index_, key}));
    }
  }
  return members;
}

std::string Field::text(std::string_view otherwise) const {
  const auto text = tree_->get<std::string_view>(index_, "text").value_or("");
  return std::string(text.empty() ? otherwise : text);
}

std::string Field::required_text() const {
  std::string found = text();
  if (found.empty()) {
    fail("this is missing");
  }
  return found;
}

std::string Field::one_of(std::initializer_list<std::string_view> words) const {
  std::string word = text(*words.begin());
  if (std::ranges::find(words, word) == words.end()) {
    fail(fmt::format("'{}' is not known here; {}", word, io::suggest(word, words)));
  }
  return word;
}

std::vector<std::string> Field::texts() const {
  std::vector<std::string> texts;
  for (const Field item : items()) {
    texts.push_back(item.text());
  }
  return texts;
}

bool Field::flag() const { return tree_->get<bool>(index_, "true or false").value_or(false); }

int Field::count(int otherwise, int least, int most) const {
  const auto number = tree_->get<std::int64_t>(index_, "a whole number");
  if (number && (*number < least || *number > most)) {
    fail(fmt::format("this must be from {} to {}, but is {}", least, most, *number));
  }
  return static_cast<int>(number.value_or(otherwise));
}

std::string Field::json() const {
  const auto& value = tree_->parts[index_].value;
  return value ? simdjson::minify(*value) : "null";
}

void Field::fail(std::string_view message) const {
  std::string_view kind;
  std::string_view name;
  const dom::element root = tree_->parts.front().value.value_or(dom::element());
  const bool named = tree_->parts.front().value &&
                     root["metadata"]["name"].get(name) == simdjson::SUCCESS &&
                     root["kind"].get(kind) == simdjson::SUCCESS;
  const std::string path = tree_->path(index_);
  throw Error(io::printable(fmt::format("{}{}: {}{}{}", tree_->where(),
                                        named ? fmt::format(" ({} {})", kind, name) : "", path,
                                        path.empty() ? "" : ": ", message)));
}

}  // namespace skerry::kubernetes
