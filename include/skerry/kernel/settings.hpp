// The settings that users write and kernels read.
#pragma once

#include "base.hpp"

namespace skerry {

/// A closed interval.
struct Bounds {
  double lower = 0;
  double upper = 0;
};

/// Which island: both numbers start at 0.
struct Island {
  int kingdom = 0;
  int index = 0;  ///< Within its kingdom.
};

enum class Topology : unsigned char {
  none,
  ring,  ///< Each island receives from the one before it.
  full,  ///< Each island receives from all the others.
};

struct Migration {
  Topology within = Topology::ring;  ///< Among the islands of a kingdom.
  /// Among the matching islands of different kingdoms. Their champions always meet as rivals;
  /// this also lets them join each other's populations.
  Topology between = Topology::none;
  int interval = 25;  ///< Generations in an epoch.
  int migrants = 1;   ///< How many of its best an island sends.
};

enum class Selection : unsigned char {
  knockout,      ///< Parents are the winners of all the matches of a knock-out bracket.
  tournament,    ///< A parent is the best of a few drawn at random.
  proportional,  ///< A parent is drawn in proportion to its fitness.
};

struct Genetic {
  Selection selection = Selection::knockout;
  int tournament = 2;      ///< Entrants in a tournament.
  int elite = 1;           ///< How many of the best pass unchanged to the next generation.
  double crossover = 0.9;  ///< The chance that a child has two parents.
  double mutation = 0.9;   ///< The chance that a child mutates.
};

/// Each trial draws its own weight and crossover rate from these intervals.
struct Differential {
  Bounds weight{0.4, 0.9};
  Bounds crossover{0.9, 0.9};
};

/// `evolve_reals` has the first three. `optimize` has all but `both`.
enum class Algorithm : unsigned char {
  genetic,
  differential,
  both,  ///< Even islands run the genetic algorithm, odd ones differential evolution.
  automatic,
  lshade,
  cmaes,
  random,
  nsga2,
  nsga3,
};

enum class VariableKind : unsigned char { real, logarithmic, integer, choice, permutation };

/// What a problem's function gives for a candidate, in this order.
struct Goals {
  int objectives = 1;    ///< To be minimised.
  int inequalities = 0;  ///< Each must be at most 0.
  int equalities = 0;    ///< Each must be 0.

  [[nodiscard]] SKERRY_INLINE int outputs() const { return objectives + inequalities + equalities; }
  [[nodiscard]] SKERRY_INLINE bool constrained() const { return inequalities + equalities > 0; }
};

}  // namespace skerry
