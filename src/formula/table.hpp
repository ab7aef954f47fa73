// A formula's values over all the counters that it depends on.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "formula/assemble.hpp"

namespace skerry::formula {

/// What becomes of the last axis.
enum class Fold : std::uint8_t {
  none,
  total,    ///< It is reduced to one value.
  running,  ///< Each value is the reduction up to there.
};

/// In floating point, because the product of many ranges may pass any integer.
double count_elements(std::span<const Loop> axes);

class Table {
 public:
  static constexpr int chunk = 256;  ///< Elements that are worked out together.

  Table(const Graph& graph, Id root, std::vector<Loop> axes, Fold fold = Fold::none,
        Op op = Op::add);

  /// A row is a run of elements that are folded together, and so a single one with `Fold::none`.
  [[nodiscard]] int row_length() const { return fold == Fold::none ? 1 : axes.back().count; }
  [[nodiscard]] int rows() const { return static_cast<int>(count_elements(axes)) / row_length(); }
  [[nodiscard]] int size() const { return fold == Fold::running ? rows() * row_length() : rows(); }
  /// The members of a family that it has rows for, each in a run of its own, or 1.
  [[nodiscard]] int members() const {
    return !axes.empty() && axes.front().level == member_level ? axes.front().count : 1;
  }
  [[nodiscard]] double operations_per_row() const { return code_.operations * row_length(); }

  /// Works out rows [begin, end) of the table that starts at `out`.
  void fill(const cpu::Inputs& inputs, int begin, int end, double* out) const;

  Id root;
  std::vector<Loop> axes;
  Fold fold;
  Op op;

 private:
  Assembled code_;
};

}  // namespace skerry::formula
