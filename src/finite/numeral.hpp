// Numbers as games spell them: 3, -0.25, 1e-3 or 2/3.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace skerry::finite {

struct Numeral {
  std::size_t length = 0;  ///< Of the text that it took.
  bool negative = false;
  std::string_view magnitude;  ///< All but the sign.
  std::string_view whole;
  std::string_view decimals;
  std::string_view denominator;  ///< Empty unless it is a fraction.
  int exponent = 0;              ///< Of ten, which `digits` is multiplied by.
  std::uint64_t digits = 0;      ///< Those of `whole` and `decimals`, if they are 19 or fewer.

  [[nodiscard]] std::size_t count() const { return whole.size() + decimals.size(); }
};

/// The number that `text` starts with.
std::optional<Numeral> scan_numeral(std::string_view text);

/// Within two units of the last place. Throws an `Error` if it is past the limits for a payoff.
double approximate(const Numeral& numeral);

}  // namespace skerry::finite
