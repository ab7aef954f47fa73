// From a layout that overfills nodes or breaks rules to one that does neither.
#pragma once

#include <cstdint>
#include <vector>

#include "place/layout.hpp"

namespace skerry::placement {

class Repairer {
 public:
  Repairer(Layout& layout, int max_moves);

  /// Puts a pod where it does least harm. Returns false if it may go to no open node.
  bool seat(int pod, Random& random);
  /// Works until the layout is sound or `evaluations` reaches `limit`, and returns whether it is.
  bool mend(std::uint64_t limit, Random& random);
  /// Before a new attempt.
  void forget();

  std::uint64_t evaluations = 0;

 private:
  struct Trouble {
    int pod = nowhere;
    int rule = nowhere;  ///< Or else its node is overfull.
  };

  [[nodiscard]] double overflow(int node, const double* leaves, const double* arrives) const;
  [[nodiscard]] Trouble find_trouble(Random& random) const;
  [[nodiscard]] int target_for(int pod, Random& random) const;
  [[nodiscard]] double moving(int pod, int from, int to) const;
  template <int known_dims>
  int partner_for(int pod, int node, double& least, Random& random) const;
  bool relieve(int pod, int node, bool for_a_rule, Random& random);
  void press(const Trouble& trouble);

  Layout& layout_;
  const Board& board_;
  int max_moves_;
  std::vector<double> nothing_;
  std::vector<double> weights_;  ///< For each node and dimension.
  Subset pressed_nodes_;
  Subset pressed_rules_;
};

}  // namespace skerry::placement
