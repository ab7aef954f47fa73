#include "finite/exact.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

namespace skerry::finite {
namespace {

void set(const Numeral& numeral, Integer& numerator, Integer& denominator) {
  if (constexpr std::size_t word_digits = 19; numeral.count() <= word_digits) {
    numerator = numeral.digits;
  } else {
    numerator.set_str(std::string(numeral.whole).append(numeral.decimals), 10);
  }
  if (!numeral.denominator.empty()) {
    denominator.set_str(std::string(numeral.denominator), 10);
    return;
  }
  mpz_ui_pow_ui(denominator.get_mpz_t(), 10, std::abs(numeral.exponent));
  if (numeral.exponent > 0) {
    numerator *= denominator;
    denominator = 1;
  }
}

/// The fraction is not in its lowest terms.
void set(double value, std::optional<std::string_view> spelling, Integer& numerator,
         Integer& denominator) {
  if (!spelling && std::abs(value) < 1e15 && value == std::trunc(value)) {
    numerator = static_cast<long>(value);
    denominator = 1;
    return;
  }
  std::array<char, 32> text{};
  if (!spelling) {
    spelling.emplace(text.data(), std::to_chars(text.data(), text.data() + text.size(), value,
                                                std::chars_format::scientific)
                                      .ptr);
  }
  set(scan_numeral(*spelling).value_or(Numeral{}), numerator, denominator);
  if (value < 0) {
    numerator = -numerator;
  }
}

void widen(Integer& multiple, const Integer& divisor) {
  if (mpz_divisible_p(multiple.get_mpz_t(), divisor.get_mpz_t()) == 0) {
    multiple = lcm(multiple, divisor);
  }
}

}  // namespace

Rational exactly(const Numeral& numeral) {
  Rational value;
  set(numeral, value.get_num(), value.get_den());
  value.canonicalize();
  return numeral.negative ? Rational(-value) : value;
}

Rational exactly(double value) {
  Rational exact;
  set(value, std::nullopt, exact.get_num(), exact.get_den());
  exact.canonicalize();
  return exact;
}

void gather(const Payoffs& payoffs, std::size_t first, std::span<const std::size_t> offsets,
            Fractions& into) {
  thread_local std::vector<Integer> denominators;  // Allocating them costs more than the rest.
  denominators.resize(std::max(denominators.size(), offsets.size()));
  into.numerators.resize(offsets.size());
  into.denominator = 1;
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    const std::size_t index = first + offsets[i];
    set(payoffs.table().payoffs[index], payoffs.spelling(index), into.numerators[i],
        denominators[i]);
    widen(into.denominator, denominators[i]);
  }
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    if (denominators[i] != into.denominator) {
      denominators[i] = into.denominator / denominators[i];
      into.numerators[i] *= denominators[i];
    }
  }
}

Fractions in_proportion(std::vector<Integer> weights) {
  Fractions shares{std::move(weights), 0};
  for (const Integer& weight : shares.numerators) {
    shares.denominator += weight;
  }
  return shares;
}

Fractions in_proportion(const std::vector<Rational>& weights) {
  Integer multiple = 1;
  for (const Rational& weight : weights) {
    widen(multiple, weight.get_den());
  }
  std::vector<Integer> whole;
  whole.reserve(weights.size());
  for (const Rational& weight : weights) {
    whole.emplace_back(multiple / weight.get_den() * weight.get_num());
  }
  return in_proportion(std::move(whole));
}

Fractions spread(std::vector<Integer> weights, std::span<const int> strategies, int size) {
  std::vector<Integer> all(size);
  for (std::size_t i = 0; i < strategies.size(); ++i) {
    all[strategies[i]] = std::move(weights[i]);
  }
  return in_proportion(std::move(all));
}

Profile pure_profile(const std::vector<int>& sizes, const Supports& supports) {
  Profile profile;
  for (std::size_t player = 0; player < sizes.size(); ++player) {
    profile.push_back(spread({1}, std::span(supports[player]).first(1), sizes[player]));
  }
  return profile;
}

Supports supports_of(const Profile& profile) {
  Supports supports;
  for (const Fractions& own : profile) {
    supports.push_back(support_of(own.numerators));
  }
  return supports;
}

double nearest(const Integer& numerator, const Integer& denominator) {
  if (numerator == 0) {
    return 0;
  }
  // A quotient of over 60 bits, made odd if there is a remainder, rounds as the exact one does.
  const auto bits = [](const Integer& n) {
    return static_cast<int>(mpz_sizeinbase(n.get_mpz_t(), 2));
  };
  const int shift = 61 + bits(denominator) - bits(numerator);
  Integer quotient = abs(numerator) << std::max(shift, 0);
  Integer remainder = denominator << std::max(-shift, 0);
  mpz_tdiv_qr(quotient.get_mpz_t(), remainder.get_mpz_t(), quotient.get_mpz_t(),
              remainder.get_mpz_t());
  const auto odd = static_cast<double>(quotient.get_ui() | (remainder != 0 ? 1U : 0U));
  return sgn(numerator) * std::ldexp(odd, -shift);
}

Table sharpened(const Payoffs& payoffs, Effort& effort) {
  Table table = payoffs.table();
  const auto strides = strides_of(table.sizes);
  Fractions exact;
  for (std::size_t player = 0; player < table.sizes.size(); ++player) {
    std::vector<std::size_t> offsets;
    std::vector<int> order;
    for (int s = 0; s < table.sizes[player]; ++s) {
      offsets.push_back(player * strides.back() + s * strides[player]);
      order.push_back(s);
    }
    any_line(strides, player, [&](std::size_t line) {
      gather(payoffs, line, offsets, exact);
      const std::vector<Integer>& values = exact.numerators;
      std::ranges::sort(order, [&](int a, int b) { return values[a] > values[b]; });
      double loss = 0;
      for (std::size_t rank = 0; rank < order.size(); ++rank) {
        if (rank > 0 && values[order[rank]] != values[order[rank - 1]]) {
          loss = std::max(nearest(values[order[0]] - values[order[rank]], exact.denominator),
                          std::nextafter(loss, HUGE_VAL));
        }
        table.payoffs[line + offsets[order[rank]]] = -loss;
      }
      return !effort.spend(500.0 * table.sizes[player]);
    });
  }
  return table;
}

}  // namespace skerry::finite
