// The default method: rounds of every way to a candidate, cheapest first, each from a new start.
#include "nash/solver.hpp"

#include <cmath>

#include "nash/census.hpp"
#include "nash/limits.hpp"
#include "nash/methods.hpp"
#include "nash/noise.hpp"
#include "nash/oracle.hpp"
#include "nash/refine.hpp"
#include "nash/starts.hpp"
#include "nash/tidy.hpp"
#include "skerry/error.hpp"

namespace skerry::games {
namespace {

constexpr int min_rounds = 2;
constexpr int rounds_before_mixing = 8;
constexpr int max_rounds = 32;
/// The guessed work, on one core, after which no more rounds start. It is a count and no clock.
constexpr double patience_seconds = 2;
constexpr int restarts = 8;
constexpr int max_chases = 8;
constexpr int max_small_variables = 12;

class Solver {
 public:
  Solver(Match& match, Examiner& examiner) : match_(match), examiner_(examiner), starts_(match) {}

  /// Mixtures get their turn after a few rounds. If they give no answer, the rounds go on.
  std::optional<Examined> run() {
    const Strategies wanted = match_.options.strategies;
    const auto pure = [&] { return wanted != Strategies::mixed && !match_.no_pure_equilibrium; };
    const Vector centre = starts_.centre();
    if (pure() && match_.rules.shared > 0 && match_.rules.domains.empty()) {
      seek_variational(centre);
    }
    int round = 0;
    for (; pure() && !found_ && round < rounds_before_mixing && is_patient(round); ++round) {
      play_round(round, round == 0 ? centre : starts_.random());
    }
    std::optional<Examined> mixed;
    if (!found_ && wanted != Strategies::pure && !starts_.hopeless()) {
      mixed = solve_mixed(match_, examiner_, examiner_.best() ? examiner_.best()->profile : centre);
    }
    // A limit that the user has set replaces the default one.
    const bool limited = match_.options.stop.seconds || match_.options.stop.evaluations;
    for (; pure() && !found_ && !(mixed && mixed->answers()) && (limited || is_patient(round));
         ++round) {
      play_round(round, starts_.random());
    }
    if (found_) {
      sharpen(Examined(*found_));
      return std::move(found_);
    }
    const auto& best = examiner_.best();
    return mixed && (mixed->answers() || !best || mixed->regret() < best->regret())
               ? std::move(mixed)
               : std::nullopt;
  }

 private:
  [[nodiscard]] bool is_patient(int round) const {
    if (starts_.hopeless() || match_.frugal) {
      return round == 0 && !starts_.hopeless();
    }
    return round < min_rounds || (round < max_rounds && match_.work_seconds() < patience_seconds);
  }

  /// A profile may pass while it is still wrong in its seventh digit.
  void sharpen(const Examined& rough) {
    const double regret = rough.bound.value_or(rough.regret());
    if (is_small() && !match_.frugal && match_.rules.shared == 0 && regret > rounding_in(rough)) {
      const auto root = find_root(rough.profile);
      if (root && ((*root - rough.profile).abs() <= 1e-3 * sizes_of(match_, rough.profile)).all() &&
          (*root != rough.profile).any()) {
        examine(*root);
      }
    }
  }

  /// Any profile on a shared limit may be an equilibrium, so only the methods that charge all
  /// players alike get the first turns.
  void seek_variational(const Vector& centre) {
    const int tries = match_.frugal ? 1 : restarts;
    for (int i = 0; i < tries && !found_ && !starts_.hopeless(); ++i) {
      chase(i == 0 ? centre : starts_.random(), [&](const Vector& x) { return find_root(x); });
    }
    for (int i = 0; i < std::min(tries, 2) && !found_ && !starts_.hopeless(); ++i) {
      if (const auto priced =
              adjust_prices(match_, i == 0 ? centre : starts_.random(), examiner_.hints())) {
        // The prices leave a little slack, which the first to move takes up.
        examine(round_off(match_, examiner_, take_turns(match_, *priced, {})));
        if (found_) {
          found_->priced_alike =
              ((found_->profile - *priced).abs() <= 1e-4 * sizes_of(match_, *priced)).all();
        }
      }
    }
  }

  void play_round(int round, const Vector& start) {
    // A smooth game often needs no search but its check.
    if (round == 0 && is_small() && match_.rules.domains.empty()) {
      try_root(start);
    }
    if (found_) {
      return;
    }
    const Vector responses = examine(start).responses.moves;
    if (!match_.rules.domains.empty()) {  // No other method moves whole numbers as surely.
      chase(start,
            [&](const Vector& x) { return refine(take_turns(match_, x, examiner_.hints())); });
    }
    const auto roughly = [&](const Vector& from, auto method) {
      chase(from, [&](const Vector& x) { return refine(method(x)); });
    };
    const Responder locally = [&](const Board& board) {
      return respond_locally(board, examiner_.hints());
    };
    const Responder globally = [&](const Board& board) { return examiner_.respond(board); };

    chase(responses, [&](const Vector& x) { return find_root(x); });
    // Responses may all lie in corners, from which no method sees a repelling equilibrium.
    try_root(start);
    if (!found_ && round == 0 && match_.options.strategies == Strategies::any &&
        has_no_pure_equilibrium(match_, examiner_)) {
      match_.no_pure_equilibrium = true;
      return;
    }
    roughly(responses, [&](const Vector& x) {
      return accelerate_responses(match_, x, locally, match_.frugal ? 10 : 1000);
    });
    for (int i = 0; i < restarts && !found_ && !match_.frugal; ++i) {
      try_root(starts_.random());
      if (is_small() && !found_) {
        try_candidate(refine(accelerate_responses(match_, starts_.random(), locally, 50)));
      }
    }
    roughly(start, [&](const Vector& x) { return take_turns(match_, x, examiner_.hints()); });
    if (match_.frugal) {
      return;
    }
    // Local responses lose sight of a narrow peak that moves far.
    roughly(start, [&](const Vector& x) { return accelerate_responses(match_, x, globally, 24); });
    // Each of their evaluations would need a constrained descent for every player.
    if (!match_.rules.limits.empty() && match_.box.size() > match_.players) {
      return;
    }
    if (round % 8 == 0) {  // It costs as much as many rounds of all the rest.
      evolve_least_regret(start, {});
      // Under generous bounds, nearly all of the box may be a plateau that shows no way.
      if (const auto& best = examiner_.best(); best && !found_) {
        const Vector from = best->profile;
        const Vector reach = 100 * from.abs().max(1);
        if ((reach < match_.range / 10).any()) {
          evolve_least_regret(from, reach);
        }
      }
    }
  }

