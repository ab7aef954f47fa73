// Whole broods on vector lanes. Compiled once for each instruction set.
#include "cpu/broods.hpp"

#include <numbers>

#include "cpu/lanes/maths.hpp"
#include "cpu/lanes/vector.hpp"
#include "skerry/kernel/epoch.hpp"

namespace skerry::cpu::SKERRY_ISA {
namespace {

using Team = kernel::Serial<Vector<double>>;
using Real = Team::Real;

/// The caller evaluates.
struct NoObjective {};

template <class F>
SKERRY_INLINE void on_island(const IslandStep& step, F f) {
  using Brood = kernel::MemoryBrood<double, double>;
  // Local copies, which the compiler knows that no store to a row can change.
  kernel::Plan plan = step.plan;
  plan.alike = true;  // There is one kingdom, so no offsets are read.
  const kernel::Terrain terrain = step.terrain;
  const kernel::World world;
  kernel::Colony<Team, double, Brood> colony(
      plan, world, step.island, step.workspace, {plan.stride(), sizeof(double), 0, 0},
      {step.brood, const_cast<double*>(step.brood_fitness), plan.stride()});
  colony.genes = step.genes;
  colony.fitness = step.fitness;
  const NoObjective objective;
  f(colony, kernel::Reals<NoObjective>{terrain, objective, 0});
}

[[gnu::flatten]] void spawn(const IslandStep& step) {
  on_island(step, [&](auto& colony, const auto& species)
                      SKERRY_LAMBDA { species.spawn(colony, step.generation); });
}

[[gnu::flatten]] void breed(const IslandStep& step) {
  on_island(step, [&](auto& colony, const auto& species)
                      SKERRY_LAMBDA { species.ask(colony, step.generation); });
}

[[gnu::flatten]] void tell(const IslandStep& step, bool replace_all) {
  on_island(step, [&](auto& colony, const auto& species)
                      SKERRY_LAMBDA { kernel::tell(colony, species, replace_all); });
}

[[gnu::flatten]] void guide(const GuidedTrials& job) {
  Team::each(job.count, [job](int i) SKERRY_LAMBDA {
    const auto places = [&](const double* row) { return Team::to_word(Team::load(row + i)); };
    const auto best = places(job.guide);
    const auto plus = places(job.plus);
    const auto minus = places(job.minus);
    const Real weight = Team::load(job.weight + i);
    kernel::Crossover<Team> crossover({job.moment, Team::iota(i)},
                                      Team::to_word(Team::load(job.rate + i) * Team::real(128)),
                                      places(job.forced));
    for (int k = 0; k < job.width; ++k) {
      if (k % 4 == 0) {
        crossover.roll(k, job.width);
      }
      const double* row = job.genes + static_cast<std::ptrdiff_t>(k) * job.stride;
      const Real own = Team::load(row + i);
      const Real step =
          Team::gather(row, best) - own + (Team::gather(row, plus) - Team::gather(row, minus));
      const Real trial = kernel::keep_within<Team>(
          own + weight * step, own, job.terrain.lower<Team>(k), job.terrain.upper<Team>(k));

      Team::store(job.trials + static_cast<std::ptrdiff_t>(k) * job.trial_stride + i,
                  crossover.choose(trial, own));
    }
  });
}

void fill(const double* genome, int width, double* rows, int stride, int count) {
  for (int k = 0; k < width; ++k, rows += stride) {
    Team::each(count, [rows, gene = Team::real(genome[k])](int i) { Team::store(rows + i, gene); });
  }
}

void decode(const kernel::Locus& locus, const double* choices, const double* genes, double* values,
            int stride, int count) {
  Team::each(count, [&](int i) SKERRY_LAMBDA {
    kernel::decode<Team, double>(locus, choices, {genes + i, stride}, {values + i, stride},
                                 [](Real x) { return exp(x); });
  });
}

double grade(const kernel::Rules& given, double slack, const double* outputs, double* grades,
             int stride, int count) {
  const kernel::Rules rules = given;
  Real most = Team::real(-kernel::infinity<double>());
  Team::each(count, [&](int i) SKERRY_LAMBDA {
    const kernel::Column<const double> in{outputs + i, stride};
    const kernel::Column<double> out{grades + i, stride};
    const auto output = [&](int j) SKERRY_LAMBDA { return Team::load(&in[j]); };
    const Real violation = kernel::violation_of<Team>(rules, output);
    const Real strict = kernel::fitness_of<Team>(rules.goals, output(0), violation, 0);
    Team::store(&out[0], violation);
    Team::store(&out[1], slack > 0
                             ? kernel::fitness_of<Team>(rules.goals, output(0), violation, slack)
                             : strict);
    Team::store(&out[2], strict);
    most = Team::iota(i) < Team::word(count) ? kernel::greater(most, strict) : most;
  });
  double best = most[0];
  for (int lane = 1; lane < Team::width; ++lane) {
    best = kernel::greater(best, most[lane]);
  }
  return best;
}

/// `Rows` rows of the product from `row`, one vector wide from `column`.
template <std::ptrdiff_t Rows>
SKERRY_INLINE void multiply_tile(const MatrixProduct& job, std::ptrdiff_t row, int column) {
  const bool adds = job.shape == MatrixProduct::Shape::lower_sum;
  const double* left = job.left + row * job.left_stride;
  double* to = job.to + row * job.to_stride + column;
  Real sums[Rows];  // NOLINT(modernize-avoid-c-arrays): std::array would be shared code.
  SKERRY_UNROLL
  for (std::ptrdiff_t r = 0; r < Rows; ++r) {
    sums[r] = adds ? Team::load(to + r * job.to_stride) : Real{};
  }
  for (std::ptrdiff_t k = 0; k < (adds ? job.inner : row + Rows); ++k) {
    const Real right = Team::load(job.right + k * job.right_stride + column);
    SKERRY_UNROLL
    for (std::ptrdiff_t r = 0; r < Rows; ++r) {
      sums[r] += Team::real(left[r * job.left_stride + k]) * right;
    }
  }
  SKERRY_UNROLL
  for (std::ptrdiff_t r = 0; r < Rows; ++r) {
    Team::store(to + r * job.to_stride, sums[r]);
  }
}

void multiply(const MatrixProduct& given) {
  const MatrixProduct job = given;
  const auto band = [&]<int Rows>(int row) __attribute__((always_inline)) {
    const int columns = job.shape == MatrixProduct::Shape::lower_sum ? row + Rows : job.columns;
    for (int column = 0; column < columns; column += Team::width) {
      multiply_tile<Rows>(job, row, column);
    }
    return row + Rows;
  };
  for (int row = 0; row < job.rows;) {
    if (job.rows - row >= 6) {
      row = band.operator()<6>(row);
    } else {
      row = job.rows - row >= 2 ? band.operator()<2>(row) : band.operator()<1>(row);
    }
  }
}

/// By Box and Muller's method.
void normals(const kernel::Moment& moment, double* out, int rows, int stride, int count) {
  Team::each(count, [&](int i) SKERRY_LAMBDA {
    kernel::Stream<Team> random(moment, Team::iota(i));
    const kernel::Column<double> column{out + i, stride};
    for (int k = 0; k < rows; k += 2) {
      const Real size = Team::real(1) - kernel::fraction<Team>(random.next());
      const Real radius = Team::sqrt(Team::real(-2) * log(size));
      const Real angle = Team::real(2 * std::numbers::pi) * kernel::fraction<Team>(random.next());
      Team::store(&column[k], radius * cos(angle));
      if (k + 1 < rows) {
        Team::store(&column[k + 1], radius * sin(angle));
      }
    }
  });
}

}  // namespace

extern const BroodRoutines broods;
const BroodRoutines broods{spawn, breed, tell, guide, fill, decode, grade, multiply, normals};

}  // namespace skerry::cpu::SKERRY_ISA
