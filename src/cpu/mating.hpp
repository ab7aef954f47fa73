#pragma once

#include "skerry/kernel/mating.hpp"

namespace skerry::cpu {

/// The children to breed for a front. With an empty stock they are drawn evenly from the box.
struct Litter {
  kernel::Genome genome;
  kernel::Mating mating;
  kernel::Stock<double> stock;
  kernel::Moment moment;
  double* genes;
  int stride;
  int count;
};

}  // namespace skerry::cpu
