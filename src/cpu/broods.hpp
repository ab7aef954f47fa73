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

/// Sets `to`, or adds to it, the product of `left` and `right`. All are stored by rows, and those
/// of `right` and `to` are aligned and padded to eight numbers.
struct MatrixProduct {
  enum class Shape : unsigned char {
    lower_left,  ///< `left` is lower triangular, and the product replaces `to`.
    lower_sum,   ///< The product is added to `to`, of which only the lower triangle matters.
  };

  Shape shape;
  int rows;
  int inner;
  int columns;
  const double* left;
  int left_stride;
  const double* right;
  int right_stride;
  double* to;
  int to_stride;
};

struct BroodRoutines {
  void (*spawn)(const IslandStep&);
  void (*breed)(const IslandStep&);
  void (*tell)(const IslandStep&, bool replace_all);
  void (*guide)(const GuidedTrials&);
  void (*fill)(const double* genome, int width, double* rows, int stride, int count);
  void (*decode)(const kernel::Locus&, const double* choices, const double* genes, double* values,
                 int stride, int count);
  /// `outputs` in, and rows of violation, fitness and fitness with no slack out. Returns the
  /// greatest of the last.
  double (*grade)(const kernel::Rules&, double slack, const double* outputs, double* grades,
                  int stride, int count);
  /// Eigen is built for the oldest processor, so here it would be a quarter as fast.
  void (*multiply)(const MatrixProduct&);
  /// Rows of standard normal deviates.
  void (*normals)(const kernel::Moment&, double* out, int rows, int stride, int count);
};

}  // namespace skerry::cpu
