#include "finite/dictionary.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace skerry::finite {
namespace {

/// The sign of ab - cd.
int cross(const Integer& a, const Integer& b, const Integer& c, const Integer& d) {
  thread_local Integer difference;
  mpz_mul(difference.get_mpz_t(), a.get_mpz_t(), b.get_mpz_t());
  mpz_submul(difference.get_mpz_t(), c.get_mpz_t(), d.get_mpz_t());
  return sgn(difference);
}

int place_of(const std::vector<int>& list, int item) {
  return static_cast<int>(std::ranges::find(list, item) - list.begin());
}

}  // namespace

Dictionary::Dictionary(const std::vector<Fractions>& rows, std::span<const int> columns,
                       Effort& effort)
    : effort_(&effort),
      variables_(static_cast<int>(columns.size())),
      width_(columns.size() + 1),
      basic_(rows.size()),
      nonbasic_(columns.size()) {
  entries_.reserve((rows.size() + 1) * width_);
  for (const Fractions& row : rows) {
    for (const int column : columns) {
      entries_.push_back(row.numerators[column]);
    }
    entries_.push_back(row.denominator);
  }
  entries_.resize(entries_.size() + width_);
  std::iota(nonbasic_.begin(), nonbasic_.end(), 0);
  std::iota(basic_.begin(), basic_.end(), variables_);
  order_ = basic_;
  effort.spend(100.0 * static_cast<double>(entries_.size()));
}

/// Whether row `a` falls to zero before row `b`.
bool Dictionary::sooner(int a, int b, int column) const {
  const auto compare = [&](int j) {
    return cross(at(a, j), at(b, column), at(b, j), at(a, column));
  };
  int sign = compare(columns());
  for (auto next = order_.begin(); sign == 0 && next != order_.end(); ++next) {
    if (*next == basic_[a] || *next == basic_[b]) {
      return *next == basic_[b];
    }
    const int j = place_of(nonbasic_, *next);
    sign = j < columns() ? compare(j) : 0;
  }
  return sign < 0;
}

/// There is one, because the polytope is bounded.
int Dictionary::leaving_row(int column) const {
  int found = -1;
  for (int row = 0; row < rows(); ++row) {
    if (at(row, column) > 0 && (found < 0 || sooner(row, found, column))) {
      found = row;
    }
  }
  return found;
}

void Dictionary::exchange(const Dictionary& from, int row, int column) {
  Integer pivot = from.at(row, column);
  Integer product;
  for (int i = 0; i <= rows(); ++i) {
    for (int j = 0; j <= columns(); ++j) {
      if (i == row) {
        at(i, j) = from.at(i, j);
      } else if (j != column) {
        mpz_mul(product.get_mpz_t(), from.at(i, j).get_mpz_t(), pivot.get_mpz_t());
        mpz_submul(product.get_mpz_t(), from.at(i, column).get_mpz_t(),
                   from.at(row, j).get_mpz_t());
        mpz_divexact(at(i, j).get_mpz_t(), product.get_mpz_t(), from.determinant_.get_mpz_t());
      }
    }
    at(i, column) = -from.at(i, column);
  }
  at(row, column) = from.determinant_;
  determinant_.swap(pivot);
  basic_ = from.basic_;
  nonbasic_ = from.nonbasic_;
  std::swap(basic_[row], nonbasic_[column]);
  const auto limbs = static_cast<double>(mpz_size(determinant_.get_mpz_t()));
  effort_->spend(static_cast<double>(entries_.size()) * (120 + 6 * limbs * (limbs + 3)));
}

int Dictionary::pivot(int entering) {
  const int column = place_of(nonbasic_, entering);
  exchange(*this, leaving_row(column), column);
  return nonbasic_[column];
}

