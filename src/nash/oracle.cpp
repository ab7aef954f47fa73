// The double oracle of McMahan, Gordon and Blum (2003), for any number of players (Kroupa and
// Votroubek, 2023): solve the finite game on the strategies so far, and add each player's best
// response to its solution. Where that never ends, the mixtures have densities, and grids that
// close in on their supports approximate them.
#include "nash/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "nash/atoms.hpp"
#include "nash/grids.hpp"
#include "nash/limits.hpp"
#include "nash/supports.hpp"

namespace skerry::games {
namespace {

constexpr double max_profiles = 70'000;
constexpr int max_sharpened_unknowns = 60;
constexpr double patience_seconds = 2;

/// The radii at which atoms are merged, and whether they are relative.
constexpr std::array<std::pair<double, bool>, 7> merges{{{0.2, false},
                                                         {0.05, false},
                                                         {0.2, true},
                                                         {1e-2, false},
                                                         {1e-2, true},
                                                         {1e-4, false},
                                                         {1e-9, false}}};

class Oracle {
 public:
  Oracle(Match& match, Examiner& examiner)
      : match_(match), examiner_(examiner), deadline_(match.work_seconds() + patience_seconds) {}

  std::optional<Examined> run(const Vector& start) {
    for (int player = 0; player < match_.players; ++player) {
      supports_.push_back({match_.part(start, player)});
    }
    iterate();
    if (!found_ && !is_finite()) {
      refine_grids();
    }
    return found_ || !best_ ? found_ : conclude(*best_);
  }

 private:
  [[nodiscard]] bool is_finite() const {
    return !match_.rules.domains.empty() &&
           std::ranges::all_of(match_.rules.domains, &detail::Domain::discrete);
  }

  void iterate() {
    const int usual_steps = is_finite() ? 1000 : 150;
    const int max_steps = match_.frugal ? 16 : usual_steps;
    const int patience = is_finite() ? max_steps : 25;
    constexpr int max_failures = 4;
    int failures = 0;
    double milestone = -lost;
    for (int steps = 0, idle = 0; !found_ && steps < max_steps && idle < patience; ++steps) {
      if (steps >= 16 && match_.work_seconds() > deadline_) {
        return;
      }
      auto examined = solve_and_examine(supports_);
      if (!examined && best_ && ++failures <= max_failures) {
        // Near duplicates have piled up, so it starts again from what the best mixtures use.
        const Examined best = *best_;
        drop_unused(best.mixtures, 0);
        add_atoms(best);
        examined = solve_and_examine(supports_);
      }
      if (!examined) {
        return;
      }
      const bool better = examined->regret() <= milestone / 2;
      idle = better ? 0 : idle + 1;
      milestone = better ? examined->regret() : milestone;
      const std::uint64_t before = added_;
      if (better || examined->equilibrium) {
        finish(*examined);
      }
      if (!found_) {
        grow(*examined);
      }
      if (added_ == before) {
        return;
      }
    }
  }

  std::optional<Examined> solve_and_examine(const Supports& supports) {
    const auto mixtures = solve_within(match_, supports, best_ ? best_->regret() / 25 : 0);
    const double profiles = profiles_in(supports);
    match_.charge(static_cast<std::uint64_t>(300 * profiles * std::log2(profiles)));
    if (!mixtures) {
      return std::nullopt;
    }
    Examined examined = Standoff(match_, *mixtures).examine(Effort::brief);
    match_.latest_regret = examined.regret();
    match_.report("mixing");
    if (!best_ || examined.regret() < best_->regret()) {
      best_ = examined;
    }
    return examined;
  }

  /// Adds the responses, those that gain most first, as far as the table has room.
  void grow(const Examined& examined) {
    const Responses& responses = examined.responses;
    std::vector<int> order(match_.players);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int i) { return std::pair(-responses.gains[i], i); });
    drop_unused(examined.mixtures, room() / 2);
    for (const int player : order) {
      if (responses.gains[player] > 0) {
        add(player, match_.part(responses.moves, player));
      }
    }
  }

  /// And the responses to them.
  void add_atoms(const Examined& examined) {
    for (int player = 0; player < match_.players; ++player) {
      for (const Atom& atom : examined.mixtures[player]) {
        add(player, as_vector(atom.strategy));
      }
    }
    grow(examined);
  }

  [[nodiscard]] double room() const { return match_.frugal ? 200 : max_profiles / 16; }

  void add(int player, const Vector& strategy) {
    std::vector<Vector>& support = supports_[player];
    const auto same = [&](const Vector& other) { return (other == strategy).all(); };
    if (std::ranges::none_of(support, same) && profiles_in(supports_) <= room()) {
      support.push_back(strategy);
      ++added_;
    }
  }

  /// The oldest go first.
  void drop_unused(const Mixtures& mixtures, double most) {
    for (bool dropped = true; dropped && profiles_in(supports_) > most;) {
      dropped = false;
      for (int player = 0; player < match_.players && profiles_in(supports_) > most; ++player) {
        std::vector<Vector>& support = supports_[player];
        const auto unused = std::ranges::find_if(support, [&](const Vector& strategy) {
          return std::ranges::count(mixtures[player], as_list(strategy), &Atom::strategy) == 0;
        });
        if (unused != support.end() && support.size() > 1) {
          support.erase(unused);
          dropped = true;
        }
      }
    }
  }

