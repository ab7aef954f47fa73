// NSGA-III, from Deb and Jain (2014). It is NSGA-II, but the front that does not fit whole is cut
// down along evenly spread directions from the ideal point: each direction keeps its best. The
// paper fills what places remain at random. Here they go to the points with the most room, which
// also spreads a front that misses most directions.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "algorithms/algorithms.hpp"
#include "algorithms/front.hpp"
#include "fronts/pareto.hpp"
#include "fronts/thinning.hpp"

namespace skerry::detail {
namespace {

/// Every point is held against every direction, so more would make a large front's cost quadratic.
constexpr int max_directions = 300;

double dot(const double* a, const double* b, int size) {
  return std::inner_product(a, a + size, b, 0.0);
}

/// Adds the finest lattice on the simplex (Das and Dennis, 1998) of at most `room` points, drawn
/// towards its centre by `shrink`. Returns its divisions.
int add_lattice(Points& directions, int room, double shrink) {
  const int objectives = directions.objectives;
  int divisions = 0;
  for (double size = objectives; size <= room && divisions < room;) {
    ++divisions;
    size = size * (objectives + divisions) / (divisions + 1);
  }
  std::vector<double> point(objectives);
  const auto fill = [&](const auto& self, int m, int left) -> void {
    for (int part = m + 1 < objectives ? 0 : left; part <= left; ++part) {
      point[m] = (1 - shrink) * part / divisions + shrink / objectives;
      if (m + 1 < objectives) {
        self(self, m + 1, left - part);
      } else {
        const double length = std::sqrt(dot(point.data(), point.data(), objectives));
        for (const double x : point) {
          directions.numbers.push_back(x / length);
        }
      }
    }
  };
  if (divisions > 0) {
    fill(fill, 0, divisions);
  }
  return divisions;
}

/// Rescales each objective by the point nearest its axis, which unlike the worst is no outlier.
Points normalised(Points front) {
  const int objectives = front.objectives;
  std::vector<double> scales(objectives);
  for (int axis = 0; axis < objectives; ++axis) {
    std::pair nearest{-lost, 1.0};
    for (int i = 0; i < front.size(); ++i) {
      double distance = 0;
      for (int m = 0; m < objectives; ++m) {
        distance += front[i][m] * (m == axis ? 1e-2 : 1);
      }
      nearest = std::min(nearest, {distance, front[i][axis]});
    }
    scales[axis] = nearest.second > 1e-6 ? 1 / nearest.second : 1;
  }
  for (std::size_t at = 0; at < front.numbers.size(); ++at) {
    front.numbers[at] *= scales[at % objectives];
  }
  return front;
}

/// The best of the points nearest to each direction: short along it, and close to it.
std::vector<int> niche_holders(const Points& front, const Points& directions) {
  constexpr double penalty = 5;
  const int objectives = front.objectives;
  std::vector<std::pair<double, int>> niches(directions.size(), {-lost, -1});
  for (int i = 0; i < front.size() && !niches.empty(); ++i) {
    double along = 0;
    int niche = 0;
    for (int d = 0; d < std::ssize(niches); ++d) {
      if (const double length = dot(front[i], directions[d], objectives); length > along) {
        along = length;
        niche = d;
      }
    }
    const double aside = std::sqrt(std::abs(dot(front[i], front[i], objectives) - along * along));
    niches[niche] = std::min(niches[niche], {along + penalty * aside, i});
  }
  std::vector<int> holders;
  for (const auto& [cost, i] : niches) {
    if (i >= 0) {
      holders.push_back(i);
    }
  }
  return holders;
}

}  // namespace

std::unique_ptr<Strategy> make_nsga3(const Setting& setting, int island) {
  const int room = std::min(front_size(setting), max_directions);
  Points directions{setting.rules.goals.objectives};
  // So coarse a lattice lies wholly on the simplex's edge, and needs a second within.
  if (add_lattice(directions, room, 0) < directions.objectives) {
    add_lattice(directions, room - directions.size(), 0.5);
  }
  return make_pareto(setting, island, [directions](const Points& scaled, int keep) {
    const Points front = normalised(scaled);
    const auto holders = niche_holders(front, directions);
    return thin(front, keep, std::ssize(holders) <= keep ? holders : std::vector<int>{});
  });
}

}  // namespace skerry::detail
