#include "nash/listing.hpp"

#include <algorithm>
#include <cmath>

#include "nash/atoms.hpp"
#include "nash/limits.hpp"
#include "nash/local.hpp"
#include "nash/supports.hpp"

namespace skerry::games {
namespace {

constexpr std::size_t max_listed = 1000;

Supports all_strategies(Match& match) {
  Board board(match);
  board.set(match.lower);
  Supports supports(match.players);
  board.each_player(1, [&](Seat& seat) {
    for_each_strategy(seat, [&](int count) {
      for (int i = 0; i < count; ++i) {
        supports[seat.player()].emplace_back(Vector::NullaryExpr(
            seat.width(), [&](Eigen::Index k) { return seat.row(static_cast<int>(k))[i]; }));
      }
    });
  });
  return supports;
}

/// For each profile: 0 if some player does better elsewhere, 1 if one does about as well, and
/// otherwise 2.
std::vector<char> standings(const finite::Table& table) {
  constexpr double near = 1e-12;
  const std::size_t profiles = table.payoffs.size() / table.sizes.size();
  std::vector<char> standing(profiles, 2);
  const double* payoffs = table.payoffs.data();
  for (std::size_t stride = 1; const int size : table.sizes) {
    for (std::size_t line = 0; line < profiles / size; ++line) {
      const std::size_t first = line / stride * stride * size + line % stride;
      const Eigen::Map<const Vector, 0, Eigen::InnerStride<>> own(
          payoffs + first, size, Eigen::InnerStride<>(static_cast<Eigen::Index>(stride)));
      const double best = own.maxCoeff();
      const auto good = own > lost && own >= best - near * std::abs(best);
      const char rank = good.count() == 1 ? 2 : 1;
      for (int a = 0; a < size; ++a) {
        char& entry = standing[first + a * stride];
        entry = good(a) ? std::min(entry, rank) : char{0};
      }
    }
    stride *= size;
    payoffs += profiles;
  }
  return standing;
}

void list_pure(Match& match, Examiner& examiner, const Supports& supports,
               const finite::Table& table, Census& census) {
  const std::vector<char> standing = standings(table);
  for (std::size_t index = 0; index < standing.size(); ++index) {
    if (standing[index] == 0) {
      continue;
    }
    if (census.equilibria.size() == max_listed) {
      return;
    }
    Vector profile(match.box.size());
    std::size_t rest = index;
    for (int player = 0; player < match.players; rest /= supports[player++].size()) {
      match.part(profile, player) = supports[player][rest % supports[player].size()];
    }
    if (Examined examined = examiner.check(profile); examined.equilibrium) {
      census.equilibria.push_back(std::move(examined));
      census.stable.push_back(standing[index] == 2);
    }
  }
  census.complete = true;
}

/// Returns false, and adds nothing, unless the list is whole.
bool list_mixed(Match& match, Examiner& examiner, const Supports& supports,
                const finite::Table& table, Census& census) {
  constexpr double max_operations = 1e9;
  const finite::Listing listing = finite::list(table, match.run, max_operations);
  match.checkpoint();
  Census all{
      .equilibria = {}, .stable = listing.stable, .complete = true, .continuum = listing.continuum};
  for (const finite::Mixed& mixed : listing.equilibria) {
    Standoff standoff(match, tidy_atoms(match, mixtures_of(supports, mixed)));
    all.equilibria.push_back(is_pure(standoff.mixtures())
                                 ? examiner.check(standoff.board().profile())
                                 : standoff.check());
  }
  if (!listing.complete || !std::ranges::all_of(all.equilibria, &Examined::equilibrium)) {
    return false;
  }
  census = std::move(all);
  return true;
}

double profiles_of(const Match& match) {
  double profiles = 1;
  for (int player = 0; player < match.players; ++player) {
    profiles *= match.strategies_of(player);
  }
  return profiles;
}

}  // namespace

bool can_be_listed(const Match& match) {
  bool few = true;
  for (int player = 0; player < match.players; ++player) {
    few = few && match.strategies_of(player) <= 1e5;
  }
  return few &&
         (match.frugal ? profiles_of(match) <= 2000 : profiles_of(match) * match.players <= 3e7);
}

bool list_equilibria(Match& match, Examiner& examiner, Census& census) {
  constexpr double max_mixed_profiles = 64;
  const Supports supports = all_strategies(match);
  const finite::Table table = table_of(match, supports);
  const bool mixed = match.options.strategies != Strategies::pure &&
                     profiles_of(match) <= max_mixed_profiles &&
                     std::ranges::count(table.payoffs, lost) == 0 &&
                     list_mixed(match, examiner, supports, table, census);
  if (!mixed) {
    list_pure(match, examiner, supports, table, census);
  }
  return mixed;
}

}  // namespace skerry::games
