// Iterations of the players' responses.
#include <algorithm>
#include <deque>

#include "nash/least_squares.hpp"
#include "nash/limits.hpp"
#include "nash/local.hpp"
#include "nash/methods.hpp"

namespace skerry::games {
namespace {

/// A profile, and the way from it to the responses, in units of each variable's range.
struct Visit {
  Vector profile;
  Vector way;
  double distance = 0;
};

/// Where the way would vanish if it were linear over the visits so far. The newest count most.
Vector extrapolate(const Match& match, const std::deque<Visit>& history, double damping) {
  const Visit& now = history.front();
  LeastSquares fit(-now.way);
  for (auto earlier = history.begin() + 1; earlier != history.end(); ++earlier) {
    fit.add((earlier->profile - now.profile) / match.range, earlier->way - now.way, 1e-5);
  }
  return now.profile + (fit.solution - damping * fit.left) * match.range;
}

}  // namespace

Vector accelerate_responses(Match& match, const Vector& start, const Responder& respond,
                            int max_visits) {
  constexpr int patience = 40;
  const auto memory = static_cast<std::size_t>(std::min<Eigen::Index>(start.size(), 8)) + 1;
  Board board(match);
  int visits = 0;
  const auto visit = [&](const Vector& profile) -> Visit {
    ++visits;
    match.checkpoint();
    board.set(made_lawful(match, profile));
    const Vector way = (respond(board).moves - board.profile()) / match.range;
    return {board.profile(), way, way.matrix().norm()};
  };
  std::deque<Visit> history{visit(start)};
  Visit best = history.front();
  double damping = 1;
  for (int idle = 0; visits < max_visits && idle < patience && best.distance > 0;) {
    const Visit& now = history.front();
    Visit next = visit(extrapolate(match, history, damping));
    if (!(next.distance < now.distance)) {
      // Responses are not linear here. Go along the way, no further than it keeps its direction.
      damping = std::min(1.0, 2 * damping);
      for (int halvings = 0; halvings < 30 && visits < max_visits; ++halvings, damping /= 2) {
        next = visit(now.profile + damping * now.way * match.range);
        if ((next.way * now.way).sum() >= 0) {
          break;
        }
      }
      history.resize(1);
    }
    idle = next.distance < 0.9 * best.distance ? 0 : idle + 1;
    // A smooth peak can be placed only to the square root of the rounding error.
    idle += best.distance < 1e-7 && idle > 0 ? patience / 4 : 0;
    if (next.distance < best.distance) {
      best = next;
    }
    history.push_front(std::move(next));
    history.resize(std::min(history.size(), memory));
  }
  return best.profile;
}

Vector take_turns(Match& match, const Vector& start, std::span<const Vector> hints) {
  // Each turn prepares a context from the whole profile, so a round costs the game's size squared.
  const int max_rounds = static_cast<int>(std::min(
      match.frugal ? 6.0 : 200.0, 2e7 / static_cast<double>(start.size()) / match.players));
  Vector profile = made_lawful(match, start);
  std::vector<double> context(match.objective.context_size());
  Seat seat(match);
  for (int round = 0; round < max_rounds; ++round) {
    const Vector before = profile;
    for (int player = 0; player < match.players; ++player) {
      match.checkpoint();
      match.objective.prepare(player, profile.data(), context.data());
      seat.sit(player, profile.data(), context.data());
      match.part(profile, player) =
          reply_to(seat, profile, hints, landmarks_of(match, profile)).strategy;
    }
    if ((profile == before).all()) {
      break;
    }
  }
  return profile;
}

}  // namespace skerry::games
