#define TOML_IMPLEMENTATION
#include "io/toml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "io/suggest.hpp"

namespace skerry::io {
namespace {

/// toml++ limits the nesting of values but not of dotted keys, which it frees by recursion.
void limit_dotted_keys(const Source& source) {
  constexpr int max_parts = 256;
  const std::string_view text = source.text();
  int parts = 0;
  char last = '.';
  bool gap = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"' || c == '\'') {
      at = std::min(text.find_first_of(std::string{c, '\n'}, at + 1), text.size());
    }
    if (c == ' ' || c == '\t') {
      gap = true;
      continue;
    }
    // Only a dot carries a key across a space, so a long formula never counts.
    const bool ends = std::string_view("\n=,+*/()[]").find(c) != std::string_view::npos;
    parts = ends || (gap && c != '.' && last != '.') ? 0 : parts + (c == '.' ? 1 : 0);
    if (parts == max_parts) {
      source.fail(at, at, fmt::format("a key is nested deeper than the limit of {}", max_parts));
    }
    last = c;
    gap = false;
  }
}

/// What people type that TOML does not take.
std::string_view advice_for(std::string_view description, std::string_view rest) {
  const auto says = [&](std::string_view words) {
    return description.find(words) != std::string_view::npos;
  };
  if (says("utf-8") || says("\\u0000")) {
    return "; save the file as UTF-8";
  }
  if (rest.starts_with("“") || rest.starts_with("”") || rest.starts_with("‘") ||
      rest.starts_with("„")) {
    return "; use straight quotes, as in \"x + y\"";
  }
  if (rest.starts_with("\u00a0")) {
    return "; this is a no-break space, so type a plain one in its place";
  }
  if (rest.starts_with('`')) {
    return "; take out the Markdown fences round the text";
  }
  if (says(R"(after '\r')")) {
    return "; save the file with Unix or Windows line ends";
  }
  if (rest.starts_with(',') || rest.starts_with('.')) {
    return "; write numbers as 0.5 and 1000.0, with digits on both sides of a point";
  }
  if (says("string") && says("control characters")) {
    return R"(; close the quotes, or use """ for several lines)";
  }
  if (says("value type") || says("boolean") || says("floating-point") ||
      says("expected a comment")) {
    return "; a formula or a parameter's name goes in quotes, as in \"2*n\"";
  }
  return "";
}

const toml::value<std::string>* string_holding(const toml::node& node, const char* character) {
  if (const auto* string = node.as_string()) {
    const std::less_equal<> at_most;
    const std::string& text = string->get();
    return at_most(text.data(), character) && at_most(character, text.data() + text.size())
               ? string
               : nullptr;
  }
  const toml::value<std::string>* found = nullptr;
  const auto search = [&](const toml::node& child) {
    found = found != nullptr ? found : string_holding(child, character);
  };
  if (const auto* table = node.as_table()) {
    for (const auto& [key, child] : *table) {
      search(child);
    }
  } else if (const auto* array = node.as_array()) {
    for (const toml::node& child : *array) {
      search(child);
    }
  }
  return found;
}