  /// Tries the simplest mixtures that these could stand for, and at last themselves.
  void finish(const Examined& rough) {
    std::set<int> sizes;
    for (const auto& [radius, relative] : merges) {
      const Mixtures merged = merge_atoms(match_, rough.mixtures, radius, relative);
      const int unknowns = atoms_in(merged) * (1 + match_.box.size() / match_.players);
      if (found_ || is_finite() || !sizes.insert(atoms_in(merged)).second ||
          unknowns > max_sharpened_unknowns + 2 * match_.players) {
        continue;
      }
      if (const auto sharp = sharpen_atoms(match_, merged)) {
        try_mixtures(*sharp, true);
      }
      if (!found_ && rough.equilibrium) {
        try_mixtures(tidy_atoms(match_, merged), false);
      }
    }
    if (!found_ && rough.equilibrium) {
      try_mixtures(tidy_atoms(match_, rough.mixtures), false);
    }
    if (!found_ && rough.equilibrium) {
      try_mixtures(rough.mixtures, false);  // Tidying may have made a tie.
    }
  }

  /// The atoms of a root that `leads` are peaks, and so worth having even if it fails.
  void try_mixtures(const Mixtures& mixtures, bool leads) {
    Standoff standoff(match_, mixtures);
    if (!is_lawful(standoff)) {
      return;
    }
    Examined examined = standoff.examine(std::nullopt);
    const bool promising = examined.equilibrium;
    if (promising) {
      examined = is_pure(mixtures) ? examiner_.examine(examined.profile) : standoff.check();
    }
    if (examined.equilibrium) {
      found_ = std::move(examined);
    } else if (promising || (leads && best_ && examined.regret() < best_->regret())) {
      match_.deceptive = match_.deceptive || promising;
      examined.mixtures = mixtures;
      add_atoms(examined);
    }
  }

  [[nodiscard]] static bool is_lawful(const Standoff& standoff) {
    std::atomic<bool> lawful = true;
    standoff.board().each_player(Seat::capacity, [&](Seat& seat) {
      for (const Atom& atom : standoff.mixtures()[seat.player()]) {
        if (seat.payoff(as_vector(atom.strategy)) == lost) {
          lawful = false;
        }
      }
    });
    return lawful;
  }

  void refine_grids() {
    for (Grids grids(match_, match_.frugal ? 300 : max_profiles); !found_ && grids.remain();) {
      const auto examined = solve_and_examine(grids.supports());
      if (!examined) {
        return;
      }
      finish(*examined);
      grids.advance(*examined);
    }
  }

  /// The best mixtures, merged as far as that costs little.
  Mixtures simplest(const Examined& best) {
    for (const auto& [radius, relative] : merges) {
      Mixtures merged = merge_atoms(match_, best.mixtures, radius, relative);
      if (atoms_in(merged) == atoms_in(best.mixtures)) {
        continue;
      }
      merged = 2 * atoms_in(merged) > max_sharpened_unknowns
                   ? merged
                   : sharpen_atoms(match_, merged).value_or(merged);
      Standoff standoff(match_, merged);
      if (is_lawful(standoff) && standoff.examine(Effort::brief).regret() <= 1.25 * best.regret()) {
        return merged;
      }
    }
    return best.mixtures;
  }

  /// A regret that many atoms have brought low is what a density leaves. With few it must be tiny.
  std::optional<Examined> conclude(const Examined& best) {
    if (is_pure(best.mixtures)) {
      const Examined pure = examiner_.examine(best.profile);
      return pure.equilibrium ? std::optional(pure) : std::nullopt;
    }
    Standoff standoff(match_, simplest(best));
    const auto& pure = examiner_.best();
    if ((pure && pure->regret() <= best.regret()) || !is_lawful(standoff)) {
      return std::nullopt;
    }
    const double share = atoms_in(best.mixtures) >= 8 + match_.players ? 0.2 : 1e-4;
    Examined examined = standoff.check(true);
    examined.approximate =
        !examined.equilibrium && (examined.responses.gains <= share * standoff.stakes()).all();
    for (Mixture& mixture : examined.mixtures) {
      std::ranges::sort(mixture, {}, &Atom::strategy);
    }
    return examined;
  }

  Match& match_;
  Examiner& examiner_;
  double deadline_;
  Supports supports_;
  std::uint64_t added_ = 0;
  std::optional<Examined>& best_ = examiner_.best_mixed;
  std::optional<Examined> found_;
};

}  // namespace

std::optional<Examined> solve_mixed(Match& match, Examiner& examiner, const Vector& start) {
  // What a rival's draw leaves a player free to do has no agreed meaning.
  if (limits_couple_players(match) || !Standoff::is_affordable(match, as_mixtures(match, start))) {
    return std::nullopt;
  }
  return Oracle(match, examiner).run(start);
}

}  // namespace skerry::games
