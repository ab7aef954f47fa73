// The default method: rounds of every way to a candidate, cheapest first, each from a new start.
#include "nash/solver.hpp"

#include "nash/methods.hpp"
#include "nash/tidy.hpp"
#include "skerry/error.hpp"

namespace skerry::games {
namespace {

constexpr int min_rounds = 2;
constexpr int max_rounds = 32;
/// The guessed work, on one core, after which no more rounds start. It is a count and no clock.
constexpr double patience_seconds = 0.5;
constexpr int newton_starts = 8;
constexpr int max_chases = 8;
constexpr int max_regret_variables = 12;

class Solver {
 public:
  Solver(Match& match, Examiner& examiner) : match_(match), examiner_(examiner) {}

  std::optional<Examined> run() {
    Random random = match_.fresh_random();
    for (int round = 0; !found_ && goes_on(round); ++round) {
      const Vector start =
          round == 0 ? Vector((match_.lower + match_.upper) / 2) : match_.random_profile(random);
      play_round(start, random);
    }
    return std::move(found_);
  }

 private:
  /// A limit that the user has set replaces the default one.
  [[nodiscard]] bool goes_on(int round) const {
    const Stop& stop = match_.options.stop;
    const double seconds = static_cast<double>(match_.evaluations) * 1e-9 *
                           detail::nanoseconds_each({match_.box, match_.objective});
    return stop.seconds || stop.evaluations || round < min_rounds ||
           (round < max_rounds && seconds < patience_seconds);
  }

  void play_round(const Vector& start, Random& random) {
    const Vector responses = examine(start).responses.moves;
    chase(responses, [&](const Vector& from) { return solve_first_order(match_, from); });
    const auto inexact = [&](auto method, const Vector& from) {
      chase(from, [&](const Vector& x) { return refine(method(match_, x, examiner_.hints())); });
    };
    inexact(accelerate_responses, responses);
    // Responses may all lie in corners, from which Newton's method sees no repelling equilibrium.
    for (int i = 0; i < newton_starts && !found_; ++i) {
      if (const auto root =
              solve_first_order(match_, i == 0 ? start : match_.random_profile(random))) {
        if (is_promising(*root)) {
          examine(tidy_rounding(match_, *root));
        }
      }
    }
    inexact(take_turns, start);
    if (match_.box.size() <= max_regret_variables) {
      inexact(minimize_regret, start);
    }
  }

  Examined examine(const Vector& profile) {
    Examined examined = examiner_.examine(profile);
    if (examined.equilibrium) {
      found_ = examined;
    }
    return examined;
  }

  /// Whether a profile is worth a global search.
  bool is_promising(const Vector& profile) {
    const auto& best = examiner_.best();
    return !best || examiner_.glance(profile).regret() <= best->regret();
  }

  /// Runs a method, and again from the better responses that a global search finds to its result,
  /// for as long as that lowers the regret.
  template <class Method>
  void chase(Vector from, Method method) {
    double least = -lost;
    for (int chases = 0, failures = 0; !found_ && chases < max_chases && failures < 2; ++chases) {
      const std::optional<Vector> candidate = method(from);
      if (!candidate) {
        return;
      }
      const Examined examined = examine(tidy_rounding(match_, *candidate));
      const Vector& gains = examined.responses.gains;
      failures += gains.sum() < 0.9 * least ? 0 : 1;
      least = std::min(least, gains.sum());
      from = examined.responses.moves;
    }
  }

  /// A small regret can leave a position wrong in its fourth digit, and far from right where
  /// payoffs jump. So an exact root or a round number nearby takes its place, if it is no worse.
  Vector refine(const Vector& rough) {
    Vector best = rough;
    double least = examiner_.glance(rough).regret();
    const auto offer = [&](const Vector& profile) {
      if ((profile != best).any()) {
        if (const double regret = examiner_.glance(profile).regret(); regret <= least) {
          least = regret;
          best = profile;
        }
      }
    };
    if (const auto root = solve_first_order(match_, rough)) {
      offer(*root);
    }
    for (const double radius : {1e-12, 1e-9, 1e-7, 1e-5, 1e-3}) {
      offer(tidy(match_, rough, radius * match_.range));
    }
    return best;
  }

  Match& match_;
  Examiner& examiner_;
  std::optional<Examined> found_;
};

}  // namespace

std::optional<Examined> solve(Match& match, Examiner& examiner) {
  const Stop& stop = match.options.stop;
  if (stop.target || stop.stall || stop.callback) {
    throw Error(
        "a target, a stall or a callback stops only plain co-evolution; the default method "
        "stops at an equilibrium");
  }
  match.choose_device(core_seconds(match, Effort::thorough) +
                      2 * core_seconds(match, Effort::brief));
  return Solver(match, examiner).run();
}

}  // namespace skerry::games
