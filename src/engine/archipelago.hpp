// Islands that ask and tell on the host. In an epoch each spends its credit alone, so the result is
// the same whether it evaluates its own broods on a thread or all are pooled, a turn at a time.
// A limit only pauses them, anywhere in an epoch, which is why a resumed run equals an unbroken
// one.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/campaign.hpp"
#include "engine/fleet.hpp"
#include "engine/pool.hpp"

namespace skerry::detail {

/// When a search stops, in the engine's terms.
struct Limits {
  static constexpr u64 none = ~u64{0};

  u64 generations = none;
  u64 evaluations = none;
  u64 stall = none;     ///< In generations.
  u64 patience = none;  ///< In evaluations.
  double target = -lost;
  /// Multiplies the patience of a search that stops by itself. 0 for one that does not.
  u64 stretch = 0;
  u64 effort = none;  ///< The evaluations at which such a search gives up, though it still creeps.
  /// The evaluations that count as a generation, where islands are too unlike to count their own.
  u64 generation_size = 0;
};

class Archipelago final : public Campaign {
 public:
  /// With no policy, it only evaluates the starts. With no evaluator, the caller uses `ask` and
  /// `tell` in place of `advance`.
  Archipelago(Setting& setting, std::span<const Start> starts, std::unique_ptr<Policy> policy,
              const Limits& limits, Run& run, std::optional<Evaluator> evaluator,
              Fleet* fleet = nullptr);

  /// A pool that is empty once the search has stopped. Its outputs are for the caller to fill in.
  Pool& ask();
  void tell();

  void advance(u64 epochs) override;
  [[nodiscard]] Status status() const override;
  [[nodiscard]] std::vector<double> fitness() const override { return {fittest().fitness}; }
  [[nodiscard]] std::vector<Candidate> best() const override;
  [[nodiscard]] u64 failures() const override { return failures_; }
  void archive(Archive& archive) override;

 private:
  [[nodiscard]] std::span<Isle> active() { return std::span(isles_).subspan(founded_ ? 1 : 0); }
  [[nodiscard]] const Candidate& fittest() const;
  [[nodiscard]] Stint stint() const;
  [[nodiscard]] bool paused(const Isle& isle) const { return stint().pauses(isle); }
  /// Copies of the last islands, if those are away.
  [[nodiscard]] std::vector<Isle> away() const;
  [[nodiscard]] std::optional<StopReason> rule_that_holds() const;

  void found();
  /// Closes the epoch if it is over, and looks at the rules.
  void take_stock();
  [[nodiscard]] u64 credit();
  /// Chooses among the islands that are ready, and returns the most candidates to take of them.
  u64 choose_batch();
  void run_pooled(Evaluator& evaluator);

  Setting& setting_;
  std::unique_ptr<Policy> policy_;
  Limits limits_;
  StopReason when_spent_ = StopReason::evaluations;
  Run& run_;
  std::optional<Evaluator> evaluator_;
  Fleet* fleet_;
  Pool pool_;
  std::vector<Isle*> pooled_;
  std::vector<Isle> isles_;  ///< The founder's comes first.
  std::unique_ptr<Outposts> outposts_;
  bool founded_ = false;
  Ledger ledger_;
  u64 evaluations_ = 0;
  u64 failures_ = 0;
  std::optional<StopReason> stop_;
};

}  // namespace skerry::detail
