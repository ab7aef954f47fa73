#include "nash/board.hpp"

#include <algorithm>
#include <iterator>

namespace skerry::games {

void Board::set(const Vector& profile) {
  profile_ = profile;
  match.objective.prepare_all(profile_.data(), context_.data(), match.run);
}

void Board::each_player(double evaluations, const std::function<void(Seat&)>& f) const {
  constexpr double nanoseconds_to_sit = 100;
  match.run.parallel(match.players,
                     nanoseconds_to_sit + evaluations * match.objective.nanoseconds(),
                     [&](std::size_t begin, std::size_t end, int /*worker*/) {
                       Seat seat(match);
                       for (std::size_t player = begin; player < end; ++player) {
                         seat.sit(static_cast<int>(player), profile_.data(), context_.data());
                         f(seat);
                       }
                     });
}

// A lone evaluation fills one lane, and costs about as much as this many do in a batch.
constexpr double lone = 24;

Vector Board::payoffs(const Vector& moves) const {
  Vector out(match.players);
  each_player(lone, [&](Seat& seat) {
    out[seat.player()] = seat.raw_payoff(match.part(moves, seat.player()));
  });
  return out;
}

Vector Board::slopes(const Vector& moves) const {
  Vector out(moves.size());
  each_player(lone, [&](Seat& seat) {
    seat.slopes(match.part(moves, seat.player()), match.part(out, seat.player()));
  });
  return out;
}

std::vector<Tangent> Board::tangents() const {
  if (match.rules.limits.empty()) {
    return {};
  }
  std::vector<std::vector<Tangent>> each(match.players);
  each_player(3 * lone, [&](Seat& seat) {
    each[seat.player()] = seat.tangents(match.part(profile_, seat.player()));
  });
  const int shared = match.rules.shared;
  std::vector<Tangent> all;
  for (int j = 0; j < shared; ++j) {
    Tangent joint{0, Vector(profile_.size()), each[0][j].amount, each[0][j].equality};
    for (int player = 0; player < match.players; ++player) {
      const Tangent& own = each[player][j];
      match.part(joint.slopes, player) = own.slopes;
      // Each player adds up the terms in its own order.
      joint.amount = joint.equality ? joint.amount : std::max(joint.amount, own.amount);
    }
    all.push_back(std::move(joint));
  }
  for (int player = 0; player < match.players; ++player) {
    for (Tangent& own : std::span(each[player]).subspan(shared)) {
      own.first = match.box.offsets[player];
      all.push_back(std::move(own));
    }
  }
  return all;
}

}  // namespace skerry::games
