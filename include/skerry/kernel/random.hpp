// Counter-based random numbers: Philox4x32-7, from Salmon, Moraes, Dror and Shaw, "Parallel random
// numbers: as easy as 1, 2, 3" (2011). A number depends only on who draws it and when, so no state
// is stored and no schedule can change it.
#pragma once

#include "lanes.hpp"

namespace skerry::kernel {

struct Key {
  u32 first = 0;
  u32 second = 0;
};

template <class Word>
struct Quad {
  Word a, b, c, d;
};

template <class L>
SKERRY_INLINE Quad<typename L::Word> philox(Quad<typename L::Word> x, Key key) {
  SKERRY_UNROLL
  for (int round = 0; round < 7; ++round) {
    const auto p = L::multiply(x.a, 0xD2511F53U);
    const auto q = L::multiply(x.c, 0xCD9E8D57U);
    x = {q.high ^ x.b ^ L::word(key.first), q.low, p.high ^ x.d ^ L::word(key.second), p.low};
    key.first += 0x9E3779B9U;
    key.second += 0xBB67AE85U;
  }
  return {L::trim(x.a), L::trim(x.b), L::trim(x.c), L::trim(x.d)};
}

/// The key of one search. A tool numbers its searches with `restart`.
SKERRY_INLINE Key make_key(u64 seed, u64 restart) {
  const auto mixed =
      philox<Scalar<double>>({static_cast<u32>(restart), static_cast<u32>(restart >> 32), 0, 0},
                             {static_cast<u32>(seed), static_cast<u32>(seed >> 32)});
  return {mixed.a, mixed.b};
}

enum class Purpose : unsigned char { spawn, select, breed, vary, evaluate, rescore, stop };

/// All that names a stream except the individual. Islands and individuals have 24 bits of the
/// counter each, and generations 40.
struct Moment {
  Key key;
  u32 island = 0;
  u64 generation = 0;
  Purpose purpose = Purpose::spawn;
};

/// The random words of one individual per lane.
template <class L>
class Stream {
 public:
  using Word = typename L::Word;

  Stream() = default;
  SKERRY_INLINE Stream(const Moment& moment, Word individual)
      : who_(individual | L::word(static_cast<u32>(moment.purpose) << 24)),
        key_(moment.key),
        island_(moment.island | static_cast<u32>(moment.generation >> 32) << 24),
        generation_(static_cast<u32>(moment.generation)) {}

  /// Before the first draw, passes over four words for each block.
  SKERRY_INLINE void skip_blocks(int count) { block_ += count; }

  SKERRY_INLINE Word next() {
    if (left_ == 0) {
      ready_ = philox<L>({L::word(block_++), who_, L::word(island_), L::word(generation_)}, key_);
      left_ = 4;
    }
    // Shifting instead of indexing keeps the words in a GPU's registers.
    const Word word = ready_.a;
    ready_ = {ready_.b, ready_.c, ready_.d, word};
    --left_;
    return word;
  }

 private:
  Quad<Word> ready_{};
  Word who_{};
  Key key_;
  u32 island_ = 0;
  u32 generation_ = 0;
  u32 block_ = 0;
  int left_ = 0;
};

/// A whole number below `count`, and the randomness that is left over, in the top bits of `rest`.
template <class L>
struct Pick {
  typename L::Word index;
  typename L::Word rest;
};

template <class L>
SKERRY_INLINE Pick<L> pick(typename L::Word random, int count) {
  const auto product = L::multiply(random, static_cast<u32>(count));
  return {product.high, L::trim(product.low)};
}

/// 32 bits as a number in [0, 1). Filling in a mantissa is cheaper than converting an integer.
template <class L>
SKERRY_INLINE typename L::Real fraction(typename L::Word bits) {
  using F = Format<typename L::Value>;
  auto wide = L::widen(bits);
  if constexpr (F::mantissa >= 32) {
    wide <<= F::mantissa - 32;
  } else {
    wide >>= 32 - F::mantissa;
  }
  wide |= F::bias << F::mantissa;
  return __builtin_bit_cast(typename L::Real, wide) - L::real(1);
}

/// Plus or minus a number in [2^-scale, 2^(1 - scale)). The top bit of `bits` is its sign and the
/// lowest 20 its mantissa, so a GPU makes it in one register, with no arithmetic.
template <class L>
SKERRY_INLINE typename L::Real at_scale(typename L::Word bits, typename L::Word scale) {
  using F = Format<typename L::Value>;
  constexpr int below = sizeof(typename L::Value) * 8 - 32;
  constexpr int mantissa = F::mantissa - below;
  const auto top = (bits & L::word(0x80000000U)) | (L::word(F::bias) - scale) << mantissa |
                   (bits & L::word(0xfffffU)) << (mantissa - 20);
  return __builtin_bit_cast(typename L::Real, L::widen(top) << below);
}

}  // namespace skerry::kernel
