// NSGA-II, from Deb, Pratap, Agarwal and Meyarivan (2002). Parents and children are sorted into
// fronts, and the population is refilled a front at a time. Of the front that does not fit whole,
// the least crowded stay.
#include "algorithms/algorithms.hpp"
#include "fronts/pareto.hpp"
#include "fronts/thinning.hpp"

namespace skerry::detail {

std::unique_ptr<Strategy> make_nsga2(const Setting& setting, int island) {
  return make_pareto(setting, island,
                     [](const Points& front, int keep) { return thin(front, keep); });
}

}  // namespace skerry::detail
