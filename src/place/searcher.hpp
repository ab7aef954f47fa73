// The searches for each goal, and how one call's effort is shared among them.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "place/islands.hpp"

namespace skerry::placement {

class Searcher {
 public:
  Searcher(const Cluster& cluster, const PlaceOptions& options);

  /// These four change with `hold`.
  [[nodiscard]] const Board& board() const { return *board_; }
  [[nodiscard]] const Board::Terms& terms() const { return terms_; }
  [[nodiscard]] const LowerBound& bound() const { return bound_; }
  /// Today's placement, with only what is needed done.
  [[nodiscard]] const Seats& start() const { return start_; }

  /// Sets aside a share of the limits for one search.
  void expect(Goal goal);

  Seats pack();
  Seats localise();
  /// On nodes that cost no more than those of `from`.
  Seats localise_within(const Seats& from);
  Seats balance(double imbalance_today);
  Seats scatter();

  /// Keeps the groups' running pods where they are from now on, unless some must move.
  bool hold(const std::vector<int>& groups);

  [[nodiscard]] bool must_halt() const { return campaign_.run.must_halt(); }
  [[nodiscard]] Summary summary() const;

  /// A stage's effort for each island, from the pods that may move.
  struct Effort {
    double least;
    double for_each_pod;
    double most;
    double share;  ///< Of a limit on time or evaluations, beside the other stages'.
  };

 private:
  bool prepare();
  [[nodiscard]] double move_cost() const;
  [[nodiscard]] double mean_price() const;
  [[nodiscard]] Aims compactly(Weights weights) const;
  Stage stage_of(std::string_view name, const Effort& effort);
  Seats anneal(std::string_view name, const Effort& effort, const Seats& from, const Aims& aims);

  const Cluster& cluster_;
  const PlaceOptions& options_;
  Campaign campaign_;
  Board::Terms terms_;
  std::unique_ptr<Board> board_;
  Seats start_;
  std::vector<Need> needs_;
  LowerBound bound_;
  double shares_left_ = 0;
  std::optional<StopReason> limited_by_;
};

}  // namespace skerry::placement
