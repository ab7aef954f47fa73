#include "kubernetes/selector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace skerry::kubernetes {
namespace {

using Test = Requirement::Test;

std::optional<std::int64_t> whole_number(std::string_view text) {
  text.remove_prefix(text.starts_with('+') ? 1 : 0);
  std::int64_t number = 0;
  const auto [stop, fault] = std::from_chars(text.begin(), text.end(), number);
  return stop == text.end() && fault == std::errc() ? std::optional(number) : std::nullopt;
}

Selector expressions_of(Field list) {
  static const std::map<std::string, Test> tests{
      {"In", Test::in},    {"NotIn", Test::not_in}, {"Exists", Test::exists},
      {"Gt", Test::above}, {"Lt", Test::below},     {"DoesNotExist", Test::absent}};
  Selector selector;
  for (const Field item : list.items()) {
    const Field word = item["operator"];
    static_cast<void>(word.required_text());
    const Test test = tests.at(word.one_of({"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"}));
    std::vector<std::string> values = item["values"].texts();
    if (test >= Test::above && (values.size() != 1 || !whole_number(values[0]))) {
      item["values"].fail("Gt and Lt need one whole number");
    }
    if (test <= Test::not_in && values.empty()) {
      item["values"].fail("In and NotIn need at least one value");
    }
    selector.push_back({item["key"].required_text(), test, std::move(values)});
  }
  return selector;
}

}  // namespace

Labels labels_of(Field mapping) {
  Labels labels;
  for (const Field label : mapping.members()) {
    labels[std::string(label.key())] = label.text();
  }
  return labels;
}

bool Requirement::admits(const std::string* value) const {
  if (value == nullptr) {
    return test == Test::not_in || test == Test::absent;
  }
  if (test <= Test::not_in) {
    return (std::ranges::find(values, *value) != values.end()) == (test == Test::in);
  }
  if (test <= Test::absent) {
    return test == Test::exists;
  }
  const auto number = whole_number(*value);
  const auto bound = whole_number(values[0]);
  return number && (test == Test::above ? number > bound : number < bound);
}

Selector selector_of(const Labels& labels) {
  Selector selector;
  for (const auto& [key, value] : labels) {
    selector.push_back({key, Test::in, {value}});
  }
  return selector;
}

std::optional<Selector> selector_of(Field field) {
  if (!field) {
    return std::nullopt;
  }
  // A slip here would choose every pod.
  for (const Field member : field.members()) {
    if (member.key() != "matchLabels" && member.key() != "matchExpressions") {
      member.fail("a selector has only matchLabels and matchExpressions");
    }
  }
  Selector selector = selector_of(labels_of(field["matchLabels"]));
  std::ranges::move(expressions_of(field["matchExpressions"]), std::back_inserter(selector));
  return selector;
}

bool matches(const Selector& selector, const Labels& labels) {
  return std::ranges::all_of(selector, [&](const Requirement& each) {
    const auto found = labels.find(each.key);
    return each.admits(found == labels.end() ? nullptr : &found->second);
  });
}

std::string text_of(const Selector& selector) {
  std::vector<std::string> parts;
  for (const auto& [key, test, values] : selector) {
    if (test == Test::exists || test == Test::absent) {
      parts.push_back((test == Test::absent ? "!" : "") + key);
    } else if (test >= Test::above) {
      parts.push_back(key + (test == Test::above ? ">" : "<") + values[0]);
    } else if (values.size() == 1) {
      parts.push_back(key + (test == Test::in ? "=" : "!=") + values[0]);
    } else {
      parts.push_back(fmt::format("{} {} ({})", key, test == Test::in ? "in" : "notin",
                                  fmt::join(values, ",")));
    }
  }
  return fmt::format("{}", fmt::join(parts, ","));
}

NodeSelector node_selector_of(Field field) {
  NodeSelector selector;
  for (const Field term : field["nodeSelectorTerms"].items()) {
    for (const Field item : term["matchFields"].items()) {
      static_cast<void>(item["key"].one_of({"metadata.name"}));
    }
    selector.push_back(
        {expressions_of(term["matchExpressions"]), expressions_of(term["matchFields"])});
  }
  if (field && selector.empty()) {
    field["nodeSelectorTerms"].fail("this needs at least one term");
  }
  return selector;
}

bool matches(const NodeSelector& selector, const std::string& name, const Labels& labels) {
  return std::ranges::any_of(selector, [&](const NodeTerm& term) {
    return !(term.labels.empty() && term.name.empty()) && matches(term.labels, labels) &&
           std::ranges::all_of(term.name, [&](const auto& each) { return each.admits(&name); });
  });
}

}  // namespace skerry::kubernetes
