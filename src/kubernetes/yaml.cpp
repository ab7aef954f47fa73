#include "kubernetes/yaml.hpp"

#include <fmt/format.h>
#include <yaml.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <optional>
#include <vector>

#include "io/source.hpp"

namespace skerry::kubernetes {

std::string json_text(std::string_view text) {
  std::string json = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\') {
      json += fmt::format("\\u{:04x}", c);
    } else {
      json += c;
    }
  }
  return json += '"';
}

namespace {

constexpr int max_depth = 200;
constexpr std::size_t max_repeated_bytes = std::size_t{64} << 20;

std::string_view view(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

std::optional<std::string> json_number(std::string_view text) {
  const bool negative = text.starts_with('-');
  std::string digits(text.substr(negative || text.starts_with('+') ? 1 : 0));
  if (digits.empty() || std::string_view("0123456789.").find(digits[0]) == std::string::npos) {
    return std::nullopt;
  }
  std::erase(digits, '_');
  const char* end = digits.data() + digits.size();
  constexpr std::array<std::pair<std::string_view, int>, 5> bases{
      {{"0x", 16}, {"0o", 8}, {"0b", 2}, {"0", 8}, {"", 10}}};
  for (const auto& [prefix, base] : bases) {
    if (std::uint64_t whole = 0; digits.starts_with(prefix)) {
      const auto [stop, fault] = std::from_chars(digits.data() + prefix.size(), end, whole, base);
      if (stop == end && fault == std::errc() && whole >> 63 == 0) {
        return fmt::format("{}{}", negative ? "-" : "", whole);
      }
    }
  }
  double real = 0;
  const auto [stop, fault] = std::from_chars(digits.data(), end, real);
  if (stop != end || fault != std::errc()) {
    return std::nullopt;
  }
  return fmt::format("{}", negative ? -real : real);
}

std::string json_of_plain(std::string_view text) {
  static const std::map<std::string_view, std::string_view> words{
      {"", "null"},     {"~", "null"},      {"null", "null"},   {"Null", "null"},
      {"NULL", "null"}, {"y", "true"},      {"Y", "true"},      {"yes", "true"},
      {"Yes", "true"},  {"YES", "true"},    {"true", "true"},   {"True", "true"},
      {"TRUE", "true"}, {"on", "true"},     {"On", "true"},     {"ON", "true"},
      {"n", "false"},   {"N", "false"},     {"no", "false"},    {"No", "false"},
      {"NO", "false"},  {"false", "false"}, {"False", "false"}, {"FALSE", "false"},
      {"off", "false"}, {"Off", "false"},   {"OFF", "false"}};
  if (const auto word = text.size() > 5 ? words.end() : words.find(text); word != words.end()) {
    return std::string(word->second);
  }
  auto number = json_number(text);
  return number ? std::move(*number) : json_text(text);
}

using Members = std::map<std::string, std::string>;

struct Value {
  std::string json;
  /// What it gives to a merge key: itself if it is a mapping, or the mappings that it lists.
  std::optional<Members> members{};
};

class Converter {
 public:
  Converter(std::string_view name, std::string_view text, int first_line, int first_document)
      : name_(name), first_line_(first_line), document_(first_document) {
    yaml_parser_initialize(&parser_);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()),
                                 text.size());
  }
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  void run(const std::function<void(std::string_view)>& take) {
    while (next() != YAML_STREAM_END_EVENT) {
      if (event_.type == YAML_DOCUMENT_START_EVENT) {
        next();
        if (const std::string json = value(0, false).json; json != "null") {
          next();  // So that a fault later in the document is named first.
          take(json);
          ++document_;
        }
      }
    }
  }

 private:
  [[noreturn]] void fail(const yaml_mark_t& mark, std::string_view message) const {
    throw Error(
        io::printable(fmt::format("{}:{}:{}: document {}: {}", name_, mark.line + first_line_,
                                  mark.column + 1, document_, message)));
  }

