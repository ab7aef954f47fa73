// The box of genes that stands for a problem's variables.
#pragma once

#include <span>
#include <vector>

#include "skerry/kernel/coding.hpp"
#include "skerry/problem.hpp"

namespace skerry::detail {

/// A gene for each number of a point. A whole number's gene rounds to it, a choice's to its place
/// in `choices`, and a logarithmic variable's is its logarithm.
struct Space {
  explicit Space(std::span<const Variable> variables);

  [[nodiscard]] int size() const { return static_cast<int>(lowers.size()); }
  [[nodiscard]] double range(int k) const { return uppers[k] - lowers[k]; }
  [[nodiscard]] const kernel::Locus& locus(int k) const { return loci[locus_numbers[k]]; }
  /// Whether gene `k` stands for a real number, on either scale.
  [[nodiscard]] bool continuous(int k) const { return locus(k).kind <= VariableKind::logarithmic; }
  [[nodiscard]] bool has(VariableKind kind) const;
  [[nodiscard]] kernel::Coding coding() const {
    return {loci.data(), plain ? 0 : static_cast<int>(loci.size()), choices.data()};
  }

  /// The genes of a point whose values are all allowed.
  [[nodiscard]] std::vector<double> encode(std::span<const double> values) const;
  /// Rows of genes to rows of values, both aligned and padded as a brood's are.
  void decode(const double* genes, double* values, int stride, int count,
              bool ranked = false) const;
  [[nodiscard]] std::vector<double> decode(std::span<const double> genes) const;

  std::vector<double> lowers;
  std::vector<double> uppers;
  std::vector<int> free;  ///< The genes that have more than one value.
  std::vector<kernel::Locus> loci;
  std::vector<int> locus_numbers;
  std::vector<double> choices;
  bool plain = true;  ///< Whether all genes are their own values.
};

}  // namespace skerry::detail
