// Payoffs and probabilities as rational numbers.
#pragma once

#include <gmpxx.h>

#include <optional>
#include <span>
#include <vector>

#include "finite/effort.hpp"
#include "finite/payoffs.hpp"

namespace skerry::finite {

using Integer = mpz_class;
using Rational = mpq_class;

/// Numbers over one positive denominator, which spares a greatest common divisor at each step.
struct Fractions {
  std::vector<Integer> numerators;
  Integer denominator = 1;
};

/// Each player's probabilities, which sum to 1.
using Profile = std::vector<Fractions>;

Rational exactly(const Numeral& numeral);
/// The shortest decimal that gives this double.
Rational exactly(double value);

/// The payoffs at `first` plus each of `offsets`.
void gather(const Payoffs& payoffs, std::size_t first, std::span<const std::size_t> offsets,
            Fractions& into);

/// In proportion to `weights`, which are not negative and not all zero.
Fractions in_proportion(std::vector<Integer> weights);
Fractions in_proportion(const std::vector<Rational>& weights);

/// `weights` for `strategies`, and nothing for the rest of `size`.
Fractions spread(std::vector<Integer> weights, std::span<const int> strategies, int size);

/// Everybody plays the first of its `supports`.
Profile pure_profile(const std::vector<int>& sizes, const Supports& supports);
Supports supports_of(const Profile& profile);

/// The double nearest to a quotient.
double nearest(const Integer& numerator, const Integer& denominator);
inline double nearest(const Rational& value) { return nearest(value.get_num(), value.get_den()); }

/// Each payoff less the best against the same rivals. The subtraction is exact, so no offset costs
/// digits, and two payoffs against the same rivals compare just as the exact ones do.
Table sharpened(const Payoffs& payoffs, Effort& effort);

/// The solution of a square system, each of whose rows ends with its right-hand side. None if it is
/// singular, or the effort runs out.
std::optional<Fractions> solve_exactly(const std::vector<std::vector<Integer>>& rows,
                                       Effort& effort);

}  // namespace skerry::finite
