// Formulas as the objective of a search, on either device.
#pragma once

#include <vector>

#include "formula/game.hpp"
#include "formula/hoist.hpp"
#include "skerry/detail/rulebook.hpp"

namespace skerry::formula {

/// What the GPU's islands need, to turn a group's genes into values and its outputs into fitness.
struct Grading {
  struct Discrete {
    kernel::Locus locus;
    int choices = 0;  ///< Where they are among the constants.
  };

  std::vector<Discrete> discrete{};
  std::vector<detail::Limit> limits{};
};

/// Kingdoms that share one formula: a single player, or a family.
struct Group {
  int first = 0;  ///< Kingdom.
  int members = 1;
  int width = 1;
  Grading grading;
  int first_limit = 0;  ///< Among those of all kingdoms.
  Hoisted fitness;      ///< Its roots are the payoff, and then the amounts.
  Assembled program;
  Assembled amounts;
  std::vector<Table> slopes;  ///< For each root.
};

class FormulaObjective final : public detail::Payoffs {
 public:
  [[nodiscard]] Graph& graph() { return formulas_.graph; }

  /// Adds the next kingdoms.
  void add_group(const PlayerFormulas& player, Grading grading);
  [[nodiscard]] const GameFormulas* formulas() const override { return &formulas_; }

  void score(const detail::Batch<double>& batch) const override;
  void score_single(const detail::Batch<float>& batch) const override;
  void amounts(const detail::Batch<double>& batch) const override;

  [[nodiscard]] std::size_t context_size() const override { return context_size_; }
  void prepare(int kingdom, const double* profile, double* context) const override;
  void prepare_all(const double* profile, double* context, detail::Run& run) const override;

  [[nodiscard]] bool has_slopes() const override { return true; }
  void slopes(const kernel::Scene& scene, const double* own, double* out) const override;
  void amount_slopes(int limit, const kernel::Scene& scene, const double* own,
                     double* out) const override;

  [[nodiscard]] double nanoseconds() const override;
  /// Its kernel does the work of `games::Graded` as well.
  [[nodiscard]] std::optional<detail::GpuCode> gpu_code() const override;
  [[nodiscard]] std::string cuda_source(const detail::KernelShape& shape) const;

 private:
  template <class Value>
  void run(Assembled Group::* program, const detail::Batch<Value>& batch) const;
  [[nodiscard]] const Group& group_of(int kingdom) const {
    return groups_[group_numbers_[kingdom]];
  }
  [[nodiscard]] cpu::Inputs inputs(const kernel::Scene& scene, const double* own = nullptr) const;

  GameFormulas formulas_;
  std::vector<Group> groups_;
  std::vector<int> group_numbers_;
  int context_size_ = 0;
  int limits_ = 0;
  double operations_ = 0;  ///< In one evaluation for each kingdom.
  double context_operations_ = 0;
};

}  // namespace skerry::formula
