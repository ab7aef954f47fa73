// The syntax of delimited text, as in RFC 4180: records of cells, which may be in quotes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace skerry::io {

/// Where a cell's contents are in the text, without its quotes and the spaces round it.
struct Cell {
  std::uint32_t begin = 0;
  std::uint32_t size = 0;

  [[nodiscard]] std::string_view in(std::string_view text) const {
    return text.substr(begin, size);
  }
};

using Record = std::vector<Cell>;

class Records {
 public:
  /// A space as the separator stands for any run of spaces and tabs.
  Records(std::string_view text, std::size_t start, char separator)
      : text_(text), at_(start), separator_(separator) {}

  /// The next record that is not blank. False at the end, and at a quote that is not closed.
  bool next(Record& record);

  /// Whether the records ended early, at the quote that `position` gives.
  [[nodiscard]] bool broken() const { return at_ < text_.size(); }
  [[nodiscard]] std::size_t position() const { return at_; }

 private:
  bool read_cell(Cell& cell);
  void skip_spaces();
  [[nodiscard]] bool ends_cell(std::size_t at) const;

  std::string_view text_;
  std::size_t at_;
  char separator_;
};

/// Text as a cell. An apostrophe goes before whatever a spreadsheet would run as a formula.
std::string text_cell(std::string_view text);

/// The fewest digits that read back as the same number. NaN is an empty cell.
std::string number_cell(double value);

/// One line of a CSV file.
std::string join_cells(const std::vector<std::string>& cells);

}  // namespace skerry::io
