#include "io/layout.hpp"

#include <algorithm>
#include <map>

#include "io/numbers.hpp"

namespace skerry::io {
namespace {

constexpr std::size_t sample_size = 200;

struct Sample {
  struct Row {
    std::size_t start = 0;
    std::size_t cells = 0;
    std::size_t reach = 0;  ///< The cells up to the last that is filled.
    std::size_t filled = 0;
    std::size_t numbers = 0;
    bool indented = false;  ///< Its first cell is empty.
    bool apart = false;     ///< A blank row is above it.
  };

  char separator;
  std::vector<Row> rows{};
  std::size_t cells = 0;  ///< The commonest count.
  std::size_t agreeing = 0;
};

Sample sample(std::string_view text, std::size_t start, char separator) {
  Sample taken{separator};
  Records records(text, start, separator);
  std::map<std::size_t, std::size_t> counts;
  for (Record record; taken.rows.size() < sample_size && records.next(record);
       start = records.position()) {
    Sample::Row row{.start = start, .cells = record.size(), .indented = record[0].size == 0};
    for (std::size_t column = 0; column < record.size(); ++column) {
      row.reach = record[column].size > 0 ? column + 1 : row.reach;
      row.filled += record[column].size > 0 ? 1 : 0;
      row.numbers += is_number(record[column].in(text)) ? 1 : 0;
    }
    const std::string_view above = text.substr(start, record[0].begin - start);
    row.apart = above.find_first_of(
                    "\r\n", start > 0 && text.substr(start - 1).starts_with("\r\n") ? 1 : 0) !=
                std::string_view::npos;
    taken.rows.push_back(row);
    if (++counts[row.cells] >= taken.agreeing) {
      taken.cells = row.cells;
      taken.agreeing = counts[row.cells];
    }
  }
  return taken;
}

/// Commas come late because they are also decimal marks, and spaces last as they also part words.
Sample split(std::string_view text, std::size_t start) {
  Sample whole = sample(text, start, '\n');
  const auto numeric = [](const Sample::Row& row) { return row.numbers > 0; };
  const auto body = std::ranges::find_if(whole.rows, numeric);
  const bool one_named_column = body != whole.rows.begin() && body != whole.rows.end() &&
                                std::all_of(body, whole.rows.end(), numeric);
  for (const char separator : {'\t', ';', ',', '|', ' '}) {
    Sample parts = sample(text, start, separator);
    if (parts.cells < 2 || 2 * parts.agreeing < parts.rows.size()) {
      continue;
    }
    // Lines such as 1,5 are two columns only if the line above them names two.
    const auto above = static_cast<std::size_t>(body - whole.rows.begin()) - 1;
    const bool named = !one_named_column || (separator == ',' && above < parts.rows.size() &&
                                             parts.rows[above].cells == parts.cells);
    if (named && (separator != ' ' || parts.rows.back().numbers > 0)) {
      return parts;
    }
  }
  return whole;
}

/// The first row that spans the table. Titles and notes above it fill only a cell or two.
std::size_t first_row(const Sample& taken, std::size_t width) {
  const auto& rows = taken.rows;
  if (width == 1) {
    const auto body = std::ranges::find_if(rows, [](const auto& row) { return row.numbers > 0; });
    return body == rows.end() || body == rows.begin() ? 0 : body - rows.begin() - 1;
  }
  const auto spans = [&](const Sample::Row& row) {
    return row.cells >= width &&
           (2 * row.filled > width || row.indented || row.numbers == row.filled);
  };
  auto first = std::ranges::find_if(rows, spans);
  // Notes can be as wide as a narrow table. A blank row then parts them from the names.
  const auto body =
      std::find_if(first, rows.end(), [](const auto& row) { return row.numbers > 0; });
  if (body != rows.end() && body != first && std::prev(body)->apart && spans(*std::prev(body))) {
    first = std::prev(body);
  }
  return first == rows.end() ? 0 : first - rows.begin();
}

}  // namespace

Layout find_layout(const Source& source, std::optional<bool> header) {
  const std::string_view text = source.text();
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  const std::size_t hint = line.starts_with('"') ? 1 : 0;
  const bool declared = line.substr(hint).starts_with("sep=") && line.size() > hint + 4;
  const Sample taken = declared ? sample(text, line.size(), line[hint + 4]) : split(text, 0);
  if (taken.rows.empty()) {
    source.fail(0, 0, "the table is empty, or starts with a quote that is not closed");
  }
  std::size_t width = 1;
  for (const Sample::Row& row : taken.rows) {
    width = std::max(width, row.cells == taken.cells ? row.reach : 0);
  }
  const Sample::Row& first = taken.rows[first_row(taken, width)];
  if (!header && first.numbers > 0 && first.numbers < first.filled &&
      first.numbers == taken.rows.back().numbers) {
    const std::size_t at = text.find_first_not_of("\r\n", first.start);
    source.fail(at, at,
                "this row could be names or data; start each column's name with a letter, or say "
                "which with header = true or header = false");
  }
  // An empty corner, as pandas writes, marks a row of names even if they are numbers.
  const bool corner =
      first.indented && std::ranges::count(taken.rows, true, &Sample::Row::indented) == 1;
  return {taken.separator, first.start, std::max(width, first.reach),
          header.value_or(first.numbers < first.filled || corner)};
}

}  // namespace skerry::io