bool Dictionary::tighten(std::span<const int> rows) {
  const int objective = this->rows();
  for (const int row : rows) {
    for (int j = 0; j <= columns(); ++j) {
      at(objective, j) -= at(row, j);
    }
  }
  while (!effort_->spent()) {
    const Integer* const costs = &at(objective, 0);
    const auto column = static_cast<int>(std::min_element(costs, costs + columns()) - costs);
    if (costs[column] >= 0) {
      break;
    }
    exchange(*this, leaving_row(column), column);
  }
  if (effort_->spent() || at(objective, columns()) != 0) {
    return false;
  }
  // Raising anything that has a cost would leave the face.
  int kept = 0;
  for (int j = 0; j <= columns(); ++j) {
    if (at(objective, j) == 0) {
      for (int i = 0; i <= objective; ++i) {
        at(i, kept).swap(at(i, j));
      }
      if (j < columns()) {
        nonbasic_[kept++] = nonbasic_[j];
      }
    }
  }
  nonbasic_.resize(kept);
  return true;
}

/// Whether the simplex method, with Bland's rule, would undo this pivot.
bool Dictionary::leads_back(int row, int column) const {
  for (int j = 0; j < columns(); ++j) {
    if (j != column && nonbasic_[j] < basic_[row] &&
        cross(at(rows(), j), at(row, column), at(rows(), column), at(row, j)) < 0) {
      return false;
    }
  }
  return true;
}

bool Dictionary::each_vertex(const std::function<void(const Dictionary&)>& visit) {
  // An objective that is greatest here alone makes this the root of a tree of all the vertices.
  std::fill_n(&at(rows(), 0), columns(), determinant_);
  at(rows(), columns()) = 0;
  order_ = basic_;

  // A dictionary for each level saves the pivot back, as far as memory allows.
  const std::size_t deepest = 1'000'000 / entries_.size();
  struct Turn {
    int row;
    int column;
  };
  std::vector<Turn> turns;
  std::vector<Dictionary> levels{*this};
  const auto level = [&](std::size_t depth) -> Dictionary& {
    return levels[std::min(depth, deepest)];
  };
  std::set<std::vector<bool>> degenerate;  // Each has many bases.
  for (int column = 0; !effort_->spent();) {
    const std::size_t depth = turns.size();
    if (levels.size() <= std::min(depth + 1, deepest)) {
      levels.push_back(*this);
    }
    Dictionary& here = level(depth);
    if (column == 0) {
      const std::vector<bool> above = here.positive();
      if (std::ranges::count(above, true) == rows() || degenerate.insert(above).second) {
        visit(here);
      }
    }
    if (column == columns()) {
      if (turns.empty()) {
        return !effort_->spent();
      }
      if (depth > deepest) {
        here.exchange(here, turns.back().row, turns.back().column);
      }
      column = turns.back().column + 1;
      turns.pop_back();
    } else if (const int row = here.at(rows(), column) > 0 ? here.leaving_row(column) : -1;
               row >= 0 && here.leads_back(row, column)) {
      level(depth + 1).exchange(here, row, column);
      turns.push_back({row, column});
      column = 0;
    } else {
      ++column;
    }
  }
  return false;
}

std::vector<bool> Dictionary::positive() const {
  std::vector<bool> above(variables_ + rows());
  for (int row = 0; row < rows(); ++row) {
    above[basic_[row]] = at(row, columns()) > 0;
  }
  return above;
}

std::vector<Integer> Dictionary::values() const {
  std::vector<Integer> values(variables_);
  for (int row = 0; row < rows(); ++row) {
    if (basic_[row] < variables_) {
      values[basic_[row]] = at(row, columns());
    }
  }
  return values;
}

std::vector<int> Dictionary::support() const {
  std::vector<bool> above = positive();
  above.resize(variables_);
  return support_of(above);
}

std::vector<int> Dictionary::tight_rows() const {
  std::vector<bool> tight = positive();
  tight.erase(tight.begin(), tight.begin() + variables_);
  tight.flip();
  return support_of(tight);
}

}  // namespace skerry::finite
