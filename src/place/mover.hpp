// The changes that annealing tries. A pod goes to a node that it has a reason to like, alone or
// with pods that it talks to, and pushes others out if it must.
#pragma once

#include <vector>

#include "place/layout.hpp"

namespace skerry::placement {

class Mover {
 public:
  struct Habits {
    bool swaps;    ///< A pod often pushes out another though there is room for both.
    bool compact;  ///< A pod goes to an unused node only with all the others on its own.
  };

  Mover(Layout& layout, Habits habits);

  /// Shifts pods, for the caller to keep or undo. Returns false if that is no use, as when the
  /// traffic lost is above `hope`. A pod that `talks` has peers.
  bool propose(int pod, bool talks, double hope, Random& random);

 private:
  /// Drawn by their traffic, roughly.
  int peer_of(int pod, Random& random) const;
  int node_of_a_peer(int pod, Random& random) const;
  int target_for(int pod, bool talks, Random& random) const;
  bool send_clique(int pod, int to, double hope, Random& random);
  bool exchange(int one, int other, Random& random);
  bool reopen(int node, int closed, Random& random);
  bool settle(int pod, int node);
  void push_out(int node, int vacated, Random& random);
  bool make_room(int node, int vacated, int tries, Random& random);

  Layout& layout_;
  const Board& board_;
  Habits habits_;
  std::vector<int> party_;
  std::vector<int> holes_;
  std::vector<std::vector<int>> natives_;  ///< For each node, the pods that are on it today.
};

}  // namespace skerry::placement
