#include "io/records.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/numbers.hpp"
#include "io/source.hpp"

namespace skerry::io {

bool Records::ends_cell(std::size_t at) const {
  if (at == text_.size()) {
    return true;
  }
  const char c = text_[at];
  return c == separator_ || c == '\n' || c == '\r' || (separator_ == ' ' && c == '\t');
}

void Records::skip_spaces() {
  while (at_ < text_.size() && (text_[at_] == ' ' || (text_[at_] == '\t' && separator_ != '\t'))) {
    ++at_;
  }
}

bool Records::read_cell(Cell& cell) {
  skip_spaces();
  std::size_t begin = at_;
  std::size_t end = at_;
  if (text_.substr(at_).starts_with('"')) {
    end = text_.find('"', ++begin);
    while (end != std::string_view::npos && text_.substr(end).starts_with("\"\"")) {
      end = text_.find('"', end + 2);
    }
    if (end == std::string_view::npos) {
      return false;
    }
    at_ = end + 1;
    skip_spaces();
    if (separator_ != ' ' && !ends_cell(at_)) {
      at_ = begin - 1;
      return false;
    }
  } else {
    while (!ends_cell(end)) {
      ++end;
    }
    at_ = end;
    skip_spaces();
  }
  const std::string_view contents = trim(text_.substr(begin, end - begin));
  cell = {static_cast<std::uint32_t>(contents.data() - text_.data()),
          static_cast<std::uint32_t>(contents.size())};
  return true;
}

bool Records::next(Record& record) {
  for (bool filled = false; at_ < text_.size();) {
    record.clear();
    for (bool more = true; more;) {
      if (!read_cell(record.emplace_back())) {
        return false;
      }
      filled = filled || record.back().size > 0;
      more = at_ < text_.size() && text_[at_] != '\n' && text_[at_] != '\r';
      at_ += at_ < text_.size() && (!more || separator_ != ' ') ? 1 : 0;
    }
    if (filled) {
      return true;
    }
  }
  return false;
}

std::string text_cell(std::string_view text) {
  const std::string line = printable(text);
  std::string cell = trim(line).find_first_of("=+-@") == 0 ? "'" : "";
  for (const char c : line) {
    cell.append(c == '"' ? 2 : 1, c);
  }
  return cell.find_first_of("\",;|") == std::string::npos ? cell : '"' + cell + '"';
}

std::string number_cell(double value) { return std::isnan(value) ? "" : fmt::format("{}", value); }

std::string join_cells(const std::vector<std::string>& cells) {
  return fmt::format("{}\n", fmt::join(cells, ","));
}

}  // namespace skerry::io
