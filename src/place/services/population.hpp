// One island of genomes. For one objective parents are drawn in proportion to their fitness, and
// the best of parents and children live on. For the front it is NSGA-II.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "place/services/operators.hpp"

namespace skerry::placement {

struct Breeding {
  Aim aim{};  ///< For the front, the description's weighted sum.
  bool front = false;
  bool improves = true;
  int population = 0;
  int crossovers = 0;
  int mutants = 0;
};

struct Member {
  Assignment genome;
  Marks marks;
  Rank rank;
};

class Population {
 public:
  Population(const ServiceModel& model, const Breeding& breeding, const detail::Run& run);

  /// Makes only one member if the run must halt.
  void found(Random& random);
  /// One generation.
  void breed(Random& random);
  /// It competes in the next generation.
  void welcome(const Member& migrant) { next_child() = migrant; }

  /// The best first.
  [[nodiscard]] std::span<const Member> members() const { return {pool_.data(), alive_}; }
  [[nodiscard]] std::uint64_t evaluations() const { return evaluations_; }

 private:
  Member& next_child() { return pool_[size_++]; }
  Member& child_of_one(Random& random);
  void weigh_parents();
  void assess(Member& child, Random& random);
  void mark(Member& member);
  void add_improved(Random& random);
  [[nodiscard]] Aim any_aim(Random& random) const;
  void survive();

  const ServiceModel& model_;
  const Breeding& breeding_;
  const detail::Run& run_;
  Tally tally_;
  std::vector<Member> pool_;  ///< The living, their children, and the dead, whose memory is reused.
  std::size_t alive_ = 0;
  std::size_t size_ = 0;
  std::vector<double> wheel_;  ///< Running sums of the living's fitness.
  std::uint64_t evaluations_ = 0;
};

}  // namespace skerry::placement
