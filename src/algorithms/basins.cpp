#include "algorithms/basins.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "skerry/kernel/judge.hpp"

namespace skerry::detail {
namespace {

constexpr std::size_t max_known = 12;
/// Two points are in one basin if they are closer than this share of the box.
constexpr double same_basin = 1e-3;

}  // namespace

double Basins::distance(const std::vector<double>& a, const std::vector<double>& b) const {
  double sum = 0;
  for (const int k : space_.free) {
    sum += std::pow((a[k] - b[k]) / space_.range(k), 2);
  }
  return std::sqrt(sum / static_cast<double>(space_.free.size()));
}

void Basins::shake(std::vector<double>& genes, Random& random) const {
  std::vector<int> wholes = space_.free;
  std::erase_if(wholes, [&](int k) { return space_.continuous(k); });
  if (wholes.empty() || random.chance(0.2)) {
    const int k = space_.free[random.below(space_.free.size())];
    genes[k] = space_.lowers[k] + space_.range(k) * random.uniform();
    return;
  }
  // The reals will be fitted to the new whole numbers, which no move of one alone can judge.
  for (bool more = true; more; more = random.chance(0.55)) {
    const int k = wholes[random.below(wholes.size())];
    const double step = random.chance(0.5) ? 1 : -1;
    const double moved = genes[k] + step;
    genes[k] = moved > space_.lowers[k] && moved < space_.uppers[k] ? moved : genes[k] - step;
  }
}

Basins::Proposal Basins::propose(Random& random) {
  way_ = afresh;
  if (known_.size() >= 3) {
    for (const Way way : {amid, beside}) {
      way_ = odds_.at(way) > 0 && charged_.at(way) < charged_.at(way_) ? way : way_;
    }
  }
  Proposal proposal{way_, std::vector<double>(space_.size()), 0};
  std::vector<double>& genes = proposal.genes;
  if (way_ == afresh) {
    for (int k = 0; k < space_.size(); ++k) {
      genes[k] = space_.lowers[k] + space_.range(k) * random.uniform();
    }
  } else if (way_ == beside) {
    genes = known_[random.chance(0.7) ? 0 : random.below(known_.size())].genes;
    shake(genes, random);
  } else {
    const auto few = std::span(known_).first(2 + random.below(known_.size() - 1));
    genes = few.front().genes;
    double total = 0;
    for (double rank = 1; const Candidate& basin : few) {
      const double weight = random.uniform(0.2, 1) / std::sqrt(rank++);
      total += weight;
      for (const int k : space_.free) {
        genes[k] += weight / total * (basin.genes[k] - genes[k]);
      }
    }
    for (const Candidate& basin : few) {
      proposal.spread += distance(basin.genes, genes) / static_cast<double>(few.size());
    }
  }
  for (int k = 0; k < space_.size(); ++k) {
    genes[k] = std::clamp(genes[k], space_.lowers[k], space_.uppers[k]);
  }
  return proposal;
}

void Basins::record(const Candidate& found, u64 evaluations) {
  const bool won = !known_.empty() && kernel::is_progress(found.fitness, best()) &&
                   distance(found.genes, known_.front().genes) > same_basin;
  charged_.at(way_) +=
      static_cast<double>(evaluations) / (odds_.at(way_) * (1 + 2 * wins_.at(way_)));
  wins_.at(way_) = wins_.at(way_) * 0.97 + (won && way_ != afresh ? 1 : 0);
  add(found);
}

void Basins::add(const Candidate& found) {
  if (!found.exists() || (known_.size() == max_known && found.fitness <= known_.back().fitness)) {
    return;
  }
  const auto near = [&](const Candidate& basin) {
    return distance(basin.genes, found.genes) < same_basin;
  };
  if (std::ranges::any_of(known_, [&](const Candidate& basin) {
        return basin.fitness >= found.fitness && near(basin);
      })) {
    return;
  }
  std::erase_if(known_, near);
  known_.insert(
      std::ranges::upper_bound(known_, found.fitness, std::greater(), &Candidate::fitness), found);
  known_.resize(std::min(known_.size(), max_known));
}

void Basins::archive(Archive& archive) {
  archive.fixed("wins", std::span<double>(wins_));
  archive.fixed("charged", std::span<double>(charged_));
  archive("way", way_);
  archive.each("known", known_);
}

}  // namespace skerry::detail
