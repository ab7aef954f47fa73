// The CPU's lane type, for the instruction set that the including file is compiled for. It builds
// on the compilers' own vector types, which take the same operators as scalars do.
#pragma once

#include <cstdint>
#include <type_traits>

#if defined(__AVX2__)
#include <immintrin.h>
#endif

#include "skerry/kernel/lanes.hpp"

// Each instruction set has its own namespace, so the linker never mixes their code.
namespace skerry::cpu::SKERRY_ISA {

#if defined(__AVX512F__)
inline constexpr int vector_bytes = 64;
#elif defined(__AVX2__)
inline constexpr int vector_bytes = 32;
#else
inline constexpr int vector_bytes = 16;
#endif

template <class T>
struct VectorOf {
  using type [[gnu::vector_size(vector_bytes)]] = T;
};

template <class T>
struct Vector {
  static constexpr bool wide = sizeof(T) == 8;
  static constexpr int width = vector_bytes / sizeof(T);

  static constexpr int bundle = width < 16 ? 4 : 2;

  using Value = T;
  /// As wide as a value, so that one mask selects both.
  using Slot = std::conditional_t<wide, std::uint64_t, std::uint32_t>;
  using Real = typename VectorOf<T>::type;
  using Word = typename VectorOf<Slot>::type;
  using Mask = decltype(Word{} < Word{});
  using Pairs = typename VectorOf<std::uint64_t>::type;

  static SKERRY_INLINE Real real(double value) { return static_cast<T>(value) - Real{}; }
  static SKERRY_INLINE Word word(kernel::u32 value) { return static_cast<Slot>(value) + Word{}; }
  static SKERRY_INLINE Word to_top(Word value) { return value << (wide ? 32 : 0); }
  static SKERRY_INLINE Mask top_bit(Word value) { return as<Mask>(value) < Mask{}; }
  static SKERRY_INLINE Word trim(Word value) { return value & word(~0U); }
  static SKERRY_INLINE Word widen(Word value) { return value; }

  static SKERRY_INLINE bool any(Mask mask) {
#if defined(__AVX512F__)
    return _mm512_test_epi32_mask(as<__m512i>(mask), as<__m512i>(mask)) != 0;
#elif defined(__AVX2__)
    return _mm256_movemask_epi8(as<__m256i>(mask)) != 0;
#else
    return (as<Pairs>(mask)[0] | as<Pairs>(mask)[1]) != 0;
#endif
  }

  static SKERRY_INLINE Word iota(int first) {
    Word lanes{};
    for (int lane = 0; lane < width; ++lane) {
      lanes[lane] = lane;
    }
    return lanes + word(first);
  }

  static SKERRY_INLINE kernel::Product<Word> multiply(Word a, kernel::u32 b) {
    const Pairs even = multiply_low_halves(as<Pairs>(a), b);
    if constexpr (wide) {
      return {even >> 32, even};
    } else {
      constexpr std::uint64_t low = ~0U;
      const Pairs odd = multiply_low_halves(as<Pairs>(a) >> 32, b);
      return {as<Word>((even >> 32) | (odd & ~low)), as<Word>((even & low) | (odd << 32))};
    }
  }

  template <class U>
  static SKERRY_INLINE auto load(const U* from) {
    return *reinterpret_cast<const typename VectorOf<U>::type*>(from);
  }
  static SKERRY_INLINE Real load_unaligned(const T* from) {
    Real value;
    __builtin_memcpy(&value, from, sizeof(value));
    return value;
  }
  template <class U>
  static SKERRY_INLINE void store(U* to, typename VectorOf<U>::type value) {
    *reinterpret_cast<typename VectorOf<U>::type*>(to) = value;
  }

  template <class U>
  static SKERRY_INLINE auto gather(const U* from, Word at) {
    using Result = typename VectorOf<U>::type;
#if defined(__AVX512F__)
    if constexpr (wide) {
      return as<Result>(_mm512_mask_i64gather_epi64(__m512i{}, 0xff, as<__m512i>(at), from, 8));
    } else {
      return as<Result>(_mm512_mask_i32gather_epi32(__m512i{}, 0xffff, as<__m512i>(at), from, 4));
    }
#else
    Result result{};
    for (int lane = 0; lane < width; ++lane) {
      result[lane] = from[at[lane]];
    }
    return result;
#endif
  }
  static SKERRY_INLINE Word gather(const Slot* from, Word at, Mask mask) {
    return mask ? gather(from, mask ? at : Word{}) : Word{};
  }
  static SKERRY_INLINE void scatter(Slot* to, Word at, Word value, Mask mask) {
    for (int lane = 0; lane < width; ++lane) {
      if (mask[lane] != 0) {
        to[at[lane]] = value[lane];
      }
    }
  }

  /// The value of the lane whose number differs from this one's in the bit `gap`.
  template <class V>
  static SKERRY_INLINE V exchange(V value, int gap) {
#if defined(__clang__)
    V result{};
    for (int lane = 0; lane < width; ++lane) {
      result[lane] = value[lane ^ gap];
    }
    return result;
#else
    return __builtin_shuffle(value, iota(0) ^ word(gap));
#endif
  }

  static SKERRY_INLINE Real abs(Real x) { return as<Real>(as<Word>(x) << 1 >> 1); }
  static SKERRY_INLINE Real floor(Real x) {
    for (int lane = 0; lane < width; ++lane) {
      x[lane] = kernel::Scalar<T>::floor(x[lane]);
    }
    return x;
  }
  static SKERRY_INLINE Real sqrt(Real x) {
    for (int lane = 0; lane < width; ++lane) {
      x[lane] = kernel::Scalar<T>::sqrt(x[lane]);
    }
    return x;
  }

  /// Both are for whole numbers below 2^23 in single precision, or 2^52 in double.
  static SKERRY_INLINE Word to_word(Real x) { return as<Word>(x + unit()) - as<Word>(unit()); }
  static SKERRY_INLINE Real to_real(Word n) { return as<Real>(n + as<Word>(unit())) - unit(); }

 private:
  /// The least number whose last bit is worth 1.
  static SKERRY_INLINE Real unit() { return real(Slot{1} << kernel::Format<T>::mantissa); }

  template <class To, class From>
  static SKERRY_INLINE To as(From from) {
    return __builtin_bit_cast(To, from);
  }

  /// Compilers turn the plain form into a 64-bit product, which is three times slower.
  static SKERRY_INLINE Pairs multiply_low_halves(Pairs a, std::uint64_t b) {
#if defined(__AVX512F__)
    return as<Pairs>(_mm512_maskz_mul_epu32(0xff, as<__m512i>(a), as<__m512i>(Pairs{} + b)));
#elif defined(__AVX2__)
    return as<Pairs>(_mm256_mul_epu32(as<__m256i>(a), as<__m256i>(Pairs{} + b)));
#else
    return (a & ~0U) * b;
#endif
  }
};

}  // namespace skerry::cpu::SKERRY_ISA
