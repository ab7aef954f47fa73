#include "io/numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

namespace skerry::io {
namespace {

using Words = std::initializer_list<std::string_view>;

bool skip_any(std::string_view& text, Words words) {
  const auto* found = std::ranges::find_if(words, [&](auto w) { return text.starts_with(w); });
  text.remove_prefix(found == words.end() ? 0 : found->size());
  return found != words.end();
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<double> read_plain(std::string_view text) {
  double value = 0;
  const char* const end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
  return error == std::errc{} && stop == end && !std::isnan(value) ? std::optional(value)
                                                                   : std::nullopt;
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view no_break = "\u00a0";
  while (skip_any(text, {" ", "\t", "\r", "\n", no_break})) {
  }
  while (!text.empty() &&
         (static_cast<unsigned char>(text.back()) <= ' ' || text.ends_with(no_break))) {
    text.remove_suffix(text.ends_with(no_break) ? no_break.size() : 1);
  }
  return text;
}

std::optional<double> read_number(std::string_view text, char decimal) {
  if (const auto value = read_plain(text);
      value && (decimal == '.' || text.find('.') == std::string_view::npos)) {
    return value;
  }
  std::string plain = skip_any(text, {"-", "−", "–"}) ? "-" : "";
  if (plain.empty()) {
    skip_any(text, {"+"});
  }
  const std::string_view first = take_digits(text);
  plain += first;
  while (
      skip_any(text, {decimal == '.' ? "," : ".", " ", "\u00a0", "\u202f", "\u2009", "'", "’"})) {
    const std::string_view group = take_digits(text);
    if (group.size() != 3 || first.empty() || first.size() > 3 || first[0] == '0') {
      return std::nullopt;
    }
    plain += group;
  }
  if (text.starts_with(decimal)) {
    plain += '.';
    text.remove_prefix(1);
  } else if (first.empty()) {
    return std::nullopt;
  }
  return read_plain(plain.append(text));
}

bool is_number(std::string_view text) { return read_number(text, '.') || read_number(text, ','); }

bool is_missing(std::string_view text) {
  constexpr auto words = std::to_array<std::string_view>(
      {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "?", "-"});
  return std::ranges::find(words, text) != words.end();
}

}  // namespace skerry::io
