// Work on whole broods, for algorithms that ask and tell on the host. Rows are aligned and padded.
#pragma once

#include "skerry/kernel/grade.hpp"
#include "skerry/kernel/reals.hpp"

namespace skerry::cpu {

/// One generation of an island of the kernel's own algorithms.
struct IslandStep {
  const kernel::Plan& plan;
  const kernel::Terrain& terrain;
  int island;
  kernel::u64 generation;
  void* workspace;  ///< With no room for genes.
  double* genes;
  double* fitness;
  double* brood;
  const double* brood_fitness;
};

/// Trials by current-to-pbest/1/bin. Each array has an entry for each trial.
struct GuidedTrials {
  const kernel::Terrain& terrain;
  kernel::Moment moment;
  int width;
  int count;
  const double* genes;  ///< The population, and after it the archive.
  int stride;
  const double* guide;  ///< These three are places in `genes`.
  const double* plus;
  const double* minus;
  const double* forced;  ///< The gene that crosses whatever the rate.
  const double* weight;
  const double* rate;
  double* trials;
  int trial_stride;
};

struct BroodRoutines {
  void (*spawn)(const IslandStep&);
  void (*breed)(const IslandStep&);
  void (*tell)(const IslandStep&, bool replace_all);
  void (*guide)(const GuidedTrials&);
  void (*decode)(const kernel::Locus&, const double* choices, const double* genes, double* values,
                 int stride, int count);
  /// `outputs` in, and rows of violation, fitness and fitness with no slack out.
  void (*grade)(const kernel::Rules&, double slack, const double* outputs, double* grades,
                int stride, int count);
  /// Standard normal deviates, for a count that is a multiple of `2 * kernel::row_multiple`.
  void (*normals)(const kernel::Moment&, double* out, int count);
};

}  // namespace skerry::cpu
