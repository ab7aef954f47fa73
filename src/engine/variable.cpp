#include "skerry/variable.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/source.hpp"
#include "io/suggest.hpp"
#include "skerry/error.hpp"

namespace skerry {
namespace {

constexpr double max_bound = 1e300;  // So that no difference of two points overflows.
constexpr double max_whole = 1e15;   // So that a gene has room between two whole numbers.

}  // namespace

Variable Variable::real(double lower, double upper, int size) {
  return {VariableKind::real, {lower, upper}, size};
}

Variable Variable::logarithmic(double lower, double upper, int size) {
  return {VariableKind::logarithmic, {lower, upper}, size};
}

Variable Variable::integer(double lower, double upper, int size) {
  return {VariableKind::integer, {lower, upper}, size};
}

Variable Variable::choice(std::vector<double> choices, int size) {
  return {VariableKind::choice, {}, size, std::move(choices)};
}

Variable Variable::permutation(int size) { return {VariableKind::permutation, {}, size}; }

void Variable::check() const {
  const auto refuse = [&](const std::string& fault) {
    throw Error(fmt::format("the variable {} {}", name, fault));
  };
  const auto [lower, upper] = bounds;
  const auto require_bounds = [&](bool holds, std::string_view rule) {
    if (!holds) {
      refuse(fmt::format("has the bounds [{}, {}], but they must be {}", lower, upper, rule));
    }
  };
  const double most = std::max(std::abs(lower), std::abs(upper));
  if (kind == VariableKind::choice) {
    const auto finite = [](double x) { return std::isfinite(x); };
    if (choices.empty() || !std::ranges::all_of(choices, finite)) {
      refuse("needs at least one choice, and all must be finite numbers");
    }
  } else if (kind != VariableKind::permutation) {
    require_bounds(lower <= upper && most <= max_bound, "in order and no larger than 1e300");
  }
  if (kind == VariableKind::logarithmic) {
    require_bounds(lower > 0, "above 0 on a logarithmic scale");
  } else if (kind == VariableKind::integer) {
    require_bounds(lower == std::floor(lower) && upper == std::floor(upper) && most <= max_whole,
                   "whole numbers no larger than 1e15");
  }
}

double Variable::value_of(std::string_view word) const {
  const auto found = std::ranges::find(labels, word);
  if (found == labels.end()) {
    const std::vector<std::string_view> known(labels.begin(), labels.end());
    throw Error(io::printable(
        fmt::format("{} has no choice '{}'; {}", name, word, io::suggest(word, known))));
  }
  return static_cast<double>(found - labels.begin() + 1);
}

const std::string& Variable::label_of(double value) const {
  return labels.at(std::lround(value) - 1);
}

bool Variable::is_whole(double value) const {
  return kind >= VariableKind::integer && value == std::floor(value) &&
         std::abs(value) <= max_whole;
}

}  // namespace skerry
