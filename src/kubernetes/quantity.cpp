#include "kubernetes/quantity.hpp"

#include <fmt/core.h>
#include <gmpxx.h>

#include <algorithm>
#include <charconv>
#include <optional>

namespace skerry::kubernetes {
namespace {

struct Scale {
  int tens = 0;
  int twos = 0;
};

std::optional<Scale> scale_of(std::string_view suffix) {
  static const std::map<std::string_view, Scale> known{
      {"", {}},        {"n", {-9}},     {"u", {-6}},     {"m", {-3}},
      {"k", {3}},      {"M", {6}},      {"G", {9}},      {"T", {12}},
      {"P", {15}},     {"E", {18}},     {"Ki", {0, 10}}, {"Mi", {0, 20}},
      {"Gi", {0, 30}}, {"Ti", {0, 40}}, {"Pi", {0, 50}}, {"Ei", {0, 60}}};
  if (const auto found = known.find(suffix); found != known.end()) {
    return found->second;
  }
  if (suffix[0] != 'e' && suffix[0] != 'E') {
    return std::nullopt;
  }
  suffix.remove_prefix(suffix.substr(1).starts_with('+') ? 2 : 1);
  int tens = 0;
  const auto [stop, fault] = std::from_chars(suffix.begin(), suffix.end(), tens);
  return stop == suffix.end() && fault == std::errc()
             ? std::optional(Scale{std::clamp(tens, -200, 200)})
             : std::nullopt;
}

std::int64_t quantity_of(Field field, int tens) {
  constexpr std::size_t max_length = 100;
  const std::string written = field.is_text() ? field.text() : field.json();
  std::string_view text = written;
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ')));
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative || text.starts_with('+') ? 1 : 0);
  std::string digits(text.substr(0, text.find_first_not_of("0123456789.")));
  const auto scale = scale_of(text.substr(digits.size()));
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    tens -= static_cast<int>(digits.size() - point);
  }
  if (!scale || digits.empty() || digits.find('.') != std::string::npos ||
      text.size() > max_length) {
    field.fail(fmt::format("'{:.60}' is not a quantity; write it like 250m, 1.5, 128Mi, 1k or 1G",
                           written));
  }
  tens += scale->tens;
  mpz_class amount = mpz_class(digits, 10) << scale->twos;
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, std::abs(tens));
  if (negative && amount != 0) {
    field.fail(fmt::format("this must not be negative, but is {}", written));
  }
  amount = tens >= 0 ? mpz_class(amount * power) : mpz_class((amount + power - 1) / power);
  return amount > max_quantity ? max_quantity : amount.get_si();
}

}  // namespace

Quantities quantities_of(Field mapping) {
  Quantities quantities;
  for (const Field field : mapping.members()) {
    quantities[std::string(field.key())] =
        field ? quantity_of(field, field.key() == "cpu" ? 3 : 0) : 0;
  }
  return quantities;
}

void add_to(Quantities& sum, const Quantities& more) {
  for (const auto& [name, amount] : more) {
    sum[name] = std::min(max_quantity, sum[name] + amount);
  }
}

void raise_to(Quantities& most, const Quantities& other) {
  for (const auto& [name, amount] : other) {
    most[name] = std::max(most[name], amount);
  }
}

}  // namespace skerry::kubernetes
