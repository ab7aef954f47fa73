#include "finite/census.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "finite/bimatrix.hpp"
#include "finite/cells.hpp"
#include "finite/examiner.hpp"

namespace skerry::finite {
namespace {

constexpr std::size_t max_equilibria = 10'000;

double distance(const Mixed& a, const Mixed& b) {
  double greatest = 0;
  for (std::size_t player = 0; player < a.size(); ++player) {
    for (std::size_t s = 0; s < a[player].size(); ++s) {
      greatest = std::max(greatest, std::abs(a[player][s] - b[player][s]));
    }
  }
  return greatest;
}

/// Everybody's strategy but that of `skipped`, as text.
std::string key_of(const FiniteAssessment& equilibrium, int skipped = -1) {
  std::string key;
  for (int player = 0; player < std::ssize(equilibrium.fractions); ++player) {
    const std::vector<std::string>& own = equilibrium.fractions[player];
    for (std::size_t s = 0; player != skipped && s < own.size(); ++s) {
      key += own[s] == "0" ? "" : std::to_string(s) + ':' + own[s] + ' ';
    }
    key += ';';
  }
  return key;
}

class Census {
 public:
  Census(const Payoffs& payoffs, double tolerance, Effort& effort)
      : payoffs_(payoffs),
        effort_(effort),
        examiner_(payoffs, tolerance, effort),
        table_(sharpened(payoffs, effort)),
        strides_(strides_of(table_.sizes)),
        game_(table_),
        kept_(all_of(table_.sizes)) {}

  FiniteEquilibria take(double hurried, Strategies strategies) {
    const Judge collect = [&](Candidate& candidate) {
      add(examiner_.examine(candidate));
      return effort_.spent();
    };
    scan_pure(table_, effort_, collect);
    if (strategies == Strategies::pure) {
      result_.complete = !effort_.spent();
      result_.evaluations = examiner_.examined();
      return std::move(result_);
    }
    eliminate();
    const std::vector<int> sizes = sizes_of(kept_);
    const std::vector<int> movers = movers_of(sizes);
    const bool large = movers.size() == 2 ? std::min(sizes[movers[0]], sizes[movers[1]]) > 16
                                          : std::reduce(sizes.begin(), sizes.end()) > 13;
    if (large && movers.size() > 1) {
      sample(collect, hurried);
    }
    bool all = true;
    if (movers.size() == 2) {
      all = each_extreme(payoffs_, table_, kept_, effort_,
                         [&](const Profile& profile) { add(examiner_.examine(profile)); });
    } else if (movers.size() > 2) {
      Supports supports(sizes.size());
      for (int extra = 1; extra <= std::reduce(sizes.begin(), sizes.end()); ++extra) {
        each_support(supports, 0, 0, extra);
      }
      all = decided_;
    }
    join();
    all = all && !effort_.spent();
    result_.corners = all && (movers.size() <= 2 || !result_.continuum);
    result_.complete = all && !result_.continuum;
    result_.evaluations = examiner_.examined();
    sort();
    return std::move(result_);
  }

 private:
  void add(std::optional<FiniteAssessment> found) {
    if (!found || !found->equilibrium || keys_.contains(key_of(*found)) ||
        std::ranges::any_of(result_.equilibria, [&](const FiniteAssessment& listed) {
          return listed.bound + found->bound > 0 && distance(listed.profile, found->profile) < 1e-6;
        })) {
      return;
    }
    // The list's memory is bounded too.
    if (result_.equilibria.size() ==
        std::min<std::size_t>(max_equilibria, 10'000'000 / game_.strategies())) {
      effort_.end();
      return;
    }
    keys_.insert(key_of(*found));
    result_.equilibria.push_back(std::move(*found));
  }

  [[nodiscard]] bool is_listed(const Mixed& profile, double within) const {
    return std::ranges::any_of(result_.equilibria, [&](const FiniteAssessment& listed) {
      return distance(listed.profile, profile) < within;
    });
  }

