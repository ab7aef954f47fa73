// A few starts, then interval exclusion, which finds what they missed. Where that cannot account
// for every profile, many more starts.
#include "nash/census.hpp"

#include <algorithm>
#include <numeric>

#include "nash/limits.hpp"
#include "nash/methods.hpp"
#include "nash/roll.hpp"
#include "nash/starts.hpp"
#include "nash/tidy.hpp"
#include "proof/exclusion.hpp"
#include "proof/tape.hpp"

namespace skerry::games {
namespace {

/// In units of about 10 ns.
constexpr long long exclusion_work = 20'000'000;
constexpr long long brief_exclusion_work = 300'000;
/// The guessed work, on one core, after which no more starts are made. It is a count and no clock.
constexpr double patience_seconds = 2;
constexpr int max_small_variables = 12;
constexpr int max_responding_variables = 200;
constexpr int max_chases = 4;

const proof::Circuit* circuit_to_exclude(const Match& match, Examiner& examiner) {
  return match.box.size() <= proof::max_width ? examiner.proofs().circuit() : nullptr;
}

class Surveyor {
 public:
  Surveyor(Match& match, Examiner& examiner, Census& census)
      : match_(match),
        examiner_(examiner),
        census_(census),
        roll_(match, examiner, census),
        starts_(match),
        random_(match.fresh_random()) {}

  void run() {
    const Vector centre = starts_.centre();
    by_newton(centre);
    bool responses_pay = census_.equilibria.empty();
    if (responses_pay) {
      by_responses(centre);
    }
    census_.complete = !census_.continuum && exclude();
    int last_new = 0;
    for (int start = 1; !census_.complete && is_patient(start, last_new); ++start) {
      const std::size_t before = census_.equilibria.size();
      const Vector from = next_start(start);
      by_newton(from);
      // Responses cost far more than Newton's method, so they come often only once they have paid.
      const std::size_t by_roots = census_.equilibria.size();
      if (by_roots == 0 || (!is_large() && (responses_pay || start <= 4 || start % 7 == 0))) {
        by_responses(from);
        responses_pay = responses_pay || census_.equilibria.size() > by_roots;
      }
      if (start % 16 == 8 && census_.equilibria.empty()) {
        by_regret(from);
      }
      last_new = census_.equilibria.size() > before ? start : last_new;
    }
  }

 private:
  [[nodiscard]] bool is_small() const { return match_.box.size() <= max_small_variables; }

  [[nodiscard]] bool is_large() const { return match_.box.size() > max_responding_variables; }

  /// The longer the latest one took to find, the longer the wait for another.
  [[nodiscard]] bool is_patient(int start, int last_new) const {
    if (roll_.is_full() || starts_.hopeless()) {
      return false;
    }
    const Stop& stop = match_.options.stop;
    const int wait =
        match_.frugal ? 6 : std::clamp(1200 / match_.box.size(), 4, census_.continuum ? 24 : 200);
    return start <= 3 * last_new + wait && (stop.seconds || stop.evaluations || start <= 2 ||
                                            match_.work_seconds() < patience_seconds);
  }

  /// Equilibria are often in corners and on faces, and close to zero under generous bounds.
  Vector next_start(int start) {
    if (start <= 2) {
      return made_lawful(match_, start == 1 ? match_.lower : match_.upper);
    }
    Vector profile = starts_.random();
    if (start % 3 == 0) {
      for (int k = 0; k < profile.size(); ++k) {
        const double bound = random_.chance(0.5) ? match_.lower[k] : match_.upper[k];
        profile[k] = random_.chance(0.6) ? bound : profile[k];
      }
    } else if (start % 5 == 0) {
      const Vector origin = match_.clamp(0 * profile);
      profile = origin + std::pow(10.0, -random_.uniform(0.5, 4)) * (profile - origin);
    }
    return made_lawful(match_, profile);
  }

  /// The greatest gain at a glance, beyond the rounding of its payoff.
  double regret_of(const Vector& profile) {
    const Responses responses = examiner_.glance(profile).responses;
    const Vector noise = 64 * proof::epsilon * responses.payoffs.abs();
    return responses.gains.isFinite().all() ? (responses.gains - noise).max(0).maxCoeff() : -lost;
  }

