// What a search may choose.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernel/settings.hpp"

namespace skerry {

/// One number, or with a `size` a list of like ones.
struct Variable {
  VariableKind kind = VariableKind::real;
  Bounds bounds{};  ///< Not for a choice or a permutation.
  int size = 0;     ///< 0 for a single number.
  std::vector<double> choices{};
  std::vector<std::string> labels{};  ///< For a choice among words, whose `choices` are 1, 2, ...
  std::string name{};

  static Variable real(double lower, double upper, int size = 0);
  /// Searched by its logarithm, so that each power of ten gets the same attention.
  static Variable logarithmic(double lower, double upper, int size = 0);
  static Variable integer(double lower, double upper, int size = 0);
  static Variable choice(std::vector<double> choices, int size = 0);
  /// The numbers from 1 to `size`, in any order.
  static Variable permutation(int size);

  [[nodiscard]] int count() const { return size > 0 ? size : 1; }
  /// Throws if its bounds or choices do not suit its kind.
  void check() const;

  /// For a choice among words: the place from 1 of a word, and the word for such a value.
  [[nodiscard]] double value_of(std::string_view word) const;
  [[nodiscard]] const std::string& label_of(double value) const;
  /// Whether a value is written with no decimal point, so that a program may count with it.
  [[nodiscard]] bool is_whole(double value) const;
};

}  // namespace skerry
