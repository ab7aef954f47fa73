// From genes to the values of variables. Every algorithm searches a box of real genes, and this
// gives each kind of variable its meaning, so the kinds mix freely.
#pragma once

#include "lanes.hpp"
#include "settings.hpp"

namespace skerry::kernel {

/// The genes of one variable.
struct Locus {
  VariableKind kind = VariableKind::real;
  int first = 0;
  int count = 1;
  Bounds values{};  ///< For a choice, its places in `Coding::choices`.
};

struct Coding {
  const Locus* loci = nullptr;
  int count = 0;  ///< 0 where all genes are their own values.
  const double* choices = nullptr;
};

/// One candidate's numbers, in memory that has a row for each.
template <class T>
struct Column {
  T* first;
  int stride;

  SKERRY_INLINE T& operator[](int k) const { return first[static_cast<long long>(k) * stride]; }
};

/// A permutation's entry is the rank of its gene, from 1. So moving genes moves entries, and any
/// genes at all make a permutation.
template <class L, class Value>
SKERRY_INLINE typename L::Real rank_of(Column<const Value> genes, const Locus& locus, int k) {
  const auto own = L::load(&genes[k]);
  auto rank = L::real(1);
  for (int j = locus.first; j < k; ++j) {
    rank = L::load(&genes[j]) <= own ? rank + L::real(1) : rank;
  }
  for (int j = k + 1; j < locus.first + locus.count; ++j) {
    rank = L::load(&genes[j]) < own ? rank + L::real(1) : rank;
  }
  return rank;
}

/// Decodes one variable of a candidate per lane. `exp` is the device's own.
template <class L, class Value, class Exp>
SKERRY_INLINE void decode(const Locus& locus, const double* choices, Column<const Value> genes,
                          Column<Value> values, Exp exp) {
  const auto lower = L::real(locus.values.lower);
  const auto upper = L::real(locus.values.upper);
  for (int k = locus.first; k < locus.first + locus.count; ++k) {
    auto value = L::load(&genes[k]);
    if (locus.kind == VariableKind::permutation) {
      value = rank_of<L>(genes, locus, k);
    } else if (locus.kind == VariableKind::logarithmic) {
      value = clamp(exp(value), lower, upper);
    } else if (locus.kind != VariableKind::real) {
      // In this order, the NaN in a lane that nobody uses becomes a bound, and a safe place.
      value = lesser(greater(lower, L::floor(value + L::real(0.5))), upper);
    }
    if (locus.kind == VariableKind::choice) {
      value = static_cast<decltype(value)>(L::gather(choices, L::to_word(value)));
    }
    L::store(&values[k], value);
  }
}

}  // namespace skerry::kernel
