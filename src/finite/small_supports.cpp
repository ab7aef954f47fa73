// Most games that have no special structure have an equilibrium with very small supports (Porter,
// Nudelman and Shoham, 2008), and looking for those costs little more than reading the table.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "finite/methods.hpp"

namespace skerry::finite {
namespace {

double defined(double payoff) {
  return std::isfinite(payoff) ? payoff : -std::numeric_limits<double>::infinity();
}

class Scanner {
 public:
  Scanner(const Table& table, Effort& effort, const Judge& judge)
      : table_(table), strides_(strides_of(table.sizes)), effort_(effort), judge_(judge) {}

  bool pure() {
    const int size = table_.sizes[0];
    for (std::size_t line = 0; line < strides_.back(); line += size) {
      const double* const own = payoffs(0) + line;
      const double best = defined(own[best_reply(0, line)]);
      for (int s = 0; s < size; ++s) {
        if (defined(own[s]) == best && others_stay(line + s)) {
          if (Candidate candidate = at(line + s); judge_(candidate)) {
            return true;
          }
          if (effort_.spent()) {
            return false;
          }
        }
      }
    }
    return false;
  }

  bool pairs() {
    const std::vector<int> movers = movers_of(table_.sizes);
    // Past this, following a path is the better bet.
    allowance_ = std::min(effort_.left() / 2, 1e3 * static_cast<double>(table_.payoffs.size()));
    bool found = false;
    for (const int p : movers) {
      for (const int q : movers) {
        const auto slice = [&](std::size_t corner) {
          found = strategy(q, corner) == 0 && pairs_within(p, q, corner);
          return found || allowance_ < 0 || effort_.spent();
        };
        if (std::pair(table_.sizes[p], p) < std::pair(table_.sizes[q], q) &&
            any_line(strides_, p, slice)) {
          return found;
        }
      }
    }
    return false;
  }

 private:
  /// Two players' mixtures of two strategies, as the four profiles that they make.
  struct Square {
    std::array<std::size_t, 4> profiles;
    std::array<double, 4> weights;
  };

  [[nodiscard]] const double* payoffs(std::size_t player) const {
    return &table_.payoffs[player * strides_.back()];
  }
  [[nodiscard]] int strategy(std::size_t player, std::size_t profile) const {
    return static_cast<int>(profile / strides_[player] % table_.sizes[player]);
  }

  [[nodiscard]] int best_reply(std::size_t player, std::size_t line) const {
    const double* const own = payoffs(player) + line;
    const std::size_t stride = strides_[player];
    int best = 0;
    double most = defined(own[0]);
    for (int s = 1; s < table_.sizes[player]; ++s) {
      if (own[s * stride] > most && std::isfinite(own[s * stride])) {
        most = own[s * stride];
        best = s;
      }
    }
    return best;
  }

  [[nodiscard]] bool others_stay(std::size_t profile) const {
    for (std::size_t player = 1; player < table_.sizes.size(); ++player) {
      const double* const own = payoffs(player);
      const double now = defined(own[profile]);
      const std::size_t line = profile - strategy(player, profile) * strides_[player];
      for (int s = 0; s < table_.sizes[player]; ++s) {
        if (defined(own[line + s * strides_[player]]) > now) {
          return false;
        }
      }
    }
    return true;
  }

  [[nodiscard]] Candidate at(std::size_t profile) const {
    Candidate candidate;
    for (std::size_t player = 0; player < table_.sizes.size(); ++player) {
      candidate.supports.push_back({strategy(player, profile)});
      candidate.profile.emplace_back(table_.sizes[player])[strategy(player, profile)] = 1;
    }
    return candidate;
  }

