#include "nash/responses.hpp"

#include <algorithm>

#include "nash/graded.hpp"
#include "nash/limits.hpp"
#include "nash/local.hpp"
#include "nash/ridge.hpp"

namespace skerry::games {
namespace {

/// Half of the islands run each algorithm. The genetic one is the quicker where variables can be
/// improved one at a time, and differential evolution where they must move together.
detail::Search plan_search(const Match& match, Effort effort) {
  int widest = 1;
  for (int player = 0; player < match.players; ++player) {
    widest = std::max(widest, match.box.width(player));
  }
  const auto width = static_cast<std::uint64_t>(std::min(widest, 200));

  Options options{.population = 64, .algorithm = Algorithm::both};
  options.differential.crossover = {0.1, 1};
  options.migration.within = Topology::none;  // Islands that never meet find different peaks.
  // A dense survey finds a narrow peak among few variables, and is wasted on many.
  const std::uint64_t dense_survey = widest <= 4 ? 255 : 31;
  const NashOptions unshaped;
  std::uint64_t survey = 0;
  std::uint64_t generations = 0;
  if (match.frugal) {
    const bool brief = effort == Effort::brief;
    const NashOptions& user = brief ? match.options : unshaped;
    options.islands = user.islands.value_or(2);
    options.population = user.population.value_or(match.rules.costly ? 8 : 64);
    generations = user.stop.generations.value_or(brief ? 1 + 2 * width : 7 + 4 * width);
    survey = std::min<std::uint64_t>(brief ? 1 : 7, generations);
  } else if (effort == Effort::brief) {
    const NashOptions& user = match.options;
    options.islands = user.islands.value_or(2);
    options.population = user.population.value_or(options.population);
    options.genetic = user.genetic;
    survey = match.deceptive ? dense_survey : 16;
    generations = user.stop.generations.value_or(
        survey + (match.deceptive ? 32 + 16 * width : 16 + 8 * width));
    survey = std::min(survey, generations * 7 / 8);
  } else {
    survey = dense_survey;
    generations = survey + 48 + 12 * width;
    // Small games get more islands, as far as that takes no time to speak of.
    const double island_nanoseconds = static_cast<double>(generations) * options.population *
                                      match.players *
                                      detail::nanoseconds_each({match.box, match.objective});
    const double spare_nanoseconds = std::min(4e6 * widest * widest, 5e8);
    options.islands =
        2 * static_cast<int>(std::clamp(spare_nanoseconds / island_nanoseconds / 2, 2.0, 32.0));
  }
  options.stop.generations = generations;
  // With no migration one epoch will do, and then no population need be stored.
  options.migration.interval = static_cast<int>(std::clamp<std::uint64_t>(generations, 1, 1 << 20));
  if (effort == Effort::brief && match.options.migration) {
    options.migration = *match.options.migration;
  }
  detail::Search search(options, match.box.offsets, false);
  search.plan.survey = survey;
  return search;
}

/// Too dear for every step of every game, so it waits until a check has shown the need.
void improve_along_ridge(Seat& seat, std::span<const double> landmarks, Responses& responses) {
  const int player = seat.player();
  Reply reply{seat.match.part(responses.moves, player), responses.best[player]};
  if (follow_ridge(seat, reply)) {
    reply = polish(seat, reply.strategy, landmarks);
    responses.offer(seat.match, player, reply.strategy, reply.payoff);
  }
}

/// The first island grew from the profile, and usually still sits on its peak. So its champion is
/// polished, and also the best of the others.
void polish_champions(Seat& seat, const Vector& profile, const Graded& graded,
                      const detail::Snapshot& end, std::span<const double> landmarks,
                      Responses& responses) {
  const Match& match = seat.match;
  const int player = seat.player();
  Island other{player, std::min(1, end.plan->islands - 1)};
  for (Island island = other; island.index < end.plan->islands; ++island.index) {
    other = end.fitness(island) > end.fitness(other) ? island : other;
  }
  for (const int index : {0, other.index}) {
    const Eigen::Map<const Vector> champions(end.profile<double>(index).data(), end.plan->genes);
    // Single precision may have rounded a bound outwards.
    const Vector start =
        graded.values_of(player, match.part(champions, player)).max(seat.lower()).min(seat.upper());
    const Reply reply = polish(seat, start, landmarks);
    responses.offer(match, player, reply.strategy, reply.payoff);
  }
  if (!match.rules
           .plain()) {  // The first island may have lost the profile, in coding or on a limit.
    const Reply reply = polish(seat, match.part(profile, player), landmarks);
    responses.offer(match, player, reply.strategy, reply.payoff);
  }
  if (seat.width() > 1) {  // A scan has tried these for a single variable.
    const Reply extreme = best_extreme(seat, profile);
    if (extreme.payoff > responses.best[player]) {
      const Reply reply = polish(seat, extreme.strategy, landmarks);
      responses.offer(match, player, reply.strategy, reply.payoff);
    }
  }
}

/// Whether it is no more work to try all of a player's strategies than to search them.
bool is_listed(const Match& match, int player, Effort effort) {
  const Bounds most = match.frugal ? Bounds{64, 256} : Bounds{8192, 262'144};
  return match.strategies_of(player) <= (effort == Effort::brief ? most.lower : most.upper);
}

Vector lawful_payoffs(const Board& board) {
  Vector payoffs = board.payoffs(board.profile());
  for (const Breach& breach : breaches(board)) {
    if (breach.player) {
      payoffs[*breach.player] = lost;
    } else {
      payoffs = lost;
    }
  }
  return payoffs;
}

/// The islands' champions, after a search for all players at once.
struct Evolved {
  Evolved(const Board& board, Effort effort)
      : graded(board), search(plan_search(board.match, effort)) {
    Match& match = board.match;
    search.plan.key = match.fresh_key();
    const kernel::Plan& plan = search.plan;
    match.checkpoint((plan.generations + 1) * plan.all_islands() * plan.population);
    const bool brief = effort == Effort::brief;
    const detail::RealProblem problem =
        graded.problem(brief ? match.options.precision : Precision::f64);
    backend = detail::make_real_islands(search, problem, match.device, match.run);
    end = detail::drive(search, *backend, match.run, {});
    match.evaluations += end.evaluations;
    match.generations += brief ? end.generations : 0;
    match.checkpoint();
  }

  Graded graded;
  detail::Search search;
  std::unique_ptr<detail::Backend> backend;  ///< It holds what `end` refers to.
  detail::Snapshot end;
};

}  // namespace

Responses::Responses(const Board& board)
    : payoffs(lawful_payoffs(board)),
      moves(board.profile()),
      gains((payoffs == lost).select(-lost, Vector::Zero(payoffs.size()))),
      best(payoffs) {}

void Responses::offer(const Match& match, int player, const ConstView& strategy, double payoff) {
  if (payoff > best[player]) {
    best[player] = payoff;
    gains[player] = payoff - payoffs[player];
    match.part(moves, player) = strategy;
  }
}

Responses respond(const Board& board, Effort effort) {
  Match& match = board.match;
  const bool brief = effort == Effort::brief;
  match.report(brief ? "searching" : "checking");
  double listed = 0;
  bool exhaustive = true;
  for (int player = 0; player < match.players; ++player) {
    const bool all = is_listed(match, player, effort);
    listed += all ? match.strategies_of(player) : 0;
    exhaustive = exhaustive && all;
  }
  match.checkpoint(static_cast<std::uint64_t>(listed));
  const auto evolved = exhaustive ? nullptr : std::make_unique<Evolved>(board, effort);

  // Every gain is worked out again here, on the CPU and in double precision.
  const Vector& profile = board.profile();
  Responses responses(board);
  responses.exhaustive = exhaustive;
  const std::vector<double> landmarks = landmarks_of(match, profile);
  board.each_player(2 * polish_evaluations + listed / match.players, [&](Seat& seat) {
    const int player = seat.player();
    if (match.run.must_halt()) {
      return;
    }
    if (!evolved || is_listed(match, player, effort)) {
      const Reply reply = try_all(seat, match.part(profile, player));
      responses.offer(match, player, reply.strategy, reply.payoff);
      return;
    }
    polish_champions(seat, profile, evolved->graded, evolved->end, landmarks, responses);
    if (!brief || match.deceptive) {
      improve_along_ridge(seat, landmarks, responses);
    }
  });
  match.checkpoint();
  return responses;
}

Responses respond_locally(const Board& board, std::span<const Vector> hints) {
  const Match& match = board.match;
  Responses responses(board);
  const std::vector<double> landmarks = landmarks_of(match, board.profile());
  // After a halt, a glance is still worth a moment, but no more.
  constexpr double moment_nanoseconds = 1e8;
  const bool dear =
      polish_evaluations * match.box.size() * match.objective.nanoseconds() > moment_nanoseconds;
  board.each_player(polish_evaluations, [&](Seat& seat) {
    if (dear && (match.out_of_evaluations || match.run.must_halt())) {
      return;
    }
    const Reply reply = reply_to(seat, board.profile(), hints, landmarks);
    responses.offer(match, seat.player(), reply.strategy, reply.payoff);
    if (match.deceptive) {
      improve_along_ridge(seat, landmarks, responses);
    }
  });
  return responses;
}

double core_seconds(const Match& match, Effort effort) {
  return plan_search(match, effort)
      .core_seconds(detail::nanoseconds_each({match.box, match.objective}), {});
}

}  // namespace skerry::games
