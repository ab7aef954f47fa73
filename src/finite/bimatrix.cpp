#include "finite/bimatrix.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "finite/dense.hpp"
#include "finite/dictionary.hpp"

namespace skerry::finite {
namespace {

/// Side 0 is the mover with fewer strategies.
class Bimatrix {
 public:
  Bimatrix(const Payoffs& payoffs, const Supports& kept, Effort& effort) : kept_(kept) {
    sizes_ = payoffs.table().sizes;
    movers_ = movers_of(sizes_of(kept));
    if (size(0) > size(1)) {
      std::swap(movers_[0], movers_[1]);
    }
    const auto strides = strides_of(sizes_);
    for (int side = 0; side < 2; ++side) {
      const int player = movers_[side];
      lines_[side] = lines_within(strides, kept, player);
      for (const int s : kept[player]) {
        starts_[side].push_back(player * strides.back() + s * strides[player]);
        if (effort.spend(300.0 * size(1 - side))) {
          gather(payoffs, starts_[side].back(), lines_[side], rows_[side].emplace_back());
        }
      }
    }
  }

  [[nodiscard]] int size(int side) const { return static_cast<int>(kept_[movers_[side]].size()); }

  /// For each of a side's strategies, its payoffs against each of the other's.
  [[nodiscard]] const std::vector<Fractions>& rows(int side) const { return rows_[side]; }

  [[nodiscard]] std::size_t index(int side, int own, int other) const {
    return starts_[side][own] + lines_[side][other];
  }

  /// Adds the same to all of a side's payoffs, so that its rows bound a polytope.
  void make_positive() {
    for (std::vector<Fractions>& rows : rows_) {
      Rational least = 0;
      for (const auto& [numerators, denominator] : rows) {
        Rational own(*std::ranges::min_element(numerators), denominator);
        own.canonicalize();
        least = std::min(least, own);
      }
      const Integer shift = 2 - Integer(least);
      for (auto& [numerators, denominator] : rows) {
        for (Integer& numerator : numerators) {
          numerator += shift * denominator;
        }
      }
    }
  }

  /// The mixtures of a side, under the bounds that the other's payoffs set.
  [[nodiscard]] Dictionary polytope(int side, Effort& effort) const {
    return {rows_[1 - side], all_of({size(side)}).front(), effort};
  }

  [[nodiscard]] Profile profile(std::array<std::vector<Integer>, 2> weights) const {
    Profile profile = pure_profile(sizes_, kept_);
    for (int side = 0; side < 2; ++side) {
      const int player = movers_[side];
      profile[player] = spread(std::move(weights[side]), kept_[player], sizes_[player]);
    }
    return profile;
  }

 private:
  const Supports& kept_;
  std::vector<int> sizes_;
  std::vector<int> movers_;
  std::array<std::vector<std::size_t>, 2> starts_;
  std::array<std::vector<std::size_t>, 2> lines_;
  std::array<std::vector<Fractions>, 2> rows_;
};

/// A quick proof that no mixture of `replies` makes all of `support` earn alike: a combination of
/// their payoffs, with weights that sum to zero, that is clearly positive against each reply.
bool clearly_unequal(const Bimatrix& game, const Table& table, const std::vector<int>& support,
                     const std::vector<int>& replies) {
  const std::size_t k = replies.size();
  if (support.size() != k) {
    return false;
  }
  const auto payoff = [&](std::size_t s, std::size_t t) {
    return table.payoffs[game.index(0, support[s], replies[t])];
  };
  std::vector<double> inverse(k * k, 1);
  for (std::size_t t = 0; t < k; ++t) {
    for (std::size_t s = 1; s < k; ++s) {
      inverse[t * k + s] = payoff(s, t) - payoff(0, t);
    }
  }
  if (!invert(inverse, static_cast<int>(k))) {
    return false;
  }
  // The first column is the mixture, and the row of a negative entry has the weights.
  const std::size_t row = std::min_element(inverse.data(), inverse.data() + k) - inverse.data();
  for (std::size_t t = 0; t < k; ++t) {
    double sum = 0;
    double noise = 1e-290;
    for (std::size_t s = 1; s < k; ++s) {
      const double weight = inverse[s * k + row];
      sum += weight * (payoff(s, t) - payoff(0, t));
      noise += 1e-11 * std::abs(weight) * (1e-290 - payoff(s, t) - payoff(0, t));
    }
    if (!(sum > noise)) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::optional<Profile> indifference(const Payoffs& payoffs, const Supports& kept, Effort& effort) {
  const Bimatrix game(payoffs, kept, effort);
  std::array<std::vector<Integer>, 2> weights;
  for (int side = 0; side < 2; ++side) {
    // The unknowns are the probabilities, and then what the other side earns.
    std::vector<std::vector<Integer>> equations;
    for (const auto& [numerators, denominator] : game.rows(1 - side)) {
      equations.push_back(numerators);
      equations.back().insert(equations.back().end(), {-denominator, 0});
    }
    equations.emplace_back(game.size(side) + 2, 1)[game.size(side)] = 0;
    auto solution = effort.spent() ? std::nullopt : solve_exactly(equations, effort);
    if (!solution) {
      return std::nullopt;
    }
    weights[side] = std::move(solution->numerators);
    weights[side].pop_back();
    if (*std::ranges::min_element(weights[side]) < 0) {
      return std::nullopt;
    }
  }
  return game.profile(std::move(weights));
}

std::optional<Profile> pivot_exactly(const Payoffs& payoffs, const Supports& kept, Effort& effort) {
  Bimatrix game(payoffs, kept, effort);
  game.make_positive();
  double allowed = 4.0 * (game.size(0) + game.size(1));
  for (int dropped = 0; !effort.spent(); dropped = (dropped + 1) % game.size(0)) {
    std::array vertices{game.polytope(0, effort), game.polytope(1, effort)};
    for (int pivots = 0, entering = dropped; pivots < allowed && !effort.spent(); ++pivots) {
      const int side = pivots % 2;
      const int leaving = vertices[side].pivot(entering);
      if (leaving == (side == 0 ? dropped : game.size(1) + dropped)) {
        return game.profile({vertices[0].values(), vertices[1].values()});
      }
      entering = across(leaving, game.size(side), game.size(1 - side));
    }
    allowed *= 1.5;
  }
  return std::nullopt;
}

bool each_extreme(const Payoffs& payoffs, const Table& table, const Supports& kept, Effort& effort,
                  const std::function<void(const Profile&)>& visit) {
  Bimatrix game(payoffs, kept, effort);
  if (effort.spent()) {
    return false;
  }
  game.make_positive();
  // As in Avis, Rosenberg, Savani and von Stengel (2010), each vertex of one polytope names the
  // face of the other that would complete it.
  return game.polytope(0, effort).each_vertex([&](const Dictionary& x) {
    const std::vector<int> support = x.support();
    const std::vector<int> replies = x.tight_rows();
    if (support.empty() || clearly_unequal(game, table, support, replies)) {
      return;
    }
    if (Dictionary face(game.rows(0), replies, effort); face.tighten(support)) {
      face.each_vertex([&](const Dictionary& y) {
        visit(game.profile({x.values(), spread(y.values(), replies, game.size(1)).numerators}));
      });
    }
  });
}

}  // namespace skerry::finite