/// Where byte `wanted` of a string's `value` is in the `raw` text that starts at its opening quote.
std::size_t raw_offset(std::string_view raw, std::string_view value, std::size_t wanted) {
  const bool escapes = raw.starts_with('"');
  const bool long_form = raw.starts_with(R"(""")") || raw.starts_with("'''");
  std::size_t at = long_form ? 3 : 1;
  const auto next_is = [&](std::string_view text) {
    return raw.substr(std::min(at, raw.size())).starts_with(text);
  };
  if (long_form && (next_is("\n") || next_is("\r\n"))) {
    at = raw.find('\n') + 1;
  }
  for (std::size_t read = 0; at + 1 < raw.size();) {
    const bool escape = escapes && raw[at] == '\\';
    if (escape && std::string_view(" \t\r\n").find(raw[at + 1]) != std::string_view::npos) {
      at = raw.find_first_not_of(" \t\r\n", at + 1);
    } else if (read >= wanted) {
      break;
    } else if (escape) {
      const char kind = raw[at + 1];
      at += 2 + (kind == 'x' ? 2 : 0) + (kind == 'u' ? 4 : 0) + (kind == 'U' ? 8 : 0);
      do {
        ++read;
      } while (read < value.size() && count_characters(value.substr(read, 1)) == 0);
    } else {
      at += next_is("\r\n") ? 2 : 1;
      ++read;
    }
  }
  return std::min(at, raw.size());
}

}  // namespace

TomlFile::TomlFile(std::string name, std::string text) : source_(std::move(name), std::move(text)) {
  limit_dotted_keys(source_);
  try {
    root_ = toml::parse(source_.text());
  } catch (const toml::parse_error& error) {
    const std::size_t at =
        source_.offset_of(error.source().begin.line, error.source().begin.column);
    source_.fail(at, at,
                 fmt::format("{}{}", error.description(),
                             advice_for(error.description(), source_.text().substr(at))));
  }
}

std::vector<TomlFile::Entry> TomlFile::entries(const toml::table& table) {
  std::vector<Entry> all;
  for (const auto& [key, value] : table) {
    all.push_back({&key, &value});
  }
  std::ranges::sort(all, [](const Entry& a, const Entry& b) {
    return a.key->source().begin < b.key->source().begin;
  });
  return all;
}

std::vector<const toml::node*> TomlFile::one_or_many(const toml::node* node) {
  std::vector<const toml::node*> all;
  if (node != nullptr && node->is_array()) {
    for (const toml::node& entry : *node->as_array()) {
      all.push_back(&entry);
    }
  } else if (node != nullptr) {
    all.push_back(node);
  }
  return all;
}

void TomlFile::allow_keys(const toml::table& table,
                          std::initializer_list<std::string_view> keys) const {
  for (const auto [key, value] : entries(table)) {
    if (std::ranges::find(keys, key->str()) == keys.end()) {
      fail(key->source(),
           fmt::format("unknown key '{}'; {}", key->str(), suggest(key->str(), keys)));
    }
  }
}

void TomlFile::refuse_keys(const toml::table& table, std::initializer_list<std::string_view> keys,
                           std::string_view instead) const {
  for (const std::string_view key : keys) {
    if (const auto found = table.find(key); found != table.end()) {
      fail(found->first.source(), fmt::format("'{}' is not supported: {}", key, instead));
    }
  }
}

const toml::table& TomlFile::table(const toml::node& node, std::string_view wanted) const {
  if (!node.is_table()) {
    fail(node.source(), fmt::format("expected {}", wanted));
  }
  return *node.as_table();
}

std::string_view TomlFile::string(const toml::node& node, std::string_view wanted) const {
  if (!node.is_string()) {
    fail(node.source(), fmt::format("expected {}", wanted));
  }
  return node.as_string()->get();
}

bool TomlFile::flag(const toml::node& node) const {
  if (!node.is_boolean()) {
    fail(node.source(), "expected true or false");
  }
  return node.as_boolean()->get();
}

void TomlFile::fail(const toml::source_region& where, std::string_view message) const {
  source_.fail(source_.offset_of(where.begin.line, where.begin.column),
               source_.offset_of(where.end.line, where.end.column), message);
}

void TomlFile::fail_within(std::string_view part, std::string_view message) const {
  const auto* string = string_holding(root_, std::to_address(part.begin()));
  if (string == nullptr) {
    source_.fail(0, 0, message);
  }
  const std::string& value = string->get();
  const auto [line, column] = string->source().begin;
  const std::size_t quote = source_.offset_of(line, column);
  const std::string_view raw = source_.text().substr(quote);
  const auto first = static_cast<std::size_t>(part.data() - value.data());
  source_.fail(quote + raw_offset(raw, value, first),
               quote + raw_offset(raw, value, first + part.size()), message);
}

}  // namespace skerry::io
