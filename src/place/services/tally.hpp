// Running totals of a genome's objectives. A change costs only the service's own replicas and those
// of its peers.
#pragma once

#include <compare>
#include <vector>

#include "place/services/model.hpp"
#include "place/sets.hpp"

namespace skerry::placement {

struct Marks {
  Objectives objectives{};
  int machines = 0;
  int moves = 0;
  double violation = 0;  ///< 1 for each move too many, and less than 1 for any overload.
};

/// Less is better, in this order.
struct Rank {
  double violation = 0;
  double value = 0;
  double tie_break = 0;

  auto operator<=>(const Rank&) const = default;
};

/// One number to minimise.
struct Aim {
  Objectives weights{};
  double machines = 0;

  /// Ties go to the description's weighted sum, and then to fewer moves.
  [[nodiscard]] Rank rank(const Marks& marks, const Services& description) const;
};

class Tally {
 public:
  explicit Tally(const ServiceModel& model);

  /// From here on it counts `genome`, and changes it in place.
  void open(Assignment& genome);
  [[nodiscard]] Marks marks() const;

  /// Returns a copy of a service's list, to be changed before `apply`.
  std::vector<int>& draft(int service);
  void apply();
  /// Keeps or takes back all that was applied since the last of these.
  void keep();
  void undo();

  [[nodiscard]] const ServiceModel& model() const { return model_; }
  [[nodiscard]] const Assignment& genome() const { return *genome_; }
  [[nodiscard]] const std::vector<int>& used() const { return used_.all(); }
  /// Below 0 if the machine is overloaded.
  [[nodiscard]] double spare(int machine) const {
    return model_.machines[machine].room - loads_[machine];
  }

 private:
  struct Totals {
    double threshold = 0;
    double failure = 0;
    double network = 0;
    double use = 0;  ///< Load over capacity.
    double squares = 0;
    double overload = 0;
    int overloaded = 0;
    int moves = 0;
  };

  struct Edit {
    int service = 0;
    std::vector<int> machines;
  };

  // `sign` is 1 to count a service in, and -1 to count it out.
  void count_load(int service, int sign);
  void count_own(int service, int sign);
  void count_machine(int machine, int sign);
  [[nodiscard]] double distance_to_peers(int service);

  const ServiceModel& model_;
  Assignment* genome_ = nullptr;
  Totals totals_;
  Totals kept_;
  std::vector<double> loads_;
  std::vector<int> replicas_;  ///< On each machine.
  Subset used_;
  std::vector<Edit> edits_;  ///< The first `applied_` hold the lists as they were.
  std::size_t applied_ = 0;
  std::vector<int> on_machine_;  ///< Scratch, all 0 between calls,
  std::vector<int> in_rack_;     ///< as this is.
};

}  // namespace skerry::placement
