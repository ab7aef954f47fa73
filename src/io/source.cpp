#include "io/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace skerry::io {
namespace {

bool continues(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

/// The byte that is `count` characters into `text`.
std::size_t skip_characters(std::string_view text, std::size_t count) {
  std::size_t at = 0;
  for (; count > 0 && at < text.size(); --count) {
    for (++at; at < text.size() && continues(text[at]);) {
      ++at;
    }
  }
  return at;
}

}  // namespace

std::size_t count_characters(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continues);
}

std::string printable(std::string_view text) {
  std::string out;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= 0x80 && byte < 0xa0 && out.ends_with('\xc2')) {
      out.back() = ' ';  // U+0080 to U+009F are controls too.
    } else {
      out += byte < 0x20 || byte == 0x7f ? ' ' : c;
    }
  }
  return out;
}

Source::Source(std::string name, std::string text)
    : name_(std::move(name)), text_(std::move(text)) {
  if (constexpr std::string_view mark = "\ufeff"; text_.starts_with(mark)) {
    text_.erase(0, mark.size());  // Editors give it no column.
  }
}

std::size_t Source::offset_of(std::size_t line, std::size_t column) const {
  std::size_t start = 0;
  for (; line > 1 && start < text_.size(); --line) {
    start = std::min(text_.find('\n', start), text_.size() - 1) + 1;
  }
  return start + skip_characters(text().substr(start), std::max<std::size_t>(column, 1) - 1);
}

void Source::fail(std::size_t begin, std::size_t end, std::string_view message) const {
  constexpr std::size_t shown = 50;  // Characters on each side of the fault.
  constexpr std::size_t max_message = 400;
  const std::string_view earlier = text().substr(0, begin);
  const auto line = std::ranges::count(earlier, '\n') + 1;
  std::string_view before = earlier.substr(earlier.rfind('\n') + 1);
  std::string_view after = text().substr(earlier.size());
  after = after.substr(0, after.find_first_of("\r\n"));
  const std::size_t column = count_characters(before) + 1;

  const std::string_view left = column > shown + 1 ? "..." : "";
  const std::string_view right = count_characters(after) > shown ? "..." : "";
  before.remove_prefix(skip_characters(before, column - std::min(column, shown + 1)));
  after = after.substr(0, skip_characters(after, shown));
  const std::size_t marked = count_characters(after.substr(0, std::max(begin, end) - begin));
  throw LocatedError(
      fmt::format("{}:{}:{}: {}\n  {}{}{}{}\n  {:{}}{:~<{}}", printable(name_), line, column,
                  printable(message.substr(0, skip_characters(message, max_message))), left,
                  printable(before), printable(after), right, "",
                  left.size() + count_characters(before), '^', std::max<std::size_t>(marked, 1)));
}

}  // namespace skerry::io
