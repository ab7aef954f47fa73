// Operators are templates over a *team*: the lanes that work on one island.
//
// A lane type gives the arithmetic. `Real`, `Word` and the result of comparing them hold one value
// per lane and work with C++'s own operators, `?:` included. A `Word` carries 32 bits. `Scalar`
// below is the lane type of a GPU thread; the CPU's vectors are in src/cpu/lanes/vector.hpp.
//
// A team adds the scheduling:
//   each(n, f)        calls f(i) to cover individuals 0..n, a lane from i upwards for each
//   each_group(n, f)  the same in whole groups, whose lanes may `exchange` values
//   each_part(n, w, f)  each, as f(i, genes), where a team may split the w genes among its lanes
//   aside(n, f)       each_group, for little work, on the lanes that have the least else to do
//   each_one(n, f)    calls f(i) once for every i
//   ahead(n, f)       f, perhaps worked out now for the lanes that `each` will give
//   sync()            makes every write visible to the whole team
#pragma once

#include "base.hpp"

namespace skerry::kernel {

/// Some of a genome's genes. `begin` is a multiple of 16.
struct Genes {
  int begin;
  int end;
};

template <class Word>
struct Product {
  Word high;
  Word low;  ///< May carry junk above bit 31 until it is trimmed.
};

/// The bit layout of float and double.
template <class T>
struct Format {
  using Bits = u64;
  static constexpr int mantissa = 52;
  static constexpr Bits bias = 1023;
};

template <>
struct Format<float> {
  using Bits = u32;
  static constexpr int mantissa = 23;
  static constexpr Bits bias = 127;
};

template <class T>
struct Scalar {
  using Value = T;
  using Real = T;
  using Slot = u32;  ///< A `Word` in memory.
  using Word = u32;
  using Bits = typename Format<T>::Bits;  ///< As wide as a `Real`.
  static constexpr int width = 1;
  static constexpr int bundle = 1;  ///< The vectors that it pays to work on side by side.

  static SKERRY_INLINE Real real(double value) { return static_cast<T>(value); }
  static SKERRY_INLINE Word word(u32 value) { return value; }
  static SKERRY_INLINE Word iota(int first) { return static_cast<u32>(first); }
  static SKERRY_INLINE bool any(bool mask) { return mask; }
  /// 32 bits moved to the top of a lane, and the test of the highest.
  static SKERRY_INLINE Word to_top(Word value) { return value; }
  static SKERRY_INLINE bool top_bit(Word value) { return static_cast<int>(value) < 0; }
  static SKERRY_INLINE Word trim(Word value) { return value; }
  static SKERRY_INLINE Bits widen(Word value) { return value; }
  static SKERRY_INLINE Word to_word(Real whole) { return static_cast<Word>(whole); }

  static SKERRY_INLINE Product<Word> multiply(Word a, u32 b) {
    const u64 product = static_cast<u64>(a) * b;
    return {static_cast<u32>(product >> 32), static_cast<u32>(product)};
  }

  template <class U>
  static SKERRY_INLINE U load(const U* from) {
    return *from;
  }
  static SKERRY_INLINE Real load_unaligned(const T* from) { return *from; }
  template <class U>
  static SKERRY_INLINE void store(U* to, U value) {
    *to = value;
  }
  template <class U>
  static SKERRY_INLINE U gather(const U* from, Word at) {
    return from[at];
  }
  /// Lanes outside the mask read nothing and give zero.
  static SKERRY_INLINE Word gather(const Slot* from, Word at, bool mask) {
    return mask ? from[at] : 0;
  }
  static SKERRY_INLINE void scatter(Slot* to, Word at, Word value, bool mask) {
    if (mask) {
      to[at] = value;
    }
  }

#if defined(__CUDA_ARCH__)
  static SKERRY_INLINE Real abs(Real x) { return ::fabs(x); }
  static SKERRY_INLINE Real floor(Real x) { return ::floor(x); }
  static SKERRY_INLINE Real sqrt(Real x) { return ::sqrt(x); }
#else
  static SKERRY_INLINE Real abs(Real x) { return static_cast<T>(__builtin_fabs(x)); }
  static SKERRY_INLINE Real floor(Real x) { return static_cast<T>(__builtin_floor(x)); }
  static SKERRY_INLINE Real sqrt(Real x) { return static_cast<T>(__builtin_sqrt(x)); }
#endif
};

/// The team of one CPU thread, which walks over an island a vector at a time.
template <class Lanes>
struct Serial : Lanes {
  static constexpr int group = Lanes::width;
  static constexpr bool splits_genomes = false;

  template <class F>
  static SKERRY_INLINE void each(int count, F f) {
    for (int i = 0; i < count; i += Lanes::width) {
      f(i);
    }
  }
  template <class F>
  static SKERRY_INLINE void each_group(int count, F f) {
    each(count, f);
  }
  template <int Vectors = 1, class F>
  static SKERRY_INLINE void each_part(int count, int width, F f) {
    for (int i = 0; i < count; i += Vectors * Lanes::width) {
      f(i, Genes{0, width});
    }
  }
  template <class F>
  static SKERRY_INLINE void aside(int count, F f) {
    each(count, f);
  }
  template <class F>
  static SKERRY_INLINE void each_one(int count, F f) {
    for (int i = 0; i < count; ++i) {
      f(i);
    }
  }
  template <class F>
  static SKERRY_INLINE F ahead(int /*count*/, F f) {
    return f;
  }
  static SKERRY_INLINE void sync() {}
};

}  // namespace skerry::kernel
