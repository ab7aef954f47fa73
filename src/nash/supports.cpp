#include "nash/supports.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace skerry::games {
namespace {

/// Fills in a player's payoffs against one combination of its rivals' strategies.
void fill_line(Seat& seat, const Supports& supports, int player, std::size_t combination,
               std::span<double> payoffs) {
  const Match& match = seat.match;
  Vector profile(match.box.size());
  std::size_t index = 0;
  std::size_t own_stride = 0;
  std::size_t stride = 1;
  for (int j = 0; j < match.players; stride *= supports[j++].size()) {
    const std::size_t choices = j == player ? 1 : supports[j].size();
    match.part(profile, j) = supports[j][combination % choices];
    index += combination % choices * stride;
    own_stride = j == player ? stride : own_stride;
    combination /= choices;
  }
  std::vector<double> context(match.objective.context_size());
  match.objective.prepare(player, profile.data(), context.data());
  seat.sit(player, profile.data(), context.data(), true);
  const std::vector<Vector>& own = supports[player];
  for (std::size_t first = 0; first < own.size(); first += Seat::capacity) {
    const auto count = static_cast<int>(std::min<std::size_t>(Seat::capacity, own.size() - first));
    for (int k = 0; k < seat.width(); ++k) {
      for (int i = 0; i < count; ++i) {
        seat.row(k)[i] = own[first + i][k];
      }
    }
    for (std::size_t a = first; const double payoff : seat.score(count)) {
      payoffs[index + own_stride * a++] = payoff;
    }
  }
  // Rounding may have put a response a hair beyond its limit.
  for (std::size_t a = 0; a < own.size() && !seat.limits().empty(); ++a) {
    double& payoff = payoffs[index + own_stride * a];
    payoff =
        payoff == lost && std::isinf(match.strategies_of(player)) ? seat.payoff(own[a]) : payoff;
  }
}

finite::Table table_for(Match& match, const Supports& supports, std::span<const int> players) {
  const auto profiles = static_cast<std::size_t>(profiles_in(supports));
  finite::Table table{{}, std::vector<double>(players.size() * profiles)};
  for (const int player : players) {
    const std::size_t own = supports[player].size();
    const auto payoffs = std::span(table.payoffs).subspan(table.sizes.size() * profiles, profiles);
    match.checkpoint(profiles);
    match.run.parallel(profiles / own,
                       200 + static_cast<double>(own) * match.objective.nanoseconds(),
                       [&](std::size_t begin, std::size_t end, int /*worker*/) {
                         Seat seat(match);
                         for (std::size_t c = begin; c < end; ++c) {
                           fill_line(seat, supports, player, c, payoffs);
                         }
                       });
    table.sizes.push_back(static_cast<int>(own));
  }
  match.checkpoint();
  return table;
}

}  // namespace

double profiles_in(const Supports& supports) {
  double count = 1;
  for (const std::vector<Vector>& support : supports) {
    count *= static_cast<double>(support.size());
  }
  return count;
}

finite::Table table_of(Match& match, const Supports& supports) {
  std::vector<int> players(match.players);
  std::iota(players.begin(), players.end(), 0);
  return table_for(match, supports, players);
}

void sink_lost(finite::Table& table) {
  const auto profiles = static_cast<Eigen::Index>(table.payoffs.size() / table.sizes.size());
  for (Eigen::Index player = 0; player < std::ssize(table.sizes); ++player) {
    Eigen::Map<Vector> own(table.payoffs.data() + player * profiles, profiles);
    const double most = own.maxCoeff();
    const double least = (own == lost).select(most, own).minCoeff();
    const double span = most > least ? most - least : 1 + std::abs(most);
    own = (own == lost).select(most == lost ? 0 : least - 1e3 * span, own);
  }
}

Mixtures mixtures_of(const Supports& supports, const finite::Mixed& mixed) {
  constexpr double dust = 1e-11;
  Mixtures mixtures(supports.size());
  for (std::size_t player = 0; player < supports.size(); ++player) {
    for (std::size_t a = 0; a < supports[player].size(); ++a) {
      if (mixed[player][a] > dust) {
        mixtures[player].push_back({mixed[player][a], as_list(supports[player][a])});
      }
    }
    normalise(mixtures[player]);
  }
  return mixtures;
}

std::optional<Mixtures> solve_within(Match& match, const Supports& supports, double slack) {
  // Among many players, most may have no choice.
  std::vector<int> choosers;
  for (int player = 0; player < match.players; ++player) {
    if (supports[player].size() > 1) {
      choosers.push_back(player);
    }
  }
  finite::Mixed mixed(match.players, {1.0});
  if (!choosers.empty()) {
    finite::Table table = table_for(match, supports, choosers);
    sink_lost(table);
    // Ample for a sound table. One with near duplicates would use up any allowance.
    const double max_operations =
        (2e7 + 100 * std::pow(profiles_in(supports), 1.5)) * (choosers.size() > 2 ? 8 : 1);
    auto found = finite::solve(table, match.run, max_operations);
    if (!found && slack > 0 && slack < -lost) {
      Random random = match.fresh_random();
      for (double& payoff : table.payoffs) {
        payoff += slack * random.uniform();
      }
      found = finite::solve(table, match.run, std::min(20 * max_operations, 2e10));
    }
    match.checkpoint();
    if (!found) {
      return std::nullopt;
    }
    for (std::size_t i = 0; i < choosers.size(); ++i) {
      mixed[choosers[i]] = (*found)[i];
    }
  }
  Mixtures mixtures = mixtures_of(supports, mixed);
  return Standoff::is_affordable(match, mixtures) ? std::optional(std::move(mixtures))
                                                  : std::nullopt;
}

}  // namespace skerry::games
