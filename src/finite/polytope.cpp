#include "finite/polytope.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "finite/dense.hpp"
#include "finite/vectors.hpp"

namespace skerry::finite {
namespace {

constexpr double least_pivot = 1e-11;
/// A pivot further than this from 1 loses digits that only a refresh brings back.
constexpr double risky_pivot = 1e6;
/// Stands for zero, so that the greatest pivot wins a tie there.
constexpr double least_value = 1e-30;

/// Which value falls to zero soonest, if one does so at more than `speed`, a rate over its value.
int soonest(std::span<const double> values, std::span<const double> rates, double& speed) {
  int found = -1;
  double fastest = speed;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (rates[i] > fastest * values[i] + least_pivot) [[unlikely]] {
      fastest = rates[i] / values[i];
      found = static_cast<int>(i);
    }
  }
  speed = fastest;
  return found;
}

template <class T>
void swap_out(std::vector<T>& items, std::size_t place) {
  items[place] = items.back();
  items.pop_back();
}

}  // namespace

void Polytope::Shape::perturb(int attempt, Effort& effort) {
  constexpr std::array nudges{1e-8, 1e-11, 1e-13, 1e-9, 1e-6};
  nudge = nudges[attempt % nudges.size()];
  bounds.resize(rows);
  for (double& bound : bounds) {
    bound = 1 + nudge * effort.uniform();
  }
}

void Polytope::reset() {
  basic_.clear();
  tight_.clear();
  values_.clear();
  slacks_ = shape_.bounds;
  slack_rates_.resize(shape_.rows);
  stale_ = 0;
  operations_ = 0;
}

/// How fast each value and slack falls. `place` is that of an entering slack among the tight rows.
void Polytope::find_rates(int entering, std::size_t place) {
  const std::size_t k = basic_.size();
  value_rates_.resize(k);
  gathered_.resize(k);
  if (entering < shape_.columns) {
    for (std::size_t t = 0; t < k; ++t) {
      gathered_[t] = entry(tight_[t], entering);
    }
    dot_rows(value_rates_, inverse_.data(), stride_, gathered_);
    std::copy_n(&shape_.matrix[entering * slacks_.size()], shape_.rows, slack_rates_.begin());
  } else {
    for (std::size_t i = 0; i < k; ++i) {
      value_rates_[i] = inverse_row(i)[place];
    }
    std::ranges::fill(slack_rates_, 0);
  }
  std::ranges::transform(value_rates_, gathered_.begin(), std::negate{});
  add_rows(slack_rates_, {shape_.matrix.data(), slacks_.size(), basic_.data()}, gathered_);
  for (const int row : tight_) {
    slack_rates_[row] = 0;
  }
}

/// Updates the inverse. What leaves is the slack of `leaving_row`, or if that is -1, a variable.
void Polytope::exchange(int entering, std::size_t place, int leaving_row,
                        std::size_t leaving_place) {
  const std::size_t k = basic_.size();
  const bool variable_enters = entering < shape_.columns;
  const double rate = leaving_row >= 0 ? slack_rates_[leaving_row] : value_rates_[leaving_place];
  if (leaving_row >= 0) {
    for (std::size_t i = 0; i < k; ++i) {
      gathered_[i] = -entry(leaving_row, basic_[i]);
    }
    row_.assign(k, 0);
    add_rows(row_, {inverse_.data(), stride_}, gathered_);
    if (variable_enters) {
      tight_.push_back(0);
      row_.push_back(0);
    }
    // What leaves takes the column of what enters.
    tight_[place] = leaving_row;
    row_[place] = 1;
    for (std::size_t i = 0; i < k; ++i) {
      inverse_row(i)[place] = 0;
    }
  } else {
    row_.assign(inverse_row(leaving_place), inverse_row(leaving_place) + k);
    if (!variable_enters) {
      swap_out(tight_, place);
      swap_out(row_, place);
      for (std::size_t i = 0; i < k; ++i) {
        inverse_row(i)[place] = inverse_row(i)[k - 1];
      }
    }
  }
  for (double& entry : row_) {
    entry /= rate;
  }
  subtract_outer(inverse_.data(), stride_, value_rates_, row_);
  if (variable_enters) {
    std::ranges::copy(row_, inverse_row(leaving_place));
    basic_.resize(tight_.size());
    values_.resize(tight_.size());
    basic_[leaving_place] = entering;
  } else if (leaving_row < 0) {
    if (leaving_place != k - 1) {
      std::copy_n(inverse_row(k - 1), k - 1, inverse_row(leaving_place));
    }
    swap_out(basic_, leaving_place);
    swap_out(values_, leaving_place);
  }
  stale_ += rate > risky_pivot || rate * risky_pivot < 1 ? 1000000 : 1;
}

