// What the host passes to NSGA-II's kernel.
#pragma once

#include "../kernel/grade.hpp"
#include "../kernel/mating.hpp"
#include "standings.hpp"

namespace skerry::cuda {

/// Individuals, in the search's precision.
struct Generation {
  void* genes = nullptr;   ///< A row for each gene, as long as the population.
  void* points = nullptr;  ///< `Standings::pairs` for each individual.
  void* violations = nullptr;
};

struct Nsga2Launch {
  kernel::u64 first = 0;  ///< The generations to make, of which 0 is the random one.
  kernel::u64 end = 0;
  int population = 0;
  int width = 0;
  int crew = 1;
  bool adapts = false;  ///< Whether `shares` decide the kinds of child.
  /// A function of GPU arrays is called between a launch that breeds and one that selects.
  bool breeds = true;
  bool selects = true;
  kernel::Key key;
  kernel::Rules rules;
  kernel::Genome genome;
  kernel::Mating mating;
  kernel::Coding coding;
  const double* constants = nullptr;
  const double* starts = nullptr;  ///< Genes, point after point.
  int start_count = 0;

  /// The best first. Their points and violations are followed by those of the children.
  Generation parents;
  Generation survivors;
  void* children = nullptr;  ///< Their genes, and with a coding their values.
  void* values = nullptr;
  kernel::Shares* shares = nullptr;
  int* kept = nullptr;  ///< How many children of each kind survive.
  Standings standings;
  kernel::u32* arrivals = nullptr;
};

}  // namespace skerry::cuda
