// Dixon's method (1982) solves a system of integers a digit at a time, in the base of a prime. It
// factors once, in machine words, where elimination would multiply numbers as long as the answer.
#include <algorithm>
#include <bit>
#include <numeric>

#include "finite/exact.hpp"

namespace skerry::finite {
namespace {

using Word = std::uint64_t;
__extension__ using Wide = __int128;
using Equations = std::vector<std::vector<Integer>>;

/// Words of this size leave room in a `Wide` for a sum of 8,000 products.
constexpr int word_bits = 57;
constexpr Word prime = (Word{1} << word_bits) - 13;

Wide dot(const std::int64_t* a, const std::int64_t* b, std::size_t count) {
  Wide sum = 0;
  for (std::size_t i = 0; i < count; ++i) {
    sum += Wide{a[i]} * b[i];
  }
  return sum;
}

std::int64_t reduced(Wide value) {
  const auto rest = static_cast<std::int64_t>(value % prime);
  return rest < 0 ? rest + static_cast<std::int64_t>(prime) : rest;
}

std::int64_t reduced(const Integer& value) {
  return static_cast<std::int64_t>(mpz_fdiv_ui(value.get_mpz_t(), prime));
}

std::size_t bits_of(const Integer& value) { return mpz_sizeinbase(value.get_mpz_t(), 2); }

/// LU factors modulo the prime.
class Residues {
 public:
  bool factor(const Equations& rows, Effort& effort) {
    n_ = rows.size();
    lu_.resize(n_ * n_);
    order_.resize(n_);
    std::iota(order_.begin(), order_.end(), 0);
    std::vector<std::int64_t> column(n_);
    for (std::size_t j = 0; j < n_; ++j) {
      for (std::size_t i = 0; i < n_; ++i) {
        column[i] =
            reduced(reduced(rows[order_[i]][j]) - dot(row(i), column.data(), std::min(i, j)));
      }
      std::size_t pivot = j;
      while (pivot < n_ && column[pivot] == 0) {
        ++pivot;
      }
      if (pivot == n_ || !effort.spend(static_cast<double>(n_ * (2 * j + 100)))) {
        return false;
      }
      if (pivot != j) {
        std::swap_ranges(row(j), row(j) + j, row(pivot));
        std::swap(order_[j], order_[pivot]);
        std::swap(column[j], column[pivot]);
      }
      Integer inverse = column[j];
      mpz_invert(inverse.get_mpz_t(), inverse.get_mpz_t(), Integer(prime).get_mpz_t());
      column[j] = inverse.get_si();
      for (std::size_t i = 0; i < n_; ++i) {
        row(i)[j] = i > j ? reduced(Wide{column[i]} * column[j]) : column[i];
      }
    }
    return true;
  }

  void solve(const std::vector<Integer>& right, std::vector<std::int64_t>& x) {
    for (std::size_t i = 0; i < n_; ++i) {
      x[i] = reduced(reduced(right[order_[i]]) - dot(row(i), x.data(), i));
    }
    for (std::size_t i = n_; i-- > 0;) {
      const Wide rest = reduced(x[i] - dot(row(i) + i + 1, x.data() + i + 1, n_ - i - 1));
      x[i] = reduced(rest * row(i)[i]);
    }
  }

 private:
  std::int64_t* row(std::size_t i) { return &lu_[i * n_]; }