  void evolve_least_regret(const Vector& start, const Vector& reach) {
    if (is_symmetric() && !found_) {
      examine(refine(minimize_regret(match_, match_.part(start, 0), examiner_.hints(), reach)));
    }
    if (is_small() && !found_) {
      examine(refine(minimize_regret(match_, start, examiner_.hints(), reach)));
    }
  }

  Examined examine(const Vector& profile) {
    Examined examined = examiner_.examine(made_lawful(match_, profile));
    if (examined.equilibrium) {
      found_ = examined;
    }
    return examined;
  }

  [[nodiscard]] bool is_small() const { return match_.box.size() <= max_small_variables; }

  /// Whether several players have the same few variables, so that all might play alike.
  [[nodiscard]] bool is_symmetric() const {
    const int width = match_.box.width(0);
    bool same = match_.players > 1 && width <= max_small_variables / 3;
    for (int player = 1; same && player < match_.players; ++player) {
      same = match_.box.width(player) == width &&
             (match_.part(match_.lower, player) == match_.part(match_.lower, 0)).all() &&
             (match_.part(match_.upper, player) == match_.part(match_.upper, 0)).all();
    }
    return same;
  }

  /// Spends a global search on a profile only if it looks better than the best so far.
  void try_candidate(const Vector& profile) {
    const auto& best = examiner_.best();
    if (!best || examiner_.glance(profile).regret() <= best->regret()) {
      examine(profile);
    }
  }

  void try_root(const Vector& from) {
    if (const auto root = found_ ? std::nullopt : find_root(from)) {
      try_candidate(*root);
    }
  }

  /// Runs a method, and again from the better responses that a global search finds to its result,
  /// for as long as that lowers the regret.
  template <class Method>
  void chase(Vector from, Method method) {
    double least = -lost;
    for (int chases = 0, failures = 0;
         !found_ && chases < (match_.frugal ? 1 : max_chases) && failures < 2; ++chases) {
      const std::optional<Vector> candidate = method(from);
      if (!candidate) {
        return;
      }
      const Examined examined = examine(*candidate);
      const Vector& gains = examined.responses.gains;
      failures += gains.sum() < 0.9 * least ? 0 : 1;
      least = std::min(least, gains.sum());
      from = made_lawful(match_, examined.responses.moves);
    }
  }

  std::optional<Vector> find_root(const Vector& from) { return tidy_root(match_, examiner_, from); }
  Vector refine(const Vector& rough) {
    return round_off(match_, examiner_, rough, find_root(rough));
  }

  Match& match_;
  Examiner& examiner_;
  Starts starts_;
  std::optional<Examined> found_;
};

/// Solves the game of the samples' means. If fresh samples show that those were too few, it does so
/// again with more.
std::optional<Examined> solve_noisy(Match& match, Examiner& examiner) {
  const int tries = match.options.samples ? 1 : 3;
  int samples = samples_of(match.rules, match.options);
  const auto attempt = [&](Match& sampled, Examiner& its_examiner) -> std::optional<Examined> {
    const auto found = Solver(sampled, its_examiner).run();
    const std::optional<Examined>& candidate = found ? found : its_examiner.best();
    if (!candidate) {
      return std::nullopt;
    }
    Examined checked = check_on_fresh_samples(match, *candidate, samples);
    return checked.equilibrium ? std::optional(std::move(checked)) : std::nullopt;
  };
  std::optional<Examined> found = attempt(match, examiner);
  for (int i = 1; i < tries && !found; ++i) {
    samples *= 4;
    Match larger(match, match.rules,
                 match.objective.for_run(match.run, {match.fresh_key(), samples}));
    Examiner fresh(larger);
    found = attempt(larger, fresh);
  }
  return found;
}

}  // namespace

void prepare_to_solve(Match& match) {
  const Stop& stop = match.options.stop;
  if (stop.target || stop.stall || stop.callback) {
    throw Error(
        "a target, a stall or a callback stops only plain co-evolution; the default method "
        "stops at an equilibrium");
  }
  match.choose_device(core_seconds(match, Effort::thorough) +
                      2 * core_seconds(match, Effort::brief));
}

std::optional<Examined> solve(Match& match, Examiner& examiner) {
  return match.rules.noisy ? solve_noisy(match, examiner) : Solver(match, examiner).run();
}

}  // namespace skerry::games
