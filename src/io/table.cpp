#include "io/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>

#include "io/files.hpp"
#include "io/layout.hpp"
#include "io/numbers.hpp"
#include "io/suggest.hpp"

namespace skerry::io {
namespace {

constexpr std::size_t max_cells = std::size_t{1} << 28;

std::string unquoted(std::string_view text, Cell cell) {
  std::string plain;
  const std::string_view raw = cell.in(text);
  for (std::size_t at = 0; at < raw.size(); at += raw.substr(at).starts_with("\"\"") ? 2 : 1) {
    plain += raw[at];
  }
  return plain;
}

}  // namespace

Table Table::read(const std::filesystem::path& path, TableOptions options) {
  return {path.string(), read_file(path, max_bytes), options};
}

Table::Table(std::string name, std::string text, TableOptions options)
    : source_(std::move(name), std::move(text)), decimal_(options.decimal) {
  const std::string_view all = source_.text();
  if (const std::size_t zero = all.find('\0'); zero != std::string_view::npos) {
    source_.fail(zero, zero, "this is not text in UTF-8; save the table as CSV UTF-8");
  }
  const Layout layout = find_layout(source_, options.header);
  separator_ = layout.separator;
  Records records(all, layout.start, separator_);
  if (layout.header) {
    records.next(header_);
  }
  header_.resize(layout.width);
  for (const Cell heading : header_) {
    names_.push_back(heading.size > 0 ? unquoted(all, heading)
                                      : fmt::format("column{}", names_.size() + 1));
  }
  for (Record record; records.next(record);) {
    while (record.size() > layout.width && record.back().size == 0) {
      record.pop_back();
    }
    const Cell last = record.back();
    if (record.size() > layout.width) {
      source_.fail(last.begin, last.begin + last.size,
                   fmt::format("this row has {} cells, but the table has {} columns; put quotes "
                               "round a cell that holds the separator",
                               record.size(), layout.width));
    }
    if (cells_.size() > max_cells) {
      source_.fail(last.begin, last.begin,
                   fmt::format("the table passes the limit of {} cells here", max_cells));
    }
    record.resize(layout.width, {last.begin + last.size, 0});
    cells_.insert(cells_.end(), record.begin(), record.end());
  }
  if (records.broken()) {
    source_.fail(
        records.position(), records.position(),
        R"(this quote is not closed at the end of its cell; write a quote inside one as "")");
  }
  refuse_totals();
}

void Table::refuse_totals() const {
  std::string label = rows() > 1 ? text(rows() - 1, 0) : "";
  std::ranges::transform(label, label.begin(), [](unsigned char c) { return std::tolower(c); });
  if (label == "total" || label == "totals" || label == "total:" || label == "grand total") {
    fail(rows() - 1, 0, "this row of totals would count as data; take it out");
  }
}

std::optional<int> Table::find(std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  if (found == names_.end()) {
    return std::nullopt;
  }
  if (const auto again = std::find(found + 1, names_.end(), name); again != names_.end()) {
    const Cell heading = header_[again - names_.begin()];
    source_.fail(heading.begin, heading.begin + heading.size,
                 fmt::format("two columns are called {}; rename one", name));
  }
  return found - names_.begin();
}

int Table::column(std::string_view name) const {
  if (const auto found = find(name)) {
    return *found;
  }
  const std::vector<std::string_view> known(names_.begin(), names_.end());
  source_.fail(header_.front().begin, header_.front().begin,
               fmt::format("the table has no column '{}'; {}", name, suggest(name, known)));
}

std::string Table::text(int row, int column) const {
  return unquoted(source_.text(), cell(row, column));
}

bool Table::has_numbers(int column) const {
  for (int row = 0; row < rows(); ++row) {
    if (is_number(raw(row, column))) {
      return true;
    }
  }
  return false;
}

/// That of the first cell that is a number with one mark alone, as 0,5 is and 1,500 is not.
std::optional<char> Table::evident_mark(int column) const {
  for (int row = 0; row < rows(); ++row) {
    const std::string_view text = raw(row, column);
    if (text.find_first_of(".,") != std::string_view::npos) {
      const bool point = read_number(text, '.').has_value();
      if (point != read_number(text, ',').has_value()) {
        return point ? '.' : ',';
      }
    }
  }
  return std::nullopt;
}

char Table::decimal_mark(int column) const {
  if (const auto own = decimal_ ? decimal_ : evident_mark(column)) {
    return *own;
  }
  // Where commas part the cells, or nothing hints at a decimal comma, 1.500 is as it looks.
  const std::string_view doubtful = separator_ == ',' ? "," : ".,";
  int row = 0;
  while (row < rows() && !(raw(row, column).find_first_of(doubtful) != std::string_view::npos &&
                           is_number(raw(row, column)))) {
    ++row;
  }
  if (row == rows() && separator_ != ',') {
    return '.';
  }
  for (int other = 0; other < columns(); ++other) {
    if (const auto mark = evident_mark(other)) {
      return *mark;
    }
  }
  const std::string_view text = row < rows() ? raw(row, column) : "";
  if (separator_ != ';' && text.find(',') == std::string_view::npos) {
    return '.';
  }
  fail(row, column,
       fmt::format(R"({} could be {} or {}; say which with decimal = "." or decimal = ",")", text,
                   read_number(text, '.').value_or(0), read_number(text, ',').value_or(0)));
}

std::vector<double> Table::numbers(int column) const {
  const char mark = decimal_mark(column);
  std::vector<double> values(rows());
  for (int row = 0; row < rows(); ++row) {
    const std::string_view text = raw(row, column);
    const auto value = read_number(text, mark);
    if (!value && !is_missing(text)) {
      fail(row, column,
           is_number(text)
               ? fmt::format("the decimal mark in {} is '{}', so '{}' is no number", names_[column],
                             mark, text)
               : fmt::format("{} needs a plain number here, but has '{}'", names_[column], text));
    }
    values[row] = value.value_or(std::numeric_limits<double>::quiet_NaN());
  }
  return values;
}

std::vector<double> Table::complete_numbers(int column) const {
  std::vector<double> values = numbers(column);
  const auto gap = std::ranges::find_if_not(values, [](double x) { return std::isfinite(x); });
  if (gap != values.end()) {
    fail(static_cast<int>(gap - values.begin()), column,
         fmt::format("{} has no finite number in this row; fill it in, or take the row out",
                     names_[column]));
  }
  return values;
}

void Table::fail(int row, int column, std::string_view message) const {
  const Cell at = cell(row, column);
  source_.fail(at.begin, at.begin + at.size, message);
}

}  // namespace skerry::io