  /// Whether another strategy earns more than `s` against all of `lines`, or if `weakly`, more
  /// against some and less against none.
  [[nodiscard]] bool is_dominated(std::size_t player, int s, const std::vector<std::size_t>& lines,
                                  bool weakly) const {
    const double* const own = &table_.payoffs[player * strides_.back()];
    const std::size_t stride = strides_[player];
    return std::ranges::any_of(kept_[player], [&](int other) {
      bool better = false;
      for (const std::size_t line : lines) {
        const double there = own[line + other * stride];
        const double here = own[line + s * stride];
        if (there < here || (there == here && !weakly)) {
          return false;
        }
        better = better || there > here;
      }
      return better;
    });
  }

  /// Drops strictly dominated strategies, which are in no equilibrium.
  void eliminate() {
    for (bool changed = true; changed;) {
      changed = false;
      for (std::size_t player = 0; player < kept_.size(); ++player) {
        const std::vector<std::size_t> lines = lines_within(strides_, kept_, player);
        std::vector<int>& own = kept_[player];
        for (auto s = std::ssize(own) - 1;
             s >= 0 && effort_.spend(static_cast<double>(10 * own.size() + lines.size())); --s) {
          if (is_dominated(player, own[s], lines, false)) {
            own.erase(own.begin() + s);
            changed = true;
          }
        }
      }
    }
  }

  /// For a game that may be too large to finish.
  void sample(const Judge& collect, double operations) {
    if (result_.equilibria.empty()) {
      add(examiner_.find());
    }
    const double rest = effort_.left() - operations;
    if (rest > 0 && !effort_.spent()) {
      // A game that is barely large should not wait for a sample.
      effort_.allow(std::min(operations, 1e4 * std::pow(game_.strategies(), 3)));
      movers_of(table_.sizes).size() == 2 ? lemke_howson(game_, effort_, collect)
                                          : search(table_, effort_, collect);
      effort_.allow(rest);
    }
  }

  /// Completes `supports` in each way that has `extra` strategies beyond each player's first. The
  /// next of `player` is at least the `from`th that it has kept.
  void each_support(Supports& supports, std::size_t player, std::size_t from, int extra) {
    if (player == supports.size()) {
      if (extra == 0) {
        cover(supports);
      }
      return;
    }
    for (std::size_t i = from; i < kept_[player].size() && effort_.spend(20); ++i) {
      supports[player].push_back(kept_[player][i]);
      each_support(supports, player + 1, 0, extra);
      if (extra > 0) {
        each_support(supports, player, i + 1, extra - 1);
      }
      supports[player].pop_back();
    }
  }

  void cover(const Supports& supports) {
    for (std::size_t player = 0; player < supports.size(); ++player) {
      const std::vector<std::size_t> lines = lines_within(strides_, supports, player);
      effort_.spend(static_cast<double>(20 * lines.size() + 800));
      if (std::ranges::any_of(supports[player],
                              [&](int s) { return is_dominated(player, s, lines, true); })) {
        return;
      }
    }
    std::vector<Mixed> points;
    const bool isolated = isolate(table_, supports, effort_, [&](const Mixed& point) {
      if (points.empty() || distance(points.back(), point) > 3e-9) {
        points.push_back(point);
      }
      return true;
    });
    if (!isolated) {
      decided_ = false;
      explore(supports);
      return;
    }
    for (const Mixed& point : points) {
      if (!is_listed(point, 6e-9)) {
        add(examined(settle(game_, point, effort_)));
        decided_ = decided_ && is_listed(point, 6e-9);
      }
    }
  }

  std::optional<FiniteAssessment> examined(const std::optional<Mixed>& profile) {
    return profile ? examiner_.examine({*profile, supports_of(*profile)}) : std::nullopt;
  }