  /// Whether a player whose strategy is the same all over the square does best to keep it.
  [[nodiscard]] bool stays(std::size_t player, const Square& square) const {
    const double* const own = payoffs(player);
    const std::size_t back = strategy(player, square.profiles[0]) * strides_[player];
    for (int s = 0; s < table_.sizes[player]; ++s) {
      double gain = 0;
      double stake = 0;
      for (std::size_t i = 0; i < square.profiles.size(); ++i) {
        const std::size_t profile = square.profiles[i];
        const double change = own[profile - back + s * strides_[player]] - own[profile];
        gain += square.weights[i] * change;
        stake += square.weights[i] * std::abs(change);
      }
      if (!(gain <= 1e-13 * stake)) {
        return false;
      }
    }
    return true;
  }

  /// `p` plays profile `second` and not `first` with probability `t`. Both have the first strategy
  /// of `q`, who is then torn between `b` and `c`.
  bool offer(int p, int q, std::size_t first, std::size_t second, double t, int b, int c) {
    const std::size_t to_b = b * strides_[q];
    const std::size_t to_c = c * strides_[q];
    const double at_b = payoffs(p)[first + to_b] - payoffs(p)[second + to_b];
    const double at_c = payoffs(p)[first + to_c] - payoffs(p)[second + to_c];
    const double u = at_b / (at_b - at_c);
    if (!(u > 0 && u < 1) ||
        !stays(p, {{first + to_b, first + to_c, first, first}, {1 - u, u, 0, 0}})) {
      return false;
    }
    const Square square{{first + to_b, first + to_c, second + to_b, second + to_c},
                        {(1 - t) * (1 - u), (1 - t) * u, t * (1 - u), t * u}};
    for (int other = 0; other < std::ssize(table_.sizes); ++other) {
      if (other != p && other != q && !stays(other, square)) {
        return false;
      }
    }
    Candidate candidate = at(first + to_b);
    candidate.profile[p][strategy(p, first)] = 1 - t;
    candidate.profile[p][strategy(p, second)] = t;
    candidate.profile[q][b] = 1 - u;
    candidate.profile[q][c] = u;
    candidate.supports = supports_of(candidate.profile);
    return judge_(candidate);
  }

  /// Walks along the best replies of `q`, from `b` to `last`, as `p` goes from `first` to `second`.
  bool along(int p, int q, std::size_t first, std::size_t second, int b, int last) {
    const std::size_t stride = strides_[q];
    const double* const from = payoffs(q) + first;
    const double* const to = payoffs(q) + second;
    while (b != last) {
      int c = -1;
      double t = 1;
      for (int s = 0; s < table_.sizes[q]; ++s) {
        const double behind = from[b * stride] - from[s * stride];
        const double ahead = to[s * stride] - to[b * stride];
        if (ahead > 0 && behind < t * (behind + ahead)) {
          t = behind / (behind + ahead);
          c = s;
        }
      }
      if (c < 0) {
        return false;
      }
      if (t > 0 && offer(p, q, first, second, t, b, c)) {
        return true;
      }
      b = c;
    }
    return false;
  }

  bool pairs_within(int p, int q, std::size_t corner) {
    replies_.clear();
    for (int a = 0; a < table_.sizes[p] && allowance_ >= 0; ++a) {
      const std::size_t second = corner + a * strides_[p];
      replies_.push_back(best_reply(q, second));
      for (int earlier = 0; earlier < a; ++earlier) {
        if (along(p, q, corner + earlier * strides_[p], second, replies_[earlier], replies_[a])) {
          return true;
        }
      }
      const double operations = 10.0 * (a + 1) * table_.sizes[q];
      allowance_ = effort_.spend(operations) ? allowance_ - operations : -1;
    }
    return false;
  }

  const Table& table_;
  std::vector<std::size_t> strides_;
  Effort& effort_;
  const Judge& judge_;
  std::vector<int> replies_;
  double allowance_ = 0;
};

}  // namespace

bool scan_pure(const Table& table, Effort& effort, const Judge& judge) {
  return Scanner(table, effort, judge).pure();
}

bool scan_pairs(const Table& table, Effort& effort, const Judge& judge) {
  return Scanner(table, effort, judge).pairs();
}

}  // namespace skerry::finite
