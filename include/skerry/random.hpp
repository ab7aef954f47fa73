#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "kernel/random.hpp"

namespace skerry {

/// The random stream that a lambda is given. It belongs to one individual in one generation, and
/// also works with the standard library's distributions and algorithms on the CPU.
class Random {
 public:
  using result_type = std::uint32_t;

  SKERRY_INLINE Random(const kernel::Moment& moment, int individual)
      : stream_(moment, static_cast<kernel::u32>(individual)) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return UINT32_MAX; }
  SKERRY_INLINE result_type operator()() { return stream_.next(); }

  /// In [0, 1), with 53 random bits.
  SKERRY_INLINE double uniform() { return static_cast<double>(wide() >> 11) * 0x1p-53; }
  SKERRY_INLINE double uniform(double lower, double upper) {
    return lower + uniform() * (upper - lower);
  }

  /// A whole number in [0, count), for a count below 2^32.
  template <class Whole>
  SKERRY_INLINE Whole below(Whole count) {
    const auto n = static_cast<std::uint64_t>(count);
    const std::uint64_t bits = wide();
    return static_cast<Whole>(((bits >> 32) * n + (((bits & UINT32_MAX) * n) >> 32)) >> 32);
  }

  SKERRY_INLINE bool chance(double probability) { return uniform() < probability; }

  /// A standard normal deviate, by Box and Muller's method.
  SKERRY_INLINE double normal() {
    constexpr double turn = 2 * std::numbers::pi;
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(turn * uniform());
  }

 private:
  SKERRY_INLINE std::uint64_t wide() {
    const std::uint64_t high = stream_.next();
    return high << 32 | stream_.next();
  }

  kernel::Stream<kernel::Scalar<double>> stream_;
};

}  // namespace skerry
