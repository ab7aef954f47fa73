// A dump is one list of a gigabyte or so, and parsing it whole would take as much memory again. So
// brackets are matched to find its items, and those are parsed one at a time.
#include "kubernetes/documents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "io/files.hpp"
#include "kubernetes/yaml.hpp"
#include "skerry/error.hpp"

namespace skerry::kubernetes {
namespace {

constexpr auto npos = std::string_view::npos;

std::size_t skip_space(std::string_view text, std::size_t at) {
  return std::min(text.size(), text.find_first_not_of(" \t\r\n", at));
}

/// Just past the text, list or mapping that starts at `at`, or `npos` if it does not end.
std::size_t end_of(std::string_view text, std::size_t at) {
  constexpr std::string_view indent = "        ";
  for (int depth = 0; at < text.size();) {
    const char c = text[at++];
    if (c == '"') {
      while (at < text.size() && text[at] != '"') {
        at += text[at] == '\\' ? 2 : 1;
      }
      if (at++ >= text.size()) {
        break;
      }
    } else if (c == '{' || c == '[') {
      ++depth;
    } else if (c == '}' || c == ']') {
      --depth;
    } else {
      while (c == '\n' && text.substr(at).starts_with(indent)) {
        at += indent.size();
      }
    }
    if (depth == 0) {
      return at;
    }
  }
  return npos;
}

/// YAML may start with a bracket too, but then seldom with a quoted key.
bool starts_json(std::string_view text) {
  const std::size_t first = text.find_first_not_of("[{ \t\r\n");
  return (text.starts_with('{') || text.starts_with('[')) && first != npos && text[first] == '"';
}

class Splitter {
 public:
  Splitter(const placement::Manifest& manifest, const TakeObject& take)
      : manifest_(manifest), take_(take) {}

  void run() {
    std::string_view rest = manifest_.text;
    rest.remove_prefix(rest.starts_with("\ufeff") ? 3 : 0);
    while (starts_json(rest.substr(skip_space(rest, 0)))) {
      rest.remove_prefix(skip_space(rest, 0));
      rest.remove_prefix(document(rest));
    }
    if (skip_space(rest, 0) < rest.size()) {
      converted_ = true;
      each_yaml_document(manifest_.name, rest, line_of(rest), document_ + 1,
                         [&](std::string_view json) { document(json); });
    }
    if (document_ == 0) {
      throw Error(manifest_.name + " has no Kubernetes objects in it");
    }
  }

 private:
  [[nodiscard]] int line_of(std::string_view part) const {
    const std::string_view all = manifest_.text;
    return 1 + static_cast<int>(std::count(all.begin(), part.begin(), '\n'));
  }

  [[nodiscard]] std::string where(std::string_view part, std::size_t item) const {
    return fmt::format("{}{}: document {}{}", manifest_.name,
                       converted_ ? "" : fmt::format(":{}", line_of(part)), document_,
                       item == npos ? "" : fmt::format(", items[{}]", item));
  }

  [[noreturn]] void fail_cut(std::string_view part, std::size_t item) const {
    throw Error(where(part, item) +
                ": this is not JSON: a bracket or quote is never closed; is the file cut short?");
  }

  /// Returns the end of the list that starts at `at`.
  std::size_t split(std::string_view text, std::size_t at, std::vector<std::string_view>& items) {
    for (at = skip_space(text, at + 1); !text.substr(at).starts_with(']');) {
      if (at < text.size() && !items.empty() && text[at] == ',') {
        at = skip_space(text, at + 1);
      } else if (at < text.size() && !items.empty()) {
        throw Error(where(text.substr(at), items.size()) +
                    ": this is not JSON: a comma is missing");
      }
      const std::size_t end = end_of(text, at);
      if (end == npos) {
        fail_cut(text.substr(at), items.size());
      }
      if (text[at] != '{') {
        throw Error(where(text.substr(at), items.size()) + ": this is not a Kubernetes object");
      }
      items.push_back(text.substr(at, end - at));
      at = skip_space(text, end);
    }
    return at + 1;
  }

  /// Returns its length.
  std::size_t document(std::string_view text) {
    ++document_;
    std::vector<std::string_view> items;
    if (text.starts_with('[')) {
      const std::size_t end = split(text, 0, items);
      take_items(items, "");
      return end;
    }
    if (!text.starts_with('{')) {
      throw Error(where(text, npos) + ": this is not a Kubernetes object, which has a kind");
    }
    std::string shell;  // All but the items.
    std::size_t copied = 0;
    std::size_t at = 0;
    for (std::string_view last;
         (at = text.find_first_of("\"[{}", std::max<std::size_t>(at, 1))) != npos &&
         text[at] != '}';) {
      const bool listed = text[at] == '[' && last == R"("items")" && copied == 0;
      const std::size_t end = listed ? split(text, at, items) : end_of(text, at);
      if (listed) {
        shell = std::string(text.substr(0, at)) + "[]";
        copied = end;
      }
      last = text.substr(at, end - at);
      at = end;
    }
    if (at++ == npos) {
      fail_cut(text, npos);
    }
    shell += text.substr(copied, at - copied);
    take_object(parser_.parse(shell, [&] { return where(text, npos); }), "", items);
    return at;
  }

  void take_object(Field object, const std::string& listed_kind,
                   const std::vector<std::string_view>& items) {
    const std::string kind =
        listed_kind.empty() ? object["kind"].required_text() : object["kind"].text(listed_kind);
    if (!kind.ends_with("List")) {
      take_(kind, object);
      return;
    }
    const std::string inner = kind.substr(0, kind.size() - 4);
    for (const Field item : object["items"].items()) {
      take_object(item, inner, {});
    }
    take_items(items, inner);
  }

  void take_items(const std::vector<std::string_view>& items, const std::string& kind) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      take_object(parser_.parse(items[i], [&] { return where(items[i], i); }), kind, {});
    }
  }

  const placement::Manifest& manifest_;
  const TakeObject& take_;
  Parser parser_;
  int document_ = 0;
  bool converted_ = false;  ///< From YAML, so that places in the JSON mean nothing.
};

}  // namespace

void each_object(const placement::Manifest& manifest, const TakeObject& take) {
  Splitter(manifest, take).run();
}

}  // namespace skerry::kubernetes

namespace skerry::placement {

Manifest Manifest::read(const std::filesystem::path& path) {
  constexpr std::size_t max_bytes = std::size_t{8} << 30;
  return {path.string(), io::read_file(path, max_bytes)};
}

}  // namespace skerry::placement
