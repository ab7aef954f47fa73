// A front's children on vector lanes. Compiled once for each instruction set.
#include "cpu/mating.hpp"

#include "cpu/lanes/vector.hpp"

namespace skerry::cpu::SKERRY_ISA {

[[gnu::flatten]] void run_mating(const Litter& litter) {
  using Lanes = Vector<double>;
  const Litter job = litter;  // No store to a row can change a local copy.
  for (int i = 0; i < job.count; i += Lanes::width) {
    const kernel::Column<double> child{job.genes + i, job.stride};
    if (job.stock.count == 0) {
      kernel::scatter<Lanes>(job.genome, job.moment, i, child);
    } else {
      kernel::mate<Lanes>(job.genome, job.mating, job.stock, job.moment, i, child);
    }
  }
}

}  // namespace skerry::cpu::SKERRY_ISA
