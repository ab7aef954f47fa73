// A model that runs a command for each candidate.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "formula/model.hpp"
#include "io/reply.hpp"
#include "skerry/command.hpp"

namespace skerry::detail {

class CommandModel final : public Model {
 public:
  /// `formulas` take the variables and then the command's numbers. Without them those numbers are
  /// the outputs.
  CommandModel(Command command, std::vector<Variable> variables,
               std::shared_ptr<const formula::FormulaModel> formulas);

  bool evaluate(const Trials<double>& trials, const Run& run) const override;
  [[nodiscard]] std::string identity() const override;
  [[nodiscard]] std::string failure() const override;

  [[nodiscard]] const Command& command() const { return command_; }
  /// The model's outputs, given the command's numbers for `x`.
  [[nodiscard]] std::vector<double> outputs_of(std::vector<double> x,
                                               const std::vector<double>& numbers) const;

  /// Takes note of a run that has ended, here or elsewhere.
  void note(const std::vector<double>& x, const io::Reply& reply) const;

  /// Hears of every run that ends, from one thread at a time.
  std::function<void(const std::vector<double>& x, const io::Reply&)> witness;

 private:
  Command command_;
  std::vector<Variable> variables_;
  std::shared_ptr<const formula::FormulaModel> formulas_;
  int size_ = 0;
  mutable std::mutex mutex_;
  mutable std::vector<double> failed_;  ///< The least failing point, whichever thread came first.
  mutable std::string failure_;
};

}  // namespace skerry::detail
