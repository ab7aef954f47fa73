#include "finite/regrets.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "finite/vectors.hpp"

namespace skerry::finite {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The median of a sample of the losses, so that a few penalties do not hide the rest.
double typical_loss(std::span<const double> values, double greatest) {
  constexpr std::size_t samples = 127;

  std::vector<double> losses;
  for (std::size_t i = 0; i < std::min(samples, values.size()); ++i) {
    if (const double loss = -values[scattered(i, values.size())]; loss > 0 && loss <= greatest) {
      losses.push_back(loss);
    }
  }
  if (losses.empty()) {
    return greatest > 0 ? greatest : 1;
  }
  const auto middle = losses.begin() + std::ssize(losses) / 2;
  std::ranges::nth_element(losses, middle);
  return std::max(*middle, greatest * 1e-100);
}

}  // namespace

Regrets::Regrets(const Table& table)
    : sizes_(table.sizes),
      profiles_(table.payoffs.size() / sizes_.size()),
      values_(table.payoffs.size()) {
  const auto strides = strides_of(sizes_);
  for (std::size_t player = 0; player < sizes_.size(); ++player) {
    const int size = sizes_[player];
    firsts_.push_back(firsts_.back() + size);
    const std::span own = std::span(values_).subspan(player * profiles_, profiles_);
    const double* const payoffs = &table.payoffs[player * profiles_];
    const std::size_t stride = strides[player];
    double* out = own.data();
    double greatest = 0;
    any_line(strides, player, [&](std::size_t line) {
      double best = -infinity;
      double worst = infinity;
      for (int s = 0; s < size; ++s) {
        const double half = payoffs[line + s * stride] / 2;  // So that no difference overflows.
        out[s] = -infinity;
        if (std::isfinite(half)) {
          out[s] = half;
          best = std::max(best, half);
          worst = std::min(worst, half);
        }
      }
      for (int s = 0; s < size; ++s) {
        out[s] = best > -infinity ? out[s] - best : 0;
      }
      greatest = std::max(greatest, best - worst);
      out += size;
      return false;
    });
    const double unit = typical_loss(own, greatest);
    const double undefined = -1e3 * std::max(1.0, greatest / unit);
    bool defined = true;
    for (double& value : own) {
      defined = defined && value > -infinity;
      value = std::max(value / unit, undefined);
    }
    greatest_.push_back(defined ? greatest / unit : -undefined);
  }
}

Regrets Regrets::capped(double limit) const {
  Regrets mild = *this;
  for (double& value : mild.values_) {
    value = std::max(value, -limit);
  }
  for (double& loss : mild.greatest_) {
    loss = std::min(loss, limit);
  }
  return mild;
}

/// Averages out the slowest axis of `block`, which is that of `rival`.
const double* Regrets::average(const double* block, std::size_t& size, int rival,
                               std::span<const double> point, double*& room) const {
  if (sizes_[rival] == 1) {
    return block;
  }
  size /= sizes_[rival];
  const std::span sum(room, size);
  const auto weights = point.subspan(firsts_[rival], sizes_[rival]);
  std::ranges::fill(sum, 0);
  add_rows(sum, {block, size}, weights);
  const std::size_t used = weights.size() - std::ranges::count(weights, 0);
  operations_ += static_cast<double>(2 * size * used + 50);
  room += size;
  return sum.data();
}

double Regrets::expect(std::span<const double> point, std::span<double> earnings,
                       std::vector<double>* slopes) const {
  const std::size_t total = strategies();
  room_.resize(2 * profiles_);
  operations_ = 0;
  if (slopes != nullptr) {
    slopes->assign(total * total, 0);
  }
  for (int player = 0; player < players(); ++player) {
    const double* block = of(player).data();
    std::size_t size = profiles_;
    double* room = room_.data();
    for (int rival = players() - 1; rival >= 0; --rival) {
      if (rival == player || sizes_[rival] == 1) {
        continue;
      }
      for (int s = 0; slopes != nullptr && s < sizes_[rival]; ++s) {
        std::size_t part = size / sizes_[rival];
        const double* slice = block + s * part;
        double* spare = room;
        for (int other = rival - 1; other >= 0; --other) {
          slice = other == player ? slice : average(slice, part, other, point, spare);
        }
        std::copy_n(slice, part, &(*slopes)[(firsts_[rival] + s) * total + firsts_[player]]);
      }
      block = average(block, size, rival, point, room);
    }
    std::copy_n(block, size, &earnings[firsts_[player]]);
  }
  return operations_;
}

double Regrets::regret(const Mixed& profile) const {
  std::vector<double> earnings(strategies());
  expect(joined(profile), earnings);
  double regret = 0;
  for (int player = 0; player < players(); ++player) {
    const auto own = std::span(earnings).subspan(firsts_[player], sizes_[player]);
    const double best = std::ranges::max(own);
    double gain = 0;
    for (int s = 0; s < sizes_[player]; ++s) {
      gain += profile[player][s] * (best - own[s]);
    }
    if (std::isnan(gain)) {
      return infinity;
    }
    regret = std::max(regret, gain / std::max(1.0, -best));
  }
  return regret;
}

Mixed Regrets::split(std::span<const double> point) const {
  Mixed profile;
  for (int player = 0; player < players(); ++player) {
    profile.emplace_back(point.begin() + firsts_[player], point.begin() + firsts_[player + 1]);
  }
  return profile;
}

std::vector<double> joined(const Mixed& profile) {
  std::vector<double> point;
  for (const auto& probabilities : profile) {
    point.insert(point.end(), probabilities.begin(), probabilities.end());
  }
  return point;
}

}  // namespace skerry::finite
