// The population of a search for a front.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "engine/strategy.hpp"
#include "fronts/survival.hpp"
#include "skerry/kernel/mating.hpp"

namespace skerry::detail {

/// A member keeps its seat for life, so a generation copies only the newcomers that survive.
class Members {
 public:
  /// Which newcomer took which seat.
  using Moves = std::vector<std::pair<int, int>>;

  Members(const Setting& setting, int seats, Cull cull);

  /// Newcomers compete with the members for the seats.
  Moves admit(const Rows& genes, const Rows& outputs, std::span<const double> violations);
  void admit(std::span<const Candidate> guests);

  [[nodiscard]] int count() const { return static_cast<int>(violations_.size()); }
  [[nodiscard]] const Rows& genes() const { return genes_; }
  [[nodiscard]] const Rows& outputs() const { return outputs_; }
  [[nodiscard]] kernel::Stock<double> stock() const {
    return {genes_[0], genes_.stride(), count(), merits_.data()};
  }
  [[nodiscard]] double least_violation() const;

  /// The seats of up to `most` members, the best first. A merit of 0 admits only the first front.
  [[nodiscard]] std::vector<int> leaders(int most, double least_merit) const;
  [[nodiscard]] Points points(std::span<const int> seats) const;
  [[nodiscard]] std::vector<Candidate> candidates(std::span<const int> seats) const;

  void archive(Archive& archive);

 private:
  const Setting& setting_;
  int size_;
  Cull cull_;
  Rows genes_;
  Rows outputs_;
  std::vector<double> violations_;
  std::vector<double> merits_;
};

}  // namespace skerry::detail
