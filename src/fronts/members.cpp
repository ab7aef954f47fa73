#include "fronts/members.hpp"

#include <algorithm>
#include <numeric>

namespace skerry::detail {

Members::Members(const Setting& setting, int seats, Cull cull)
    : setting_(setting),
      size_(seats),
      cull_(std::move(cull)),
      genes_(setting.space.size(), seats),
      outputs_(setting.rules.goals.outputs(), seats) {}

Members::Moves Members::admit(const Rows& genes, const Rows& outputs,
                              std::span<const double> violations) {
  const int members = count();
  violations_.insert(violations_.end(), violations.begin(), violations.end());
  const int objectives = setting_.rules.goals.objectives;
  const int entrants = count();
  Points all{objectives, std::vector<double>(violations_.size() * objectives)};
  for (int m = 0; m < objectives; ++m) {
    for (int i = 0; i < entrants; ++i) {
      all.numbers[i * objectives + m] = i < members ? outputs_[m][i] : outputs[m][i - members];
    }
  }
  merits_ = merits(all, violations_, size_, cull_);

  Moves moves;
  moves.reserve(violations.size());
  for (int i = members, seat = 0; i < entrants; ++i) {
    if (merits_[i] > lost) {
      while (seat < members && merits_[seat] > lost) {
        ++seat;
      }
      merits_[seat] = merits_[i];
      violations_[seat] = violations_[i];
      moves.emplace_back(i - members, seat++);
    }
  }
  merits_.resize(std::min(entrants, size_));
  violations_.resize(merits_.size());
  for (const auto& [from, to] : {std::pair{&genes, &genes_}, std::pair{&outputs, &outputs_}}) {
    for (int k = 0; k < to->rows(); ++k) {
      for (const auto& [newcomer, seat] : moves) {
        (*to)[k][seat] = (*from)[k][newcomer];
      }
    }
  }
  return moves;
}

void Members::admit(std::span<const Candidate> guests) {
  const auto size = static_cast<int>(guests.size());
  Rows genes(genes_.rows(), size);
  Rows outputs(outputs_.rows(), size);
  std::vector<double> violations(size);
  for (int i = 0; i < size; ++i) {
    genes.set_column(i, guests[i].genes);
    outputs.set_column(i, guests[i].outputs);
    violations[i] = guests[i].violation;
  }
  admit(genes, outputs, violations);
}

double Members::least_violation() const {
  // Where most are feasible, this looks at few.
  if (std::ranges::find(violations_, 0.0) != violations_.end()) {
    return 0;
  }
  return violations_.empty() ? -lost : std::ranges::min(violations_);
}

std::vector<int> Members::leaders(int most, double least_merit) const {
  std::vector<int> seats(count());
  std::iota(seats.begin(), seats.end(), 0);
  std::erase_if(seats, [&](int i) { return merits_[i] < least_merit || violations_[i] == -lost; });
  std::ranges::sort(seats, {}, [&](int i) { return std::pair{-merits_[i], i}; });
  seats.resize(std::min<std::size_t>(seats.size(), most));
  return seats;
}

Points Members::points(std::span<const int> seats) const {
  Points result{setting_.rules.goals.objectives};
  for (const int i : seats) {
    result.add(outputs_.column(i).data());
  }
  return result;
}

std::vector<Candidate> Members::candidates(std::span<const int> seats) const {
  std::vector<Candidate> result;
  for (const int i : seats) {
    const auto genes = genes_.column(i);
    result.push_back({genes, setting_.space.decode(genes), outputs_.column(i), violations_[i],
                      kernel::fitness_of<kernel::Scalar<double>>(
                          setting_.rules.goals, outputs_[0][i], violations_[i], 0)});
  }
  return result;
}

void Members::archive(Archive& archive) {
  archive("genes", genes_);
  archive("outputs", outputs_);
  archive("violations", violations_);
  archive("merits", merits_);
  Archive::require(count() <= size_ && merits_.size() == violations_.size() &&
                   genes_.rows() == setting_.space.size() && genes_.stride() >= size_ &&
                   outputs_.rows() == setting_.rules.goals.outputs() && outputs_.stride() >= size_);
}

}  // namespace skerry::detail
