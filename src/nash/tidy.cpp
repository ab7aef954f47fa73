#include "nash/tidy.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace skerry::games {
namespace {

/// Such powers of ten are exact, so one division gives the double nearest to the decimal.
constexpr int max_exact_exponent = 22;

double round_to(double value, int exponent) {
  const double power = std::pow(10.0, std::abs(exponent));
  return exponent < 0 ? std::round(value * power) / power : std::round(value / power) * power;
}

Vector round_all(const Match& match, const Vector& profile, const Vector& radius) {
  return match.clamp(profile.binaryExpr(radius, std::ref(roundest)));
}

}  // namespace

/// Only one multiple of a unit wider than the interval can lie in it, and any rounder number is
/// one.
double roundest(double value, double radius) {
  if (std::abs(value) <= radius) {
    return 0;
  }
  const double exponent = std::ceil(std::log10(radius)) + 1;
  if (!(std::abs(exponent) <= max_exact_exponent)) {
    return value;
  }
  const double rounded = round_to(value, static_cast<int>(exponent));
  return std::abs(rounded - value) <= radius ? rounded : value;
}

Vector tidy(const Match& match, const Vector& profile, const Vector& radius) {
  std::vector<int> order(profile.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int k) { return std::pair(profile[k], k); });
  Vector tied = profile;
  for (std::size_t i = 1; i < order.size(); ++i) {
    const int k = order[i];
    if (profile[k] - tied[order[i - 1]] <= radius[k]) {
      tied[k] = tied[order[i - 1]];
    }
  }
  return round_all(match, tied, radius);
}

Vector tidy_rounding(const Match& match, const Vector& profile) {
  return round_all(match, profile, 1e-15 * profile.abs());
}

}  // namespace skerry::games
