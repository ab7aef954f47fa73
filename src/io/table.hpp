// The one reader of tables. It takes files as spreadsheets save them, or names what is in the way.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/records.hpp"
#include "io/source.hpp"

namespace skerry::io {

/// What settles a file that could be read in two ways.
struct TableOptions {
  std::optional<char> decimal{};
  std::optional<bool> header{};
};

/// Cells stay text until their column is asked for, so a column that nobody uses has no faults.
class Table {
 public:
  static constexpr std::size_t max_bytes = std::size_t{1} << 30;

  static Table read(const std::filesystem::path& path, TableOptions options = {});
  /// Errors call the text `name`.
  Table(std::string name, std::string text, TableOptions options = {});

  [[nodiscard]] int rows() const { return static_cast<int>(cells_.size() / names_.size()); }
  [[nodiscard]] int columns() const { return static_cast<int>(names_.size()); }
  /// A column with no name in the file is called `column1`, `column2` and so on, by its place.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// It is an error if two columns have the name.
  [[nodiscard]] std::optional<int> find(std::string_view name) const;
  /// The same, where it is also an error if none has.
  [[nodiscard]] int column(std::string_view name) const;

  [[nodiscard]] std::string text(int row, int column) const;
  /// Whether any of its cells is a number.
  [[nodiscard]] bool has_numbers(int column) const;
  /// A missing cell is NaN, and any other text is an error.
  [[nodiscard]] std::vector<double> numbers(int column) const;
  /// The same, where every cell must be a finite number.
  [[nodiscard]] std::vector<double> complete_numbers(int column) const;

  /// Throws an `Error` that points at a cell.
  [[noreturn]] void fail(int row, int column, std::string_view message) const;

 private:
  [[nodiscard]] Cell cell(int row, int column) const {
    return cells_[static_cast<std::size_t>(row) * names_.size() + column];
  }
  [[nodiscard]] std::string_view raw(int row, int column) const {
    return cell(row, column).in(source_.text());
  }
  [[nodiscard]] std::optional<char> evident_mark(int column) const;
  [[nodiscard]] char decimal_mark(int column) const;
  void refuse_totals() const;

  Source source_;
  std::optional<char> decimal_;
  char separator_ = ',';
  Record header_;
  std::vector<std::string> names_;
  std::vector<Cell> cells_;
};

}  // namespace skerry::io
