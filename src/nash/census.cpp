#include "nash/census.hpp"

namespace skerry::games {

void take_census(Match& /*match*/, Examiner& /*examiner*/, Census& /*census*/) {}

}  // namespace skerry::games
