#include "finite/numeral.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

#include "skerry/error.hpp"

namespace skerry::finite {
namespace {

inline std::string_view take_digits(std::string_view& text, std::uint64_t& total) {
  std::uint64_t value = total;  // A local, which no character can alias.
  std::size_t count = 0;
  for (; count < text.size() && text[count] >= '0' && text[count] <= '9'; ++count) {
    value = 10 * value + (text[count] - '0');
  }
  total = value;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

inline bool take(std::string_view& text, char c) {
  const bool found = !text.empty() && text.front() == c;
  text.remove_prefix(found ? 1 : 0);
  return found;
}

inline bool take_minus(std::string_view& text) {
  constexpr std::string_view typeset = "−";
  if (!text.empty() && text.front() == typeset.front() && text.starts_with(typeset)) {
    text.remove_prefix(typeset.size());
    return true;
  }
  return !take(text, '+') && take(text, '-');
}

/// Infinite if no double comes near it.
double nearest(std::string_view text) {
  double value = std::numeric_limits<double>::infinity();
  std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), value);
  return value;
}

}  // namespace

std::optional<Numeral> scan_numeral(std::string_view text) {
  constexpr std::size_t max_exponent_digits = 4;
  std::string_view rest = text;
  const bool negative = take_minus(rest);
  const std::string_view unsigned_text = rest;
  std::uint64_t digits = 0;
  const std::string_view whole = take_digits(rest, digits);
  std::string_view decimals;
  std::string_view denominator;
  int exponent = 0;
  if (std::uint64_t value = 0; take(rest, '/')) {
    denominator = take_digits(rest, value);
    if (denominator.find_first_not_of('0') == std::string_view::npos) {
      return std::nullopt;
    }
  } else {
    if (take(rest, '.')) {
      decimals = take_digits(rest, digits);
    }
    if (take(rest, 'e') || take(rest, 'E')) {
      const int sign = take_minus(rest) ? -1 : 1;
      const std::size_t count = take_digits(rest, value).size();
      if (count == 0 || count > max_exponent_digits) {
        return std::nullopt;
      }
      exponent = sign * static_cast<int>(value);
    }
  }
  if (whole.empty() && decimals.empty()) {
    return std::nullopt;
  }
  return Numeral{text.size() - rest.size(),
                 negative,
                 unsigned_text.substr(0, unsigned_text.size() - rest.size()),
                 whole,
                 decimals,
                 denominator,
                 exponent - static_cast<int>(decimals.size()),
                 digits};
}

double approximate(const Numeral& numeral) {
  constexpr std::size_t max_length = 300;
  static constexpr std::array powers{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                     1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const double sign = numeral.negative ? -1 : 1;
  if (numeral.count() < powers.size() && numeral.denominator.empty() && numeral.exponent <= 0 &&
      -numeral.exponent < std::ssize(powers)) {
    return sign * static_cast<double>(numeral.digits) / powers[-numeral.exponent];  // One rounding.
  }
  if (numeral.length > max_length) {
    throw Error(fmt::format("this number is longer than the limit of {} characters", max_length));
  }
  const double value = numeral.denominator.empty()
                           ? nearest(numeral.magnitude)
                           : nearest(numeral.whole) / nearest(numeral.denominator);
  if (value != 0 && !(value >= 1e-300 && value <= 1e300)) {
    throw Error("a payoff must be 0, or from 1e-300 to 1e300 in size");
  }
  return sign * value;
}

}  // namespace skerry::finite
