#include "report/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/source.hpp"

namespace skerry::report {

std::string as_text(const Rows& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], io::count_characters(row[column]));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      text += "  " + io::printable(row[column]);
      text.append(widths[column] - io::count_characters(row[column]), ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string with_commas(std::uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string duration(double seconds) {
  return seconds < 1 ? fmt::format("{:.1f} ms", seconds * 1e3) : fmt::format("{:.2f} s", seconds);
}

}  // namespace skerry::report
