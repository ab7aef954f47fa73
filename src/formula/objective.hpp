// Formulas as the objective of a search, on either device.
#pragma once

#include <vector>

#include "formula/hoist.hpp"
#include "skerry/detail/objective.hpp"

namespace skerry::formula {

/// Kingdoms that share one formula: a single player, or a family.
struct Group {
  int first = 0;  ///< Kingdom.
  int members = 1;
  int width = 1;
  Hoisted fitness;
  Assembled program;
  Table slopes;
};

class FormulaObjective final : public detail::Objective {
 public:
  [[nodiscard]] Graph& graph() { return graph_; }

  /// Adds the next `members` kingdoms.
  void add_group(Id fitness, int members, int width);

  void score(const detail::Batch<double>& batch) const override;
  void score_single(const detail::Batch<float>& batch) const override;

  [[nodiscard]] std::size_t context_size() const override { return context_size_; }
  void prepare(int kingdom, const double* profile, double* context) const override;
  void prepare_all(const double* profile, double* context, detail::Run& run) const override;

  [[nodiscard]] bool has_slopes() const override { return true; }
  void slopes(const kernel::Scene& scene, const double* own, double* out) const override;

  [[nodiscard]] double nanoseconds() const override;
  [[nodiscard]] std::optional<detail::GpuCode> gpu_code() const override;
  [[nodiscard]] std::string cuda_source(const detail::KernelShape& shape) const;

 private:
  template <class Value>
  void run(const detail::Batch<Value>& batch) const;
  [[nodiscard]] const Group& group_of(int kingdom) const {
    return groups_[group_numbers_[kingdom]];
  }
  [[nodiscard]] cpu::Inputs inputs(const kernel::Scene& scene, const double* own = nullptr) const;

  Graph graph_;
  std::vector<Group> groups_;
  std::vector<int> group_numbers_;
  int context_size_ = 0;
  double operations_ = 0;  ///< In one evaluation for each kingdom.
  double context_operations_ = 0;
};

}  // namespace skerry::formula
