// The read-only views that lambdas receive. They work on either device, and last for one call.
#pragma once

#include "kernel/coding.hpp"

namespace skerry {

/// One element for each of a few things, in a row.
template <class T>
class View {
 public:
  SKERRY_INLINE View(const T* data, int size) : data_(data), size_(size) {}

  SKERRY_INLINE const T& operator[](int i) const { return data_[i]; }
  [[nodiscard]] SKERRY_INLINE int size() const { return size_; }
  [[nodiscard]] SKERRY_INLINE const T* begin() const { return data_; }
  [[nodiscard]] SKERRY_INLINE const T* end() const { return data_ + size_; }

 private:
  const T* data_;
  int size_;
};

/// The values of a problem's variables, in order, with each sized variable written out.
class Point {
 public:
  SKERRY_INLINE Point(kernel::Column<const double> values, int size)
      : values_(values), size_(size) {}

  SKERRY_INLINE double operator[](int k) const { return values_[k]; }
  [[nodiscard]] SKERRY_INLINE int size() const { return size_; }

 private:
  kernel::Column<const double> values_;
  int size_;
};

/// The champions of the matching island in every kingdom, as of the last migration.
template <class Genome>
using Rivals = View<Genome>;

/// The real variables of every kingdom or player, in order: the candidate's own, and the others'
/// current values.
class Variables {
 public:
  struct Own {
    const double* genes;
    int stride;
    int first;
    int count;
  };

  SKERRY_INLINE Variables(View<double> all, Own own, int me) : all_(all), own_(own), me_(me) {}

  SKERRY_INLINE double operator[](int k) const {
    const int gene = k - own_.first;
    return gene >= 0 && gene < own_.count ? own(gene) : all_[k];
  }
  [[nodiscard]] SKERRY_INLINE int size() const { return all_.size(); }

  /// The candidate's own variable `k`.
  [[nodiscard]] SKERRY_INLINE double own(int k = 0) const {
    return own_.genes[static_cast<long>(k) * own_.stride];
  }
  /// The number of the candidate's kingdom or player, from 0.
  [[nodiscard]] SKERRY_INLINE int me() const { return me_; }

 private:
  View<double> all_;
  Own own_;
  int me_;
};

}  // namespace skerry
