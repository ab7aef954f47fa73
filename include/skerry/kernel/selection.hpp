// Choosing parents. Each method fills the colony's pool with one parent for every child, and gives
// the same pool whatever the width of the team.
#pragma once

#include "colony.hpp"

namespace skerry::kernel {

/// Plays a knock-out bracket among neighbours. `winners[p]` becomes the winner of the match across
/// the gap before seat p, and `winners[0]` the champion, the first among equals. A group of lanes
/// plays as many rounds as it can in registers. Each lane starts from the score at its own seat, so
/// no sync is needed before, but one is after.
template <class Team>
SKERRY_INLINE void knock_out(const typename Team::Value* scores, int count,
                             typename Team::Slot* winners) {
  using Real = typename Team::Real;
  using Word = typename Team::Word;
  constexpr int radix = Team::group > 2 ? Team::group : 2;

  // Each of `seats` stands for `span` individuals.
  const auto stage = [&](int span, int seats) {
    const auto enter = [&](int i, Word& who, Real& score) {
      const Word seat = Team::iota(i);
      const auto taken = seat < Team::word(seats);
      who = span == 1 ? seat : Team::gather(winners, seat * Team::word(span), taken);
      score = span == 1 ? Team::load(scores + i) : Team::gather(scores, who);
      score = taken ? score : Team::real(-infinity<double>());
    };
    const auto play = [&](int i) SKERRY_LAMBDA {
      const Word seat = Team::iota(i);
      Word who;
      Real score;
      enter(i, who, score);
      SKERRY_UNROLL
      for (int gap = 1; gap < radix; gap *= 2) {
        if (span == 1 || gap < seats) {
          Word other;
          Real other_score;
          if constexpr (Team::group == 1) {
            enter(i ^ 1, other, other_score);
          } else {
            other = Team::exchange(who, gap);
            other_score = Team::exchange(score, gap);
          }
          // A lane keeps the winner of the last match that it hosts.
          const auto loses =
              both(other_score > score, (seat & Team::word(gap - 1)) == Team::word(0));
          who = loses ? other : who;
          score = loses ? other_score : score;
        }
      }
      if (span == 1) {
        Team::store(winners + i, who);
      } else {
        Team::scatter(winners, seat * Team::word(span), who, seat < Team::word(seats));
      }
    };
    if (span == 1) {
      Team::each_group(seats, play);
    } else {
      Team::aside(seats, play);
    }
  };

  // Two stages are enough for most blocks, and written out, their sizes are constants.
  stage(1, count);
  int seats = (count + radix - 1) / radix;
  if (seats > 1) {
    Team::sync();
    stage(radix, seats);
  }
  for (int span = radix * radix; span < count; span *= radix) {
    seats = (seats + radix - 1) / radix;
    Team::sync();
    stage(span, seats);
  }
}

template <class Colony>
SKERRY_INLINE int find_greatest(Colony& colony, const typename Colony::Value* scores) {
  knock_out<typename Colony::Team>(scores, colony.plan.population, colony.bracket);
  Colony::Team::sync();
  return static_cast<int>(colony.bracket[0]);
}

/// Calls `visit(rank, individual)` on the `count` fittest, best first. It costs a bracket each.
template <class Colony, class Visit>
SKERRY_INLINE void each_of_the_best(Colony& colony, int count, Visit visit) {
  using Team = typename Colony::Team;
  using Value = typename Team::Value;
  const int population = colony.plan.population;
  const Value* scores = colony.fitness;
  if (count > 1) {
    Team::each(population, [&](int i) SKERRY_LAMBDA {
      Team::store(colony.scratch + i, Team::load(colony.fitness + i));
    });
    Team::sync();
    scores = colony.scratch;
  }
  for (int rank = 0; rank < count; ++rank) {
    const int best = find_greatest(colony, scores);
    visit(rank, best);
    Team::each_one(1, [&](int) { colony.scratch[best] = -infinity<Value>(); });
    Team::sync();
  }
}

/// The least fit individual. With `finite_only`, those who lost outright are passed over.
template <class Colony>
SKERRY_INLINE int find_worst(Colony& colony, bool finite_only) {
  using Team = typename Colony::Team;
  const auto lost = Team::real(-infinity<double>());
  const auto for_lost = finite_only ? lost : -lost;
  Team::each(colony.plan.population, [&](int i) SKERRY_LAMBDA {
    const auto fitness = Team::load(colony.fitness + i);
    Team::store(colony.scratch + i, fitness == lost ? for_lost : -fitness);
  });
  Team::sync();
  return find_greatest(colony, colony.scratch);
}

template <class Colony>
SKERRY_INLINE void select_by_tournament(Colony& colony, u64 generation) {
  using Team = typename Colony::Team;
  const int population = colony.plan.population;
  Team::sync();
  Team::each(population, [&](int i) SKERRY_LAMBDA {
    auto random = colony.stream(Purpose::select, generation, i);
    auto winner = pick<Team>(random.next(), population).index;
    auto best = Team::gather(colony.fitness, winner);
    for (int entrant = 1; entrant < colony.plan.genetic.tournament; ++entrant) {
      const auto other = pick<Team>(random.next(), population).index;
      const auto score = Team::gather(colony.fitness, other);
      winner = score > best ? other : winner;
      best = greater(best, score);
    }
    Team::store(colony.pool + i, winner);
  });
}

/// Turns `from` into running sums, by doubling, and returns the one of the two rows that has them.
template <class Team, class Value>
SKERRY_INLINE const Value* running_sums(Value* from, Value* to, int count) {
  for (int gap = 1; gap < count; gap *= 2) {
    Team::each(count, [&](int i) SKERRY_LAMBDA {
      const auto seat = Team::iota(i);
      const auto reaches = seat >= Team::word(gap);
      const auto earlier = Team::gather(from, reaches ? seat - Team::word(gap) : seat);
      Team::store(to + i, Team::load(from + i) + (reaches ? earlier : Team::real(0)));
    });
    Team::sync();
    Value* const done = to;
    to = from;
    from = done;
  }
  return from;
}

/// A roulette wheel. Where some fitness is negative, all are counted from the lowest.
template <class Colony>
SKERRY_INLINE void select_in_proportion(Colony& colony, u64 generation) {
  using Team = typename Colony::Team;
  const int population = colony.plan.population;
  const auto lost = Team::real(-infinity<double>());
  const auto zero = Team::real(0);
  const auto base = lesser(Team::real(colony.fitness[find_worst(colony, true)]), zero);
  const auto share = Team::real(0.5 / population);  // So that no sum overflows.
  Team::each(population, [&](int i) SKERRY_LAMBDA {
    const auto fitness = Team::load(colony.fitness + i);
    Team::store(colony.scratch + i, fitness == lost ? zero : fitness * share - base * share);
  });
  Team::sync();
  const auto* sums = running_sums<Team>(colony.scratch, colony.scratch + colony.stride, population);
  const auto total = Team::real(sums[population - 1]);

  Team::each(population, [&](int i) SKERRY_LAMBDA {
    const auto spin = colony.stream(Purpose::select, generation, i).next();
    const auto ball = fraction<Team>(spin) * total;
    auto found = Team::word(0);
    for (int left = population; left > 1; left -= left / 2) {
      const auto middle = found + Team::word(left / 2);
      found = Team::gather(sums, middle - Team::word(1)) <= ball ? middle : found;
    }
    // With no weight anywhere, each stays in its place. Those who lost outright give way.
    const auto seat = lesser(Team::iota(i), Team::word(population - 1));
    const auto stays =
        Team::gather(colony.fitness, seat) == lost ? Team::word(colony.bracket[0]) : seat;
    Team::store(colony.pool + i, total > zero ? found : stays);
  });
}

/// Puts the elite at the head of the pool.
template <class Colony>
SKERRY_INLINE void keep_elite(Colony& colony) {
  using Team = typename Colony::Team;
  Team::sync();
  each_of_the_best(colony, colony.plan.genetic.elite, [&](int rank, int best) {
    Team::each_one(1, [&](int) { colony.pool[rank] = best; });
  });
}

/// The caller syncs before it reads the pool.
template <class Colony>
SKERRY_INLINE void select_parents(Colony& colony, u64 generation) {
  const Genetic& genetic = colony.plan.genetic;
  if (genetic.selection == Selection::knockout) {
    knock_out<typename Colony::Team>(colony.fitness, colony.plan.population, colony.pool);
    if (genetic.elite <= 1) {
      return;  // The champion already heads the pool.
    }
  } else if (genetic.selection == Selection::tournament) {
    select_by_tournament(colony, generation);
  } else {
    select_in_proportion(colony, generation);
  }
  keep_elite(colony);
}

}  // namespace skerry::kernel
