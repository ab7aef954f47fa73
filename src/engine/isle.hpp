// An island whose algorithm asks and tells on the host, and the policy that gives it work.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/strategy.hpp"

namespace skerry::detail {

struct Isle {
  Isle(const Setting& setting, std::unique_ptr<Strategy> its_strategy)
      : strategy(std::move(its_strategy)), brood(setting.space, setting.rules) {}

  /// Whether it has a brood that its credit covers. It asks for one if need be.
  bool ready();
  /// Takes note of the outputs so far.
  void grade();
  /// Once the whole brood is graded.
  void tell();

  void archive(Archive& archive);

  std::unique_ptr<Strategy> strategy;
  Brood brood;
  bool asked = false;
  bool idle = false;        ///< Its strategy had nothing to ask in this epoch.
  std::vector<char> known;  ///< Which of the brood have outputs, if only some do.
  u64 generation = 0;
  u64 turn = 0;    ///< Generations in this epoch.
  u64 credit = 0;  ///< The evaluations that it may still ask for.
  u64 spent = 0;   ///< All that it has asked for.
  Candidate best;
  bool best_is_new = false;  ///< It is from the brood that has yet to be told.
};

/// A search as its latest epoch left it.
struct Ledger {
  u64 epochs = 0;
  u64 generations = 0;
  u64 evaluations = 0;
  double standing = lost;  ///< The best fitness at the last real progress, which came after:
  u64 progress_generations = 0;
  u64 progress_evaluations = 0;
  u64 barren_epochs = 0;  ///< In a row, that evaluated nothing.

  void archive(Archive& archive);
};

/// Which islands a search has, and what each may spend.
class Policy {
 public:
  virtual ~Policy() = default;

  /// For `make_founder`.
  [[nodiscard]] virtual std::optional<int> samples() const { return 0; }
  /// Once the starting points are evaluated.
  virtual std::vector<std::unique_ptr<Strategy>> found() = 0;
  /// Before each epoch: migration, and credit.
  virtual void prepare(std::span<Isle> isles, const Ledger& ledger, const Candidate& best) = 0;
  /// Whether a search with no limit should stop. `stretch` multiplies its patience.
  [[nodiscard]] virtual bool content(std::span<const Isle> isles, const Ledger& ledger,
                                     u64 stretch) const = 0;

  virtual void archive(Archive& /*archive*/) {}
};

}  // namespace skerry::detail
