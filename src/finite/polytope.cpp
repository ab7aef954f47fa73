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
  value_falls_.clear();
  slack_falls_.clear();
  slacks_ = bounds_ = shape_.bounds;
  slack_rates_.resize(shape_.rows);
  stale_ = 0;
  operations_ = 0;
}

void Polytope::reset(const std::vector<double>& bounds) {
  reset();
  bound_falls_.resize(bounds.size());
  std::ranges::transform(bounds, shape_.bounds, bound_falls_.begin(), std::minus{});
  slack_falls_ = bound_falls_;
  slacks_ = bounds_ = bounds;
}

std::size_t Polytope::place_of(int entering) const {
  return std::ranges::find(tight_, entering - shape_.columns) - tight_.begin();
}

/// How fast each value and slack falls as `entering` rises. False if the walk is spoilt.
bool Polytope::find_rates(int entering) {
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
    return false;
  }
  operations_ += static_cast<double>(2 * (k + 4) * (2 * k + shape_.rows) + 500);
  value_rates_.resize(k);
  gathered_.resize(k);
  if (entering < shape_.columns) {
    for (std::size_t t = 0; t < k; ++t) {
      gathered_[t] = entry(tight_[t], entering);
    }
    dot_rows(value_rates_, inverse_.data(), stride_, gathered_);
    std::copy_n(&shape_.matrix[entering * slacks_.size()], shape_.rows, slack_rates_.begin());
  } else {
    const std::size_t place = place_of(entering);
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
  return true;
}

/// Updates the inverse. What leaves is the slack of `leaving_row`, or if that is -1, a variable.
void Polytope::exchange(int entering, int leaving_row, std::size_t leaving_place) {
  const std::size_t place = place_of(entering);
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

    basic_[leaving_place] = entering;
  } else if (leaving_row < 0) {
    if (leaving_place != k - 1) {
      std::copy_n(inverse_row(k - 1), k - 1, inverse_row(leaving_place));
    }
    swap_out(basic_, leaving_place);
  }
  stale_ += std::abs(rate) > risky_pivot || std::abs(rate) * risky_pivot < 1 ? 1000000 : 1;
}

/// What leaves is the slack of `row`, or if that is -1, the basic variable at `value`.
void Polytope::move(int entering, int row, int value, double step) {
  const bool sliding = !slack_falls_.empty();
  descend(values_, value_rates_.data(), step, least_value);
  descend(slacks_, slack_rates_.data(), step, least_value);
  if (sliding) {
    entered_fall_ = row >= 0 ? slack_falls_[row] / slack_rates_[row]
                             : value_falls_[value] / value_rates_[value];
    descend(value_falls_, value_rates_.data(), entered_fall_, -HUGE_VAL);
    descend(slack_falls_, slack_rates_.data(), entered_fall_, -HUGE_VAL);
    (row >= 0 ? slack_falls_[row] : value_falls_[value]) = 0;
  }
  const std::size_t place = row >= 0 ? basic_.size() : value;
  exchange(entering, row, place);
  const auto record = [&](std::vector<double>& values, std::vector<double>& slacks, double amount) {
    if (entering < shape_.columns) {
      values.resize(basic_.size());
      values[place] = amount;
      return;
    }
    slacks[entering - shape_.columns] = amount;
    if (row < 0) {
      swap_out(values, place);
    }
  };
  record(values_, slacks_, step);
  if (sliding) {
    record(value_falls_, slack_falls_, entered_fall_);
  }
}

int Polytope::pivot(int entering) {
  if (!find_rates(entering)) {
    return -1;
  }
  double speed = 0;
  const int value = soonest(values_, value_rates_, speed);
  const int row = soonest(slacks_, slack_rates_, speed);
  if (value < 0 && row < 0) {
    return -1;
  }
  const int leaving = row >= 0 ? shape_.columns + row : basic_[value];
  move(entering, row, value, 1 / speed);
  return leaving;
}

bool Polytope::swap(int entering, int leaving) {
  const int row = std::max(leaving - shape_.columns, -1);
  const auto value = static_cast<int>(std::ranges::find(basic_, leaving) - basic_.begin());
  if (!find_rates(entering) ||
      !(std::abs(row >= 0 ? slack_rates_[row] : value_rates_[value]) > 1e3 * least_pivot)) {
    return false;
  }
  move(entering, row, value, 0);
  return true;
}

int Polytope::obstacle(double& time) const {
  double speed = 1 / time;
  const int value = soonest(values_, value_falls_, speed);
  const int row = soonest(slacks_, slack_falls_, speed);
  if (value < 0 && row < 0) {
    return -1;
  }
  time = 1 / speed;
  return row >= 0 ? shape_.columns + row : basic_[value];
}

void Polytope::slide(double time) {
  descend(bounds_, bound_falls_.data(), time, 0);
  descend(values_, value_falls_.data(), time, least_value);
  descend(slacks_, slack_falls_.data(), time, least_value);
}

void Polytope::reverse() {
  for (std::vector<double>* falls : {&bound_falls_, &value_falls_, &slack_falls_}) {
    std::ranges::transform(*falls, falls->begin(), std::negate{});
  }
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
  solve(bounds_, values_, slacks_);
  if (!slack_falls_.empty()) {
    solve(bound_falls_, value_falls_, slack_falls_);
    for (const int row : tight_) {
      slack_falls_[row] = 0;
    }
  }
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
