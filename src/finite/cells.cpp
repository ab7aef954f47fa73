// A cell is a small simplex of mixtures for each player. Payoffs are linear in each player's
// mixture, so over a cell they lie between their values at its corners. So does one step of
// Newton's method with a fixed matrix, which every root survives: Krawczyk's test, with exact
// ranges.
#include "finite/cells.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "finite/dense.hpp"
#include "finite/vectors.hpp"

namespace skerry::finite {
namespace {

/// Covers all rounding, in payoffs scaled to at most 1 and in the corners of cells.
constexpr double margin = 2e-13;
constexpr double tiny = 1e-9;

using Vector = std::vector<double>;
/// For each player, the corners of its simplex, each with a probability for all of its support.
using Cell = std::vector<Vector>;

class Isolator {
 public:
  Isolator(const Table& table, const Supports& supports, Effort& effort)
      : sizes_(table.sizes), supports_(supports), effort_(effort), counts_(sizes_of(supports)) {
    const auto strides = strides_of(sizes_);
    for (std::size_t player = 0; player < sizes_.size(); ++player) {
      firsts_.push_back(firsts_.back() + counts_[player] - 1);
      Vector& own = payoffs_.emplace_back();
      for (const std::size_t line : lines_within(strides, supports, player)) {
        for (int s = 0; s < sizes_[player]; ++s) {
          own.push_back(table.payoffs[player * strides.back() + line + s * strides[player]]);
        }
      }
      const double scale = std::max(-std::ranges::min(own), 1e-300);
      std::ranges::transform(own, own.begin(), [&](double payoff) { return payoff / scale; });
    }
    earnings_ = payoffs_;
  }

  bool run(const std::function<bool(const Mixed&)>& account_for) {
    constexpr int max_small_cells = 400;
    std::vector<Cell> cells(1);
    for (const std::size_t k : counts_) {
      Vector& corners = cells[0].emplace_back(k * k);
      for (std::size_t i = 0; i < k; ++i) {
        corners[i * k + i] = 1;
      }
    }
    for (int small = 0; !cells.empty();) {
      Cell& cell = cells.back();
      const double before = longest(cell).length;
      const bool empty = is_dominated(cell) || (before >= tiny && !contract(cell));
      if (effort_.spent() || (!empty && before < tiny && !account_for(centre(cell)))) {
        return false;
      }
      if (empty || before < tiny) {
        cells.pop_back();
      } else if (const Edge edge = longest(cell); edge.length > 0.8 * before) {
        // A regular root needs no splitting at this size.
        if (edge.length < 1e-4 && ++small > max_small_cells) {
          return false;
        }
        cells.push_back(split(cell, edge));
      }
    }
    return true;
  }

 private:
  struct Edge {
    double length = 0;
    std::size_t player = 0;
    std::size_t from = 0;
    std::size_t to = 0;
  };

  [[nodiscard]] Edge longest(const Cell& cell, std::size_t player) const {
    const std::size_t k = counts_[player];
    Edge edge;
    for (std::size_t a = 0; a < k; ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        double square = 0;
        for (std::size_t i = 0; i < k; ++i) {
          const double side = cell[player][a * k + i] - cell[player][b * k + i];
          square += side * side;
        }
        edge = square > edge.length ? Edge{square, player, a, b} : edge;
      }
    }
    edge.length = std::sqrt(edge.length);
    return edge;
  }

  [[nodiscard]] Edge longest(const Cell& cell) const {
    Edge edge;
    for (std::size_t player = 0; player < cell.size(); ++player) {
      edge = std::ranges::max(edge, longest(cell, player), {}, &Edge::length);
    }
    return edge;
  }

  /// Leaves one part in `cell`. The cut is off centre, since roots are often at round numbers.
  Cell split(Cell& cell, Edge edge) const {
    Cell other = cell;
    const std::size_t k = counts_[edge.player];
    for (std::size_t i = 0; i < k; ++i) {
      double& from = cell[edge.player][edge.from * k + i];
      double& to = other[edge.player][edge.to * k + i];
      from = to = std::lerp(from, to, 0.4871);
    }
    return other;
  }

  [[nodiscard]] Mixed centre(const Cell& cell) const {
    Mixed profile;
    for (std::size_t player = 0; player < cell.size(); ++player) {
      const int k = counts_[player];
      Vector& own = profile.emplace_back(sizes_[player]);
      for (int i = 0; i < k * k; ++i) {
        own[supports_[player][i % k]] += cell[player][i] / k;
      }
    }
    return profile;
  }

  /// What each of a player's strategies earns at each corner of its rivals.
  void find_earnings(const Cell& cell, std::size_t player) {
    Vector& values = earnings_[player];
    values = payoffs_[player];
    std::size_t block = sizes_[player];
    for (std::size_t rival = 0; rival < cell.size(); ++rival) {
      const std::size_t k = counts_[rival];
      if (rival == player || k == 1) {
        continue;
      }
      spare_.assign(values.size(), 0);
      for (std::size_t start = 0; start < values.size(); start += k * block) {
        for (std::size_t corner = 0; corner < k; ++corner) {
          add_rows({&spare_[start + corner * block], block}, {&values[start], block},
                   {&cell[rival][corner * k], k});
        }
      }
      std::swap(values, spare_);
      block *= k;
      effort_.spend(static_cast<double>(6 * k * values.size() + 500));
    }
  }