  yaml_event_type_t next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) {
      const char* problem = parser_.problem == nullptr ? "out of memory" : parser_.problem;
      if (parser_.error == YAML_READER_ERROR) {
        throw Error(fmt::format("{}: this is not text in UTF-8: {} at byte {}", name_, problem,
                                parser_.problem_offset));
      }
      fail(parser_.problem_mark, fmt::format("this is not YAML: {} {}", problem,
                                             parser_.context == nullptr ? "" : parser_.context));
    }
    return event_.type;
  }

  Value value(int depth, bool merged) {
    if (depth > max_depth) {
      fail(event_.start_mark, fmt::format("this is nested more than {} deep", max_depth));
    }
    if (event_.type == YAML_ALIAS_EVENT) {
      return alias();
    }
    const bool is_scalar = event_.type == YAML_SCALAR_EVENT;
    const bool is_list = event_.type == YAML_SEQUENCE_START_EVENT;
    const auto& data = event_.data;
    const yaml_char_t* mark = is_list ? data.sequence_start.anchor : data.mapping_start.anchor;
    const std::string anchor(view(is_scalar ? data.scalar.anchor : mark));
    merged = merged || !anchor.empty();
    Value made;
    if (is_scalar) {
      const bool plain =
          data.scalar.style == YAML_PLAIN_SCALAR_STYLE && view(data.scalar.tag) != YAML_STR_TAG;
      made.json = plain ? json_of_plain(scalar()) : json_text(scalar());
    } else {
      made = is_list ? list(depth, merged) : mapping(depth, merged);
    }
    if (!anchor.empty()) {
      anchors_[anchor] = made;
    }
    return made;
  }

  [[nodiscard]] std::string_view scalar() const {
    return {reinterpret_cast<const char*>(event_.data.scalar.value), event_.data.scalar.length};
  }

  Value alias() {
    const std::string anchor(view(event_.data.alias.anchor));
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      fail(event_.start_mark, fmt::format("no anchor &{} ends before this alias", anchor));
    }
    repeated_ += found->second.json.size();
    if (repeated_ > max_repeated_bytes) {
      fail(event_.start_mark,
           fmt::format("aliases repeat more than the limit of {} MiB", max_repeated_bytes >> 20));
    }
    return found->second;
  }

  Value list(int depth, bool merged) {
    Value made{"[", Members()};
    while (next() != YAML_SEQUENCE_END_EVENT) {
      Value item = value(depth + 1, merged);
      made.json.append(made.json.size() > 1 ? "," : "").append(item.json);
      if (made.members && item.members) {
        made.members->merge(*item.members);
      } else {
        made.members.reset();
      }
    }
    made.json += ']';
    return made;
  }

  /// As with kubectl, the last of two equal keys holds, and any key holds against a merged one.
  Value mapping(int depth, bool merged) {
    Members members;
    while (next() != YAML_MAPPING_END_EVENT) {
      const yaml_mark_t mark = event_.start_mark;
      if (event_.type != YAML_SCALAR_EVENT) {
        fail(mark, "a key must be plain text; if this is a template, render it first");
      }
      const bool merges = scalar() == "<<" && event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
      std::string key = json_text(scalar());
      next();
      Value member = value(depth + 1, merges);
      if (!merges) {
        members[std::move(key)] = std::move(member.json);
      } else if (member.members) {
        members.merge(*member.members);
      } else {
        fail(mark, "<< needs a mapping, or a list of them");
      }
    }
    Value made{"{"};
    for (const auto& [key, json] : members) {
      made.json.append(made.json.size() > 1 ? "," : "").append(key).append(":").append(json);
    }
    made.json += '}';
    if (merged) {
      made.members = std::move(members);
    }
    return made;
  }

  std::string_view name_;
  int first_line_;
  int document_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::map<std::string, Value> anchors_;
  std::size_t repeated_ = 0;
};

}  // namespace

void each_yaml_document(std::string_view name, std::string_view text, int first_line,
                        int first_document,
                        const std::function<void(std::string_view json)>& take) {
  Converter(name, text, first_line, first_document).run(take);
}

}  // namespace skerry::kubernetes
