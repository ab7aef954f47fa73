// A game of strictly opposed players is a linear programme: the greatest sum of x with Mx <= 1.
// This is the simplex method, with Harris's Devex pricing (1973).
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "finite/methods.hpp"
#include "finite/polytope.hpp"
#include "finite/vectors.hpp"

namespace skerry::finite {
namespace {

/// The second mover's payoffs in the zero-sum game that has the same best replies, if there is one.
std::optional<Polytope::Shape> zero_sum_form(const Regrets& game, int first, int second) {
  const std::size_t m = game.sizes()[first];
  const std::size_t n = game.sizes()[second];
  const auto a = [&, own = game.of(first)](std::size_t i, std::size_t j) { return own[j * m + i]; };
  const auto b = [&, own = game.of(second)](std::size_t i, std::size_t j) {
    return own[i * n + j];
  };
  // What is left of a payoff without the terms that depend on one strategy alone.
  const auto joint = [](const auto& f, std::size_t i, std::size_t j) {
    return f(i, j) - f(i, 0) - f(0, j) + f(0, 0);
  };
  const double noise_a = 1e-12 * game.greatest_loss(first);
  const double noise_b = 1e-12 * game.greatest_loss(second);
  double greatest = 0;
  double ratio = 0;
  for (std::size_t i = 1; i < m; ++i) {
    for (std::size_t j = 1; j < n; ++j) {
      const double x = joint(a, i, j);
      const double y = joint(b, i, j);
      if (x * y > 0 && std::abs(x) > noise_a && std::abs(y) > noise_b) {
        return std::nullopt;
      }
      if (std::abs(x) > greatest) {
        greatest = std::abs(x);
        ratio = -y / x;
      }
    }
  }
  Polytope::Shape shape{static_cast<int>(n), static_cast<int>(m)};
  for (std::size_t i = 0; i < m; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      if (!(ratio > 0) ||
          std::abs(ratio * joint(a, i, j) + joint(b, i, j)) > ratio * noise_a + noise_b) {
        return std::nullopt;
      }
      shape.matrix.push_back(b(i, j) - b(i, 0) - ratio * a(i, 0));
    }
  }
  const auto [least, most] = std::ranges::minmax(shape.matrix);
  for (double& entry : shape.matrix) {
    entry = 1 + (entry - least) / (most - least);
  }
  return shape;
}

class Programme {
 public:
  explicit Programme(const Polytope::Shape& shape)
      : shape_(shape), vertex_(shape), by_rows_(shape.matrix.size()) {
    const std::size_t rows = shape.rows;
    for (std::size_t i = 0; i < shape.matrix.size(); ++i) {
      by_rows_[i % rows * shape.columns + i / rows] = shape.matrix[i];
    }
  }

  /// False if it did not reach the optimum.
  bool solve(Effort& effort) {
    vertex_.reset();
    price();
    weights_.assign(gains_.size(), 1);
    bool fresh = false;
    for (std::size_t pivots = 0; pivots < 100 * gains_.size(); ++pivots) {
      const double before = vertex_.operations();
      const int entering = steepest();
      if (entering < 0 && fresh) {
        return true;
      }
      fresh = entering < 0;
      if (fresh ? !vertex_.refresh() : !enter(entering)) {
        return false;
      }
      if (fresh || pivots % 64 == 63) {
        price();
      }
      if (!effort.spend(1.5 * (vertex_.operations() - before))) {
        return false;
      }
    }
    return false;
  }

  [[nodiscard]] const Polytope& vertex() const { return vertex_; }

 private:
  /// Spreads rates for the tight rows' slacks to all that is at zero, and adds them to `rates`.
  void spread(std::span<const double> tight_rates, std::vector<double>& rates) const {
    const std::size_t columns = shape_.columns;
    add_rows(std::span(rates).first(columns), {by_rows_.data(), columns, vertex_.tight().data()},
             tight_rates);
    for (std::size_t t = 0; t < tight_rates.size(); ++t) {
      rates[columns + vertex_.tight()[t]] = tight_rates[t];
    }
    for (const int variable : vertex_.basic()) {
      rates[variable] = 0;
    }
  }

  void price() {
    std::vector<double> prices = vertex_.prices();
    std::ranges::transform(prices, prices.begin(), std::negate{});
    gains_.assign(shape_.columns, 1);
    gains_.resize(shape_.columns + shape_.rows);
    spread(prices, gains_);
  }

  [[nodiscard]] int steepest() const {
    int found = -1;
    double best = 0;
    for (std::size_t j = 0; j < gains_.size(); ++j) {
      if (gains_[j] * std::abs(gains_[j]) > best * weights_[j] && gains_[j] > 1e-13) {
        best = gains_[j] * gains_[j] / weights_[j];
        found = static_cast<int>(j);
      }
    }
    return found;
  }

  bool enter(int entering) {
    const int leaving = vertex_.pivot(entering);
    if (leaving < 0) {
      return false;
    }
    row_.assign(gains_.size(), 0);
    if (const std::size_t columns = shape_.columns; entering >= shape_.columns) {
      std::copy_n(&by_rows_[(entering - columns) * columns], columns, row_.begin());
    }
    spread(vertex_.last_row(), row_);
    const double gain = std::exchange(gains_[entering], 0);
    const double weight = weights_[entering];
    weights_[leaving] = 1;
    for (std::size_t j = 0; j < gains_.size(); ++j) {
      gains_[j] -= gain * row_[j];
      weights_[j] = std::max(weights_[j], row_[j] * row_[j] * weight);
    }
    if (weight > 1e6) {
      std::ranges::fill(weights_, 1);
    }
    return true;
  }

  const Polytope::Shape& shape_;
  Polytope vertex_;
  std::vector<double> by_rows_;
  std::vector<double> gains_;    ///< To the sum, from raising each variable or slack.
  std::vector<double> weights_;  ///< Estimates of the squared length of each edge.
  std::vector<double> row_;
};

}  // namespace

bool simplex(const Regrets& game, Effort& effort, const Judge& judge) {
  constexpr int attempts = 3;
  const std::vector<int> movers = movers_of(game.sizes());
  auto shape = zero_sum_form(game, movers[0], movers[1]);
  if (!shape) {
    return false;
  }
  Programme programme(*shape);
  for (int attempt = 0; attempt < attempts && !effort.spent(); ++attempt) {
    shape->perturb(attempt, effort);
    if (!programme.solve(effort)) {
      continue;
    }
    const Polytope& vertex = programme.vertex();
    Candidate candidate{Mixed(game.players(), {1}), Supports(game.players(), {0})};
    candidate.profile[movers[0]] = vertex.mixture();
    candidate.supports[movers[0]] = vertex.basic();
    candidate.supports[movers[1]] = vertex.tight();
    std::vector<double> prices = vertex.prices();
    std::ranges::replace_if(prices, [](double price) { return price < 1e-14; }, 0);
    const double sum = std::accumulate(prices.begin(), prices.end(), 0.0);
    candidate.profile[movers[1]].assign(shape->rows, 0);
    for (std::size_t t = 0; t < prices.size(); ++t) {
      candidate.profile[movers[1]][vertex.tight()[t]] = prices[t] / sum;
    }
    if (judge(candidate)) {
      return true;
    }
  }
  return false;
}

}  // namespace skerry::finite
