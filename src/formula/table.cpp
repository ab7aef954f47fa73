#include "formula/table.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace skerry::formula {

double count_elements(std::span<const Loop> axes) {
  double count = 1;
  for (const Loop& axis : axes) {
    count *= axis.count;
  }
  return count;
}

Table::Table(const Graph& graph, Id the_root, std::vector<Loop> the_axes, Fold the_fold, Op the_op)
    : root(the_root),
      axes(std::move(the_axes)),
      fold(the_fold),
      op(the_op),
      code_(assemble(graph, {&root, 1}, {.axes = axes})) {}

void Table::fill(const cpu::Inputs& inputs, int begin, int end, double* out) const {
  const int length = row_length();
  alignas(64) std::array<double, chunk> terms;  // NOLINT(*-member-init): written first.
  int row = begin;
  int column = 0;
  double folded = identity(op);
  for (int first = begin * length; first < end * length; first += chunk) {
    const int count = std::min(chunk, end * length - first);
    code_.program.run<double>(inputs, nullptr, 0, first, count, terms.data());
    if (fold == Fold::none) {
      std::copy_n(terms.begin(), count, out + first);
      continue;
    }
    // In order, so that the roundings are those of the formula as it was written.
    kernel::with_op(op, [&](auto tag) {
      for (int i = 0; i < count; ++i) {
        folded = kernel::apply<tag.op, kernel::Scalar<double>>(folded, terms[i]);
        out[fold == Fold::running ? first + i : row] = folded;
        if (++column == length) {
          column = 0;
          ++row;
          folded = identity(op);
        }
      }
    });
  }
}

}  // namespace skerry::formula
