// The default method: rounds of every way to a candidate, cheapest first, each from a new start.
#include "nash/solver.hpp"

#include <cmath>

#include "nash/methods.hpp"
#include "nash/tidy.hpp"
#include "skerry/error.hpp"

namespace skerry::games {
namespace {

constexpr int min_rounds = 2;
constexpr int max_rounds = 32;
/// The guessed work, on one core, after which no more rounds start. It is a count and no clock.
constexpr double patience_seconds = 2;
constexpr int restarts = 8;
constexpr int max_chases = 8;
constexpr int max_small_variables = 12;

class Solver {
 public:
  Solver(Match& match, Examiner& examiner)
      : match_(match), examiner_(examiner), random_(match.fresh_random()) {}

  std::optional<Examined> run() {
    for (int round = 0; !found_ && goes_on(round); ++round) {
      play_round(round);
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

  /// Where a shared resource runs out, payoffs may be undefined over nearly all of the box, and no
  /// player can leave that region alone. So all move together, towards either corner or zero.
  [[nodiscard]] Vector where_defined(const Vector& profile) const {
    Board board(match_);
    const auto defined = [&](const Vector& at) {
      board.set(at);
      return board.payoffs(at).isFinite().all();
    };
    if (defined(profile)) {
      return profile;
    }
    for (int halvings = 1; halvings <= 32; ++halvings) {
      for (const Vector& anchor : {match_.lower, match_.upper, match_.clamp(0 * profile)}) {
        if (Vector nearer = match_.clamp(anchor + std::ldexp(1, -halvings) * (profile - anchor));
            defined(nearer)) {
          return nearer;
        }
      }
    }
    return profile;
  }

  Vector random_start() { return where_defined(match_.random_profile(random_)); }

  void play_round(int round) {
    const Vector start =
        round == 0 ? where_defined((match_.lower + match_.upper) / 2) : random_start();
    const Vector responses = examine(start).responses.moves;
    const auto roughly = [&](const Vector& from, auto method) {
      chase(from, [&](const Vector& x) { return refine(method(x)); });
    };
    const Responder locally = [&](const Board& board) {
      return respond_locally(board, examiner_.hints());
    };
    const Responder globally = [](const Board& board) { return respond(board, Effort::brief); };

    chase(responses, [&](const Vector& x) { return find_root(x); });
    // Responses may all lie in corners, from which no method sees a repelling equilibrium.
    try_root(start);
    roughly(responses,
            [&](const Vector& x) { return accelerate_responses(match_, x, locally, 1000); });
    for (int i = 0; i < restarts && !found_; ++i) {
      try_root(random_start());
      if (is_small() && !found_) {
        try_candidate(refine(accelerate_responses(match_, random_start(), locally, 50)));
      }
    }
    roughly(start, [&](const Vector& x) { return take_turns(match_, x, examiner_.hints()); });
    // Local responses lose sight of a narrow peak that moves far.
    roughly(start, [&](const Vector& x) { return accelerate_responses(match_, x, globally, 24); });
    if (is_symmetric() && !found_ && round % 8 == 0) {
      examine(refine(minimize_regret(match_, match_.part(start, 0), examiner_.hints())));
    }
    // It costs as much as many rounds of all the rest.
    if (is_small() && !found_ && round % 8 == 0) {
      examine(refine(minimize_regret(match_, start, examiner_.hints())));
    }
  }

  /// Newton's root, with exact zeros for values that are all rounding, if that is no worse.
  std::optional<Vector> find_root(const Vector& from) {
    std::optional<Vector> root = solve_first_order(match_, from);
    if (root) {
      root = tidy_rounding(match_, *root);
      const Vector zeroed = match_.clamp((root->abs() < 1e-9 * match_.range).select(0, *root));
      if ((zeroed != *root).any() &&
          examiner_.glance(zeroed).regret() <= examiner_.glance(*root).regret()) {
        root = zeroed;
      }
    }
    return root;
  }

  Examined examine(const Vector& profile) {
    Examined examined = examiner_.examine(profile);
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
    for (int chases = 0, failures = 0; !found_ && chases < max_chases && failures < 2; ++chases) {
      const std::optional<Vector> candidate = method(from);
      if (!candidate) {
        return;
      }
      const Examined examined = examine(*candidate);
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
    if (const auto root = find_root(rough)) {
      offer(*root);
    }
    offer(tidy_rounding(match_, rough));
    for (const double radius : {1e-12, 1e-9, 1e-7, 1e-5, 1e-3}) {
      offer(tidy(match_, rough, radius * match_.range));
    }
    return best;
  }

  Match& match_;
  Examiner& examiner_;
  Random random_;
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
