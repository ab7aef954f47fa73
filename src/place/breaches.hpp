// How far a placement is from the rules among pods, kept up to date as pods come and go.
//
// A domain that has gained a pod must obey a rule in full, or the scheduler would refuse that pod.
// Any other must be no worse than it is today.
#pragma once

#include <vector>

#include "place/board.hpp"
#include "place/sets.hpp"

namespace skerry::placement {

class Breaches {
 public:
  /// It starts from today's placement.
  explicit Breaches(const Board& board);

  /// A pod arrives, or with a `change` of -1 leaves.
  void count(int group, int node, int change, bool newcomer);

  /// The rules that are broken.
  [[nodiscard]] const std::vector<int>& broken() const { return broken_.all(); }
  /// Whether a pod on this node has a part in that.
  [[nodiscard]] bool involves(int rule, int node) const;

  /// Each breach counts its rule's weight, which is 1 until it is raised.
  [[nodiscard]] double penalty() const { return penalty_; }
  void weigh(int rule, double weight);
  [[nodiscard]] double weight(int rule) const { return states_[rule].weight; }

 private:
  struct Cell {
    int owners = 0;
    int members = 0;
    int both = 0;
    int newcomers = 0;
    int excused = 0;

    bool operator==(const Cell&) const = default;
    /// Whether its members all came new, and each needs another.
    [[nodiscard]] bool colony() const { return both > 0 && members == both && newcomers >= both; }
  };
  struct State {
    const Rule* rule;
    const Topology* topology;
    std::size_t first;  ///< Of its cells.
    int fewest = 0;     ///< Members in a domain, and the domains with that many.
    int at_fewest = 0;
    int occupied = 0;
    int colonies = 0;
    long sum = 0;
    double weight = 1;

    [[nodiscard]] long strictly(const Cell& cell) const;
    [[nodiscard]] long of(const Cell& cell) const;
    [[nodiscard]] long total() const { return sum + (colonies > 0 ? occupied - 1 : 0); }
  };

  void update(State& state, const Cell& before, const Cell& after);
  void recount(State& state);

  const Board* board_;
  std::vector<State> states_;
  Cells<Cell> cells_;
  Subset broken_;
  double penalty_ = 0;
};

}  // namespace skerry::placement