  /// `profile` moved a `share` of the way to a random point on the supports.
  Mixed shaken(Mixed profile, const Supports& supports, double share) {
    for (std::size_t player = 0; player < profile.size(); ++player) {
      std::vector<double> weights(profile[player].size());
      for (const int s : supports[player]) {
        weights[s] = -std::log(effort_.uniform());
      }
      const double sum = std::reduce(weights.begin(), weights.end());
      for (std::size_t s = 0; s < weights.size(); ++s) {
        profile[player][s] = std::lerp(profile[player][s], weights[s] / sum, share);
      }
    }
    return profile;
  }

  /// Whether Newton's method finds other equilibria beside this one, at two scales.
  bool has_neighbours(const Mixed& profile) {
    return std::ranges::all_of(std::array{1e-2, 1e-3}, [&](double share) {
      for (int tries = 0, found = 0; tries < 12; ++tries) {
        const Supports within = tries % 2 == 0 ? supports_of(profile) : kept_;
        const auto other = settle(game_, shaken(profile, within, share), effort_);
        const double apart = other ? distance(*other, profile) / share : 0;
        if (other && apart > 0.05 && apart < 5 && game_.regret(*other) < 1e-14 && ++found == 2) {
          return true;
        }
      }
      return false;
    });
  }

  /// Newton's method from many starts, where the equilibria could not be told apart. One point of a
  /// continuum stands for all that have its supports.
  void explore(const Supports& supports) {
    constexpr int starts = 24;
    Mixed centre;
    for (std::size_t player = 0; player < supports.size(); ++player) {
      centre.emplace_back(table_.sizes[player]);
      for (const int s : supports[player]) {
        centre.back()[s] = 1 / static_cast<double>(supports[player].size());
      }
    }
    for (int start = 0; start < starts && !effort_.spent(); ++start) {
      const auto profile =
          settle(game_, shaken(centre, supports, start == 0 ? 0 : 1), effort_, Start::supported);
      if (!profile || is_listed(*profile, 1e-6) || continua_.contains(supports_of(*profile))) {
        continue;
      }
      auto found = examined(profile);
      if (found && has_neighbours(found->profile)) {
        found->continuum = result_.continuum = true;
        if (!continua_.insert(supports_of(found->profile)).second) {
          continue;
        }
      }
      add(std::move(found));
    }
  }

  /// By how many strategies are in play, and then with the earlier strategies first.
  void sort() {
    std::multimap<std::pair<std::size_t, Supports>, FiniteAssessment> sorted;
    for (FiniteAssessment& equilibrium : result_.equilibria) {
      std::pair key{support_of(joined(equilibrium.profile)).size(),
                    supports_of(equilibrium.profile)};
      sorted.emplace(std::move(key), std::move(equilibrium));
    }
    result_.equilibria.clear();
    for (auto& [key, equilibrium] : sorted) {
      result_.equilibria.push_back(std::move(equilibrium));
    }
  }

  /// If two equilibria differ in one player's strategy alone, all between them are equilibria too.
  void join() {
    for (int player = 0; player < game_.players(); ++player) {
      std::map<std::string, FiniteAssessment*> seen;
      for (FiniteAssessment& equilibrium : result_.equilibria) {
        if (equilibrium.bound == 0) {
          const auto [earlier, fresh] = seen.emplace(key_of(equilibrium, player), &equilibrium);
          if (!fresh) {
            earlier->second->continuum = equilibrium.continuum = result_.continuum = true;
          }
        }
      }
    }
  }

  const Payoffs& payoffs_;
  Effort& effort_;
  Examiner examiner_;
  Table table_;
  std::vector<std::size_t> strides_;
  Regrets game_;
  Supports kept_;
  FiniteEquilibria result_;
  std::set<std::string> keys_;
  std::set<Supports> continua_;
  bool decided_ = true;
};

}  // namespace

FiniteEquilibria census(const Payoffs& payoffs, double tolerance, Effort& effort, double hurried,
                        Strategies strategies) {
  return Census(payoffs, tolerance, effort).take(hurried, strategies);
}

}  // namespace skerry::finite