  std::size_t n_ = 0;
  std::vector<std::int64_t> lu_;  ///< The diagonal holds inverses.
  std::vector<std::size_t> order_;
};

/// An equation's coefficients as rows of words, the lowest first.
std::vector<std::int64_t> words_of(const std::vector<Integer>& equation) {
  const std::size_t n = equation.size() - 1;
  std::vector<std::int64_t> words;
  Integer rest;
  for (std::size_t j = 0; j < n; ++j) {
    rest = abs(equation[j]);
    for (std::size_t place = 0; rest != 0; ++place, rest >>= word_bits) {
      words.resize(std::max(words.size(), (place + 1) * n));
      words[place * n + j] =
          sgn(equation[j]) * static_cast<std::int64_t>(rest.get_ui() % (Word{1} << word_bits));
    }
  }
  return words;
}

/// The small fractions that are `residues` modulo `modulus`, if there are such.
std::optional<Fractions> reconstruct(const std::vector<Integer>& residues, const Integer& modulus) {
  const Integer bound = sqrt(modulus / 2);
  Fractions found;
  Integer quotient;
  for (const Integer& residue : residues) {
    Integer earlier = modulus;
    Integer numerator = residue * found.denominator % modulus;
    Integer earlier_factor = 0;
    Integer factor = 1;
    while (numerator > bound) {
      mpz_fdiv_qr(quotient.get_mpz_t(), earlier.get_mpz_t(), earlier.get_mpz_t(),
                  numerator.get_mpz_t());
      mpz_submul(earlier_factor.get_mpz_t(), quotient.get_mpz_t(), factor.get_mpz_t());
      earlier.swap(numerator);
      earlier_factor.swap(factor);
    }
    numerator *= sgn(factor);
    factor = abs(factor);
    found.denominator *= factor;
    if (found.denominator > bound) {
      return std::nullopt;
    }
    for (std::size_t i = 0; factor != 1 && i < found.numerators.size(); ++i) {
      found.numerators[i] *= factor;
    }
    found.numerators.push_back(std::move(numerator));
  }
  return found;
}

bool satisfies(const Fractions& x, const Equations& rows) {
  return std::ranges::all_of(rows, [&](const std::vector<Integer>& row) {
    Integer rest = row.back() * x.denominator;
    for (std::size_t j = 0; j < rows.size(); ++j) {
      mpz_submul(rest.get_mpz_t(), row[j].get_mpz_t(), x.numerators[j].get_mpz_t());
    }
    return rest == 0;
  });
}

}  // namespace

std::optional<Fractions> solve_exactly(const Equations& rows, Effort& effort) {
  const std::size_t n = rows.size();
  Residues factors;
  if (!factors.factor(rows, effort)) {
    return std::nullopt;
  }
  std::vector<std::vector<std::int64_t>> words;
  std::vector<Integer> right;
  std::size_t determinant_bits = 0;  // Hadamard's bound.
  for (const std::vector<Integer>& row : rows) {
    words.push_back(words_of(row));
    right.push_back(row.back());
    std::size_t widest = 0;
    for (const Integer& entry : row) {
      widest = std::max(widest, bits_of(entry));
    }
    determinant_bits += widest + std::bit_width(n) / 2 + 1;
  }
  const std::size_t enough = 2 * determinant_bits / (word_bits - 1) + 2;

  std::vector<std::int64_t> digits(n);
  std::vector<Integer> residues(n);
  Integer modulus = 1;
  Integer part;
  for (std::size_t step = 1, next_look = 1; effort.spend(static_cast<double>(n * (8 * n + 400)));
       ++step) {
    factors.solve(right, digits);
    for (std::size_t i = 0; i < n; ++i) {
      mpz_addmul_ui(residues[i].get_mpz_t(), modulus.get_mpz_t(), digits[i]);
      for (std::size_t place = 0; place * n < words[i].size(); ++place) {
        const Wide sum = dot(&words[i][place * n], digits.data(), n);
        part = static_cast<long>(sum >> 64);
        part <<= 64;
        part += static_cast<Word>(sum);
        part <<= place * word_bits;
        right[i] -= part;
      }
      mpz_divexact_ui(right[i].get_mpz_t(), right[i].get_mpz_t(), prime);
    }
    modulus *= prime;
    // A game with structure has short fractions, long before the bound.
    if (step == next_look) {
      if (auto x = reconstruct(residues, modulus); x && (step == enough || satisfies(*x, rows))) {
        return x;
      }
      next_look = std::min(3 * step, enough);
    }
  }
  return std::nullopt;
}

}  // namespace skerry::finite
