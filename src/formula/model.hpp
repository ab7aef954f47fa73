// Formulas as the model of a problem, on either device.
#pragma once

#include <string>
#include <vector>

#include "engine/vector_model.hpp"
#include "formula/lengthwise.hpp"

namespace skerry::formula {

class FormulaModel final : public detail::VectorModel {
 public:
  /// `outputs` are in the order of a problem's goals.
  FormulaModel(Graph graph, std::span<const Id> outputs, std::string identity);

  bool evaluate(const detail::Trials<double>& trials, const detail::Run& run) const override;
  void evaluate_single(const detail::Trials<float>& trials) const override;
  /// The outputs at one point.
  [[nodiscard]] std::vector<double> at(std::span<const double> values) const;

  [[nodiscard]] int grain() const override;
  [[nodiscard]] int grain_for(int share) const override;
  [[nodiscard]] std::optional<double> nanoseconds() const override;
  [[nodiscard]] std::optional<detail::GpuModel> gpu() const override;
  [[nodiscard]] std::string identity() const override { return identity_; }

 private:
  template <class Value>
  void run(const detail::Trials<Value>& trials) const;

  Graph graph_;
  std::string identity_;
  std::vector<Id> outputs_;
  std::size_t context_ = 0;  ///< Where the hoisted tables start among the constants.
  Assembled program_;
  std::optional<Lengthwise> lengthwise_;
  int inputs_ = 0;
  bool wide_ = false;  ///< It has whole numbers, such as addresses, that a float cannot hold.
};

}  // namespace skerry::formula