  /// A small regret can leave a position wrong in its fourth digit. So a root nearby or a round
  /// number takes its place, if it is no worse.
  Vector sharpen(const Vector& rough) {
    Vector best = made_lawful(match_, rough);
    double least = regret_of(best);
    // One that is only as good must be near, or it may be another equilibrium.
    const auto offer = [&](const Vector& near, double most) {
      const Vector rival = made_lawful(match_, near);
      const double far = ((rival - best).abs() / match_.range).maxCoeff();
      const double regret = far > 0 && far < 2e-3 ? regret_of(rival) : -lost;
      if (regret < least || (regret == least && far <= most)) {
        least = regret;
        best = rival;
      }
    };
    if (const auto root = solve_first_order(match_, best)) {
      offer(tidy_rounding(match_, *root), 1e-6);
    }
    const Vector before = best;
    for (const double radius : {1e-12, 1e-9, 1e-7, 1e-5, 1e-3}) {
      offer(tidy(match_, before, radius * match_.range), std::min(radius / 100, 1e-7) + 1e-14);
    }
    return best;
  }

  [[nodiscard]] bool is_listed(const Vector& profile) const {
    return std::ranges::any_of(census_.equilibria, [&](const Examined& known) {
      return roll_.coincide(known.profile, profile);
    });
  }

  /// Runs a method, and again from the deviations that refute its result.
  template <class Method>
  void chase(Vector from, bool variational, Method method) {
    for (int chases = 0; chases < (match_.frugal ? 2 : max_chases); ++chases) {
      const std::optional<Vector> found = method(from);
      if (!found || is_listed(*found) || std::ranges::any_of(refuted_, [&](const Vector& other) {
            return (other == *found).all();
          })) {
        return;
      }
      const Vector candidate = sharpen(*found);
      if (roll_.offer(candidate, variational) != Roll::Outcome::refuted) {
        return;
      }
      refuted_.push_back(*found);
      from = made_lawful(match_, roll_.objection());
    }
  }

  void by_newton(const Vector& start) {
    chase(start, true, [&](const Vector& from) { return solve_first_order(match_, from); });
  }

  Vector accelerate(const Vector& from) {
    return accelerate_responses(
        match_, from, [&](const Board& board) { return respond_locally(board, examiner_.hints()); },
        match_.frugal ? 16 : 60);
  }

  void by_responses(const Vector& start) {
    chase(start, false, [&](const Vector& from) { return accelerate(from); });
    if (!match_.frugal || !match_.rules.plain()) {
      chase(start, false,
            [&](const Vector& from) { return take_turns(match_, from, examiner_.hints()); });
    }
  }

  void by_regret(const Vector& start) {
    if (is_small() && !match_.frugal &&
        (match_.rules.limits.empty() || match_.box.size() == match_.players)) {
      roll_.offer(sharpen(minimize_regret(match_, start, examiner_.hints())), false);
    }
  }

  /// A speck is right to about eight digits, which is too few on a kink.
  void inspect(const Vector& speck) {
    if (roll_.offer(sharpen(speck), false) == Roll::Outcome::refuted) {
      const Responder globally = [&](const Board& board) { return examiner_.respond(board); };
      roll_.offer(sharpen(accelerate_responses(match_, speck, globally, 40)), false);
    }
  }

  bool exclude() {
    const proof::Circuit* circuit = circuit_to_exclude(match_, examiner_);
    if (circuit == nullptr) {
      return false;
    }
    const Stop& stop = match_.options.stop;
    return leaves_only_known(*circuit, {roll_.profiles(),
                                        [&](std::span<const double> speck) {
                                          inspect(as_vector(speck));
                                          return !census_.continuum && !roll_.is_full();
                                        },
                                        [&] {
                                          match_.checkpoint();
                                          match_.report("excluding");
                                        },
                                        exclusion_work * (stop.seconds ? 10 : 1)});
  }

  Match& match_;
  Examiner& examiner_;
  Census& census_;
  Roll roll_;
  Starts starts_;
  Random random_;
  std::vector<Vector> refuted_;
};

/// So that the list does not depend on the order in which it was found.
void sort(Census& census) {
  std::vector<std::size_t> order(census.equilibria.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
    return std::ranges::lexicographical_compare(census.equilibria[a].profile,
                                                census.equilibria[b].profile);
  });
  Census sorted{{}, {}, census.complete, census.continuum};
  for (const std::size_t i : order) {
    sorted.equilibria.push_back(std::move(census.equilibria[i]));
    sorted.stable.push_back(census.stable[i]);
  }
  census = std::move(sorted);
}

}  // namespace

bool has_no_pure_equilibrium(Match& match, Examiner& examiner) {
  const proof::Circuit* circuit = circuit_to_exclude(match, examiner);
  const proof::Profiles none;
  return circuit != nullptr &&
         leaves_only_known(*circuit, {none, [](auto) { return false; }, [&] { match.checkpoint(); },
                                      brief_exclusion_work});
}

void take_census(Match& match, Examiner& examiner, Census& census) {
  Surveyor(match, examiner, census).run();
  // Under shared limits the first to be found is the variational one, and it stays first.
  if (match.rules.shared == 0) {
    sort(census);
  }
}

}  // namespace skerry::games