  /// Whether some strategy in play earns less than another all over the cell.
  bool is_dominated(const Cell& cell) {
    for (std::size_t player = 0; player < cell.size(); ++player) {
      find_earnings(cell, player);
      const Vector& values = earnings_[player];
      for (const int s : supports_[player]) {
        for (int other = 0; other < sizes_[player]; ++other) {
          std::size_t at = 0;
          while (at < values.size() && values[at + other] > values[at + s] + margin) {
            at += sizes_[player];
          }
          if (at == values.size()) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /// At each corner of the cell, how much more each strategy in play earns than its player's first.
  /// Also the mean slopes of those towards each corner but the first.
  std::size_t linearise() {
    const std::size_t d = firsts_.back();
    const std::vector<std::size_t> strides = strides_of(counts_);
    const std::size_t corners = strides.back();
    gaps_.resize(d * corners);
    for (std::size_t player = 0; player < counts_.size(); ++player) {
      const std::vector<int>& support = supports_[player];
      const double* values = earnings_[player].data();
      any_line(strides, player, [&](std::size_t line) {
        for (std::size_t i = 1; i < support.size(); ++i) {
          for (std::size_t own = 0; own < support.size(); ++own) {
            gaps_[(firsts_[player] + i - 1) * corners + line + own * strides[player]] =
                values[support[i]] - values[support[0]];
          }
        }
        values += sizes_[player];
        return false;
      });
    }
    if (towards_.empty()) {
      lay_out(strides);
    }
    slopes_.resize(d * d);
    for (std::size_t j = 0; j < d; ++j) {
      dot_rows({&slopes_[j * d], d}, gaps_.data(), corners, {&towards_[j * corners], corners});
    }
    effort_.spend(static_cast<double>(6 * d * d * (corners + d) + 8000));
    return corners;
  }

  void lay_out(const std::vector<std::size_t>& strides) {
    const std::size_t corners = strides.back();
    for (std::size_t player = 0; player < counts_.size(); ++player) {
      const std::size_t k = counts_[player];
      for (std::size_t j = 1; j < k; ++j) {
        for (std::size_t corner = 0; corner < corners; ++corner) {
          const std::size_t own = corner / strides[player] % k;
          weights_.push_back(own == j ? 1 : 0);
          towards_.push_back((weights_.back() - (own == 0 ? 1 : 0)) * static_cast<double>(k) /
                             static_cast<double>(corners));
        }
      }
    }
  }

  /// Shrinks the cell round its roots. False if it has none.
  bool contract(Cell& cell) {
    const std::size_t d = firsts_.back();
    const std::size_t corners = linearise();
    pseudo_invert(slopes_, static_cast<int>(d));
    Vector row(d);
    for (std::size_t player = 0; player < cell.size(); ++player) {
      // Bounds on the weight that a root gives each corner. The first has what the others leave.
      Vector floors(counts_[player]);
      Vector left(corners, 1);
      double all_errors = 0;
      for (std::size_t j = floors.size(); j-- > 0;) {
        double error = all_errors;
        if (j > 0) {
          const std::size_t unknown = firsts_[player] + j - 1;
          error = margin;
          for (std::size_t i = 0; i < d; ++i) {
            row[i] = -slopes_[i * d + unknown];
            error += margin * std::abs(row[i]);
          }
          all_errors += error;
          spare_.assign(&weights_[unknown * corners], &weights_[unknown * corners] + corners);
          add_rows(spare_, {gaps_.data(), corners}, row);
          std::ranges::transform(left, spare_, left.begin(), std::minus{});
        }
        const auto [least, most] = std::ranges::minmax(j > 0 ? spare_ : left);
        if (most < -error) {
          return false;
        }
        floors[j] = least > error ? least - error : 0;
      }
      if (!shrink(cell, player, floors)) {
        return false;
      }
    }
    return true;
  }

  bool shrink(Cell& cell, std::size_t player, Vector& floors) const {
    // No simplex gets so much smaller than the others that the slopes towards it are lost.
    constexpr double most = 0.99;
    const double sum = std::reduce(floors.begin(), floors.end());
    if (sum > 1 + margin) {
      return false;
    }
    if (sum > 0 && longest(cell, player).length >= tiny) {
      const std::size_t k = floors.size();
      const double moved = std::min(sum, most);
      Vector anchor(k);
      add_rows(anchor, {cell[player].data(), k}, floors);
      for (std::size_t i = 0; i < k * k; ++i) {
        cell[player][i] += moved * (anchor[i % k] / sum - cell[player][i]);
      }
    }
    return true;
  }

  const std::vector<int>& sizes_;
  const Supports& supports_;
  Effort& effort_;
  std::vector<int> counts_;
  std::vector<std::size_t> firsts_{0};  ///< Of each player's equations, and of its unknowns.
  std::vector<Vector> payoffs_;         ///< Against each profile of the rivals' supports.
  std::vector<Vector> earnings_;
  Vector gaps_;
  Vector weights_;  ///< The value of each unknown at each corner.
  Vector towards_;  ///< What to multiply gaps by for their slope in each unknown.
  Vector slopes_;
  Vector spare_;
};

}  // namespace

bool isolate(const Table& table, const Supports& supports, Effort& effort,
             const std::function<bool(const Mixed&)>& account_for) {
  return Isolator(table, supports, effort).run(account_for);
}

}  // namespace skerry::finite
