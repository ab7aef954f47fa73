#include "fronts/repair.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

namespace skerry::detail {
namespace {

constexpr int max_tries = 12;
constexpr int max_sweeps = 30;
constexpr double max_slopes = 1 << 24;

double largest(std::span<const double> misses) {
  double most = 0;
  for (const double miss : misses) {
    most = std::max(most, std::abs(miss));
  }
  return most;
}

}  // namespace

Repair::Repair(const Setting& setting, int population)
    : setting_(setting),
      slope_count_(static_cast<std::size_t>(setting.rules.goals.equalities) * setting.space.size()),
      benches_(population, {.genes{}, .misses{}, .slopes = std::vector<double>(slope_count_)}),
      slopes_(population * slope_count_) {
  const Space& space = setting.space;
  const bool reals = space.has(VariableKind::real) || space.has(VariableKind::logarithmic);
  std::ranges::copy_if(space.free, std::back_inserter(movable_), [&](int k) {
    return reals ? space.continuous(k) : space.locus(k).kind == VariableKind::integer;
  });
}

bool Repair::suits(const Setting& setting, int population) {
  const double equalities = setting.rules.goals.equalities;
  return equalities > 0 && equalities * setting.space.size() * population <= max_slopes;
}

std::vector<double> Repair::misses_of(const Rows& outputs, int i) const {
  auto misses = outputs.column(i);
  misses.erase(misses.begin(), misses.end() - setting_.rules.goals.equalities);
  return misses;
}

/// The least change to the slopes that explains the move.
void Repair::move(Bench& bench, std::vector<double> genes, std::vector<double> misses) const {
  const Space& space = setting_.space;
  std::vector<double> step = std::exchange(bench.genes, std::move(genes));
  const std::vector<double> before = std::exchange(bench.misses, std::move(misses));
  if (step.empty()) {
    return;
  }
  double length = 0;
  for (const int k : space.free) {
    const bool ordered = space.locus(k).kind != VariableKind::permutation;
    step[k] = ordered ? (bench.genes[k] - step[k]) / space.range(k) : 0;
    length += step[k] * step[k];
  }
  for (std::size_t j = 0; j < before.size(); ++j) {
    double* slopes = &bench.slopes[j * space.size()];
    double surprise = bench.misses[j] - before[j];
    for (const int k : space.free) {
      surprise -= slopes[k] * step[k];
    }
    if (const double share = surprise / length; std::isfinite(share)) {
      for (const int k : space.free) {
        slopes[k] += share * step[k];
      }
    }
  }
}

/// Kaczmarz's method meets one linearised equality after another. It needs no full rank, and a
/// gene that reaches a bound just drops out.
std::vector<double> Repair::corrected(const Bench& bench) const {
  const Space& space = setting_.space;
  std::vector<double> x = bench.genes;
  const double negligible = 1e-6 * largest(bench.misses);
  bool moved = true;
  for (int sweep = 0; sweep < max_sweeps && std::exchange(moved, false); ++sweep) {
    for (std::size_t j = 0; j < bench.misses.size(); ++j) {
      const double* slopes = &bench.slopes[j * space.size()];
      double miss = bench.misses[j];
      for (const int k : movable_) {
        miss += slopes[k] * (x[k] - bench.genes[k]) / space.range(k);
      }
      double steepness = 0;
      for (const int k : movable_) {
        const double bound = miss * slopes[k] > 0 ? space.lowers[k] : space.uppers[k];
        steepness += x[k] == bound ? 0 : slopes[k] * slopes[k];
      }
      if (const double share = miss / steepness;
          std::isfinite(share) && std::abs(miss) > negligible) {
        moved = true;
        for (const int k : movable_) {
          x[k] = std::clamp(x[k] - share * slopes[k] * space.range(k), space.lowers[k],
                            space.uppers[k]);
        }
      }
    }
  }
  return x;
}

void Repair::ask(Brood& brood, int i, const Rows& genes, const Rows& outputs, int mother) {
  Bench& bench = benches_[i];
  if (bench.tries > 0) {
    if (const auto x = corrected(bench); x != bench.genes) {
      brood.genes.set_column(i, x);
      return;
    }
  }
  bench.tries = 0;
  bench.genes.clear();
  if (mother >= 0) {
    bench.genes = genes.column(mother);
    bench.misses = misses_of(outputs, mother);
    std::copy_n(&slopes_[mother * slope_count_], slope_count_, bench.slopes.begin());
  }
}

void Repair::tell(const Brood& brood) {
  const auto told = [&](int i) { return brood.violation()[i] < -lost; };
  // Children with no mothers share the slopes of a walk through them all, which for a linear
  // equality soon come near the true ones.
  if (benches_[0].genes.empty()) {
    Bench walker = benches_[0];
    const int steps = std::min(max_sweeps * setting_.space.size(), max_sweeps * brood.count);
    for (int step = 0; step < steps; ++step) {
      if (const int i = step % brood.count; told(i)) {
        move(walker, brood.genes.column(i), misses_of(brood.outputs, i));
      }
    }
    for (Bench& bench : benches_) {
      bench.slopes = walker.slopes;
    }
  }
  for (int i = 0; i < brood.count; ++i) {
    Bench& bench = benches_[i];
    bool again = false;
    if (told(i)) {
      auto misses = misses_of(brood.outputs, i);
      const bool unmoved = bench.tries > 0 && misses == bench.misses;
      again = !unmoved && bench.tries < max_tries && largest(misses) > setting_.rules.tolerance;
      move(bench, brood.genes.column(i), std::move(misses));
    }
    bench.tries = again ? bench.tries + 1 : 0;
  }
}

void Repair::seat(int i, int seat) {
  std::ranges::copy(benches_[i].slopes, &slopes_[seat * slope_count_]);
}

void Repair::Bench::archive(Archive& archive) {
  archive("genes", genes);
  archive("misses", misses);
  archive.fixed("slopes", std::span(slopes));
  archive("tries", tries);
}

void Repair::archive(Archive& archive) {
  const std::size_t places = benches_.size();
  archive.each("benches", benches_);
  archive.fixed("slopes", std::span(slopes_));
  Archive::require(benches_.size() == places);
}

}  // namespace skerry::detail
