// A finite game as it was given.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "finite/numeral.hpp"
#include "finite/table.hpp"

namespace skerry::finite {

/// A payoff's exact value is the shortest decimal that gives its double, so 0.1 is one tenth. One
/// that no double stands for in that way, such as 1/3, also keeps its spelling.
class Payoffs {
 public:
  struct Value {
    double rounded = 0;
    std::uint32_t spelling = 0;  ///< 0 for none.
  };

  /// All zero. Throws an `Error` if a game of these sizes is past the limits.
  explicit Payoffs(std::vector<int> sizes);
  explicit Payoffs(Table table) : table_(std::move(table)) {}

  /// The number of payoffs, or the same `Error`.
  static std::size_t count(const std::vector<int>& sizes);

  /// Throws an `Error` if it is past the limits.
  Value keep(const Numeral& numeral);
  static Value keep(double payoff);

  void set(std::size_t index, Value value) {
    table_.payoffs[index] = value.rounded;
    if (value.spelling != 0) {
      places_.resize(table_.payoffs.size());
      places_[index] = value.spelling;
    }
  }

  /// Gives the second of two players the opposite of the first's payoffs.
  void oppose();

  [[nodiscard]] const Table& table() const { return table_; }
  /// Without its sign, which is the double's.
  [[nodiscard]] std::optional<std::string_view> spelling(std::size_t index) const;

 private:
  Table table_;
  std::string spellings_{" "};  ///< Each ends with a null.
  std::vector<std::uint32_t> places_;
};

struct Description {
  std::string title;
  std::vector<std::string> players;                  ///< A name may be empty,
  std::vector<std::vector<std::string>> strategies;  ///< and so may one of these lists.
  Payoffs payoffs;
};

}  // namespace skerry::finite
