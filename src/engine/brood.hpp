// Candidates on the host: many as rows, or one by itself.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/archive.hpp"
#include "engine/space.hpp"
#include "skerry/detail/array.hpp"
#include "skerry/kernel/grade.hpp"
#include "skerry/kernel/plan.hpp"

namespace skerry::detail {

inline constexpr double lost = -kernel::infinity<double>();

/// A row for each number and a column for each candidate, aligned and padded for vector loads.
class Rows {
 public:
  Rows() = default;
  Rows(int rows, int count) { resize(rows, count); }

  /// What the rows held survives only if their stride stays the same.
  void resize(int rows, int count);

  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] int stride() const { return stride_; }
  [[nodiscard]] double* operator[](int k) const {
    return data_.data() + static_cast<std::ptrdiff_t>(k) * stride_;
  }

  [[nodiscard]] std::vector<double> column(int i) const;
  void set_column(int i, std::span<const double> numbers);

  void archive(Archive& archive);

 private:
  Array<double> data_;
  std::size_t capacity_ = 0;
  int rows_ = 0;
  int stride_ = 0;
};

/// One evaluated candidate.
struct Candidate {
  std::vector<double> genes;
  std::vector<double> values;
  std::vector<double> outputs;
  double violation = -lost;
  double fitness = lost;  ///< By its first objective, with no slack.

  [[nodiscard]] bool exists() const { return fitness > lost; }
  void archive(Archive& archive);
};

/// The candidates of one generation. A strategy fills `genes`, and is told the rest.
class Brood {
 public:
  Brood(const Space& space, const kernel::Rules& rules) : space_(&space), rules_(&rules) {}

  void resize(int the_count);
  /// With copies of one genome.
  void fill(int the_count, std::span<const double> genome);

  [[nodiscard]] const Rows& values() const { return space_->plain ? genes : values_; }
  [[nodiscard]] const double* violation() const { return grades_[0]; }
  /// Minus infinity for one that is lost. With one objective, all that a ranking needs.
  [[nodiscard]] const double* fitness() const { return grades_[1]; }
  [[nodiscard]] const double* strict_fitness() const { return grades_[2]; }  ///< With no slack.
  [[nodiscard]] Candidate candidate(int i) const;

  void decode();
  /// For a strategy that knows the values already, or knows them better than decoding would.
  [[nodiscard]] Rows& values() { return space_->plain ? genes : values_; }
  /// Works out violation and fitness from the outputs.
  void grade();
  /// The first of the fittest, with no slack.
  [[nodiscard]] int best() const;
  [[nodiscard]] double top() const { return top_; }

  void archive(Archive& archive);

  int count = 0;
  Rows genes;
  Rows outputs;
  double slack = 0;      ///< The violation that `fitness` passes over.
  bool decoded = false;  ///< Whether the strategy has set the values too.
  bool ranked = false;   ///< Whether the genes of each permutation are its entries already.

 private:
  const Space* space_;
  const kernel::Rules* rules_;
  Rows values_;
  Rows grades_;
  double top_ = lost;
};

}  // namespace skerry::detail