int Polytope::pivot(int entering) {
  const std::size_t k = basic_.size();
  if (k == stride_) {
    const std::size_t wider = 2 * stride_ + 8;
    std::vector<double> grown(wider * wider);
    for (std::size_t i = 0; i < k; ++i) {
      std::copy_n(inverse_row(i), k, &grown[i * wider]);
    }
    inverse_ = std::move(grown);
    stride_ = wider;
  }
  if (stale_ > 100 + 8 * k && !refresh()) {
    return -1;
  }
  operations_ += static_cast<double>(2 * (k + 4) * (2 * k + shape_.rows) + 500);
  const std::size_t place = std::ranges::find(tight_, entering - shape_.columns) - tight_.begin();
  find_rates(entering, place);

  double speed = 0;
  const int value = soonest(values_, value_rates_, speed);
  const int row = soonest(slacks_, slack_rates_, speed);
  if (value < 0 && row < 0) {
    return -1;
  }
  const double step = 1 / speed;
  descend(values_, value_rates_.data(), step, least_value);
  descend(slacks_, slack_rates_.data(), step, least_value);
  const int leaving = row >= 0 ? shape_.columns + row : basic_[value];
  const std::size_t leaving_place = row >= 0 ? k : value;
  exchange(entering, place, row, leaving_place);
  (entering < shape_.columns ? values_[leaving_place] : slacks_[entering - shape_.columns]) = step;
  return leaving;
}

void Polytope::solve(std::span<const double> bounds, std::vector<double>& values,
                     std::vector<double>& slacks) const {
  const std::size_t k = basic_.size();
  std::vector<double> residuals(k);
  std::vector<double> changes(k);
  values.assign(k, 0);
  slacks.assign(bounds.begin(), bounds.end());
  for (int refinement = 0; refinement < 2; ++refinement) {
    for (std::size_t t = 0; t < k; ++t) {
      residuals[t] = -slacks[tight_[t]];
    }
    dot_rows(changes, inverse_.data(), stride_, residuals);
    add_rows(slacks, {shape_.matrix.data(), slacks.size(), basic_.data()}, changes);
    std::ranges::transform(values, changes, values.begin(), std::minus{});
  }
}

bool Polytope::refresh() {
  const std::size_t k = basic_.size();
  std::vector<double> core(k * k);
  for (std::size_t t = 0; t < k; ++t) {
    for (std::size_t i = 0; i < k; ++i) {
      core[t * k + i] = entry(tight_[t], basic_[i]);
    }
  }
  if (k == 0 || !invert(core, static_cast<int>(k))) {
    return false;
  }
  for (std::size_t i = 0; i < k; ++i) {
    std::copy_n(&core[i * k], k, inverse_row(i));
  }
  solve(shape_.bounds, values_, slacks_);
  stale_ = 0;
  operations_ += static_cast<double>(3 * k * k * k + 4 * k * shape_.rows + 5000);
  const double worst = std::min(std::ranges::min(values_), std::ranges::min(slacks_));
  descend(values_, values_.data(), 0, least_value);
  descend(slacks_, slacks_.data(), 0, least_value);
  return worst > -1e-5;
}

std::vector<double> Polytope::prices() const {
  std::vector<double> prices(tight_.size());
  add_rows(prices, {inverse_.data(), stride_}, std::vector<double>(basic_.size(), 1));
  return prices;
}

std::vector<double> Polytope::mixture() const {
  std::vector<double> values;
  std::vector<double> slacks;
  solve(std::vector<double>(shape_.rows, 1), values, slacks);
  // Between near duplicates, the perturbed vertex may be the better answer.
  if (!(std::min(std::ranges::min(values), std::ranges::min(slacks)) > -shape_.nudge)) {
    values = values_;
  }
  for (double& value : values) {
    value = value > 1e-15 ? value : 0;
  }
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  std::vector<double> mixture(shape_.columns);
  for (std::size_t i = 0; i < values.size(); ++i) {
    mixture[basic_[i]] = values[i] / sum;
  }
  return mixture;
}

}  // namespace skerry::finite
