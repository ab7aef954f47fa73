#include "optimize/command_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/point_json.hpp"
#include "skerry/error.hpp"

namespace skerry {
namespace detail {

CommandModel::CommandModel(Command command, std::vector<Variable> variables,
                           std::shared_ptr<const formula::FormulaModel> formulas)
    : command_(std::move(command)),
      variables_(std::move(variables)),
      formulas_(std::move(formulas)) {
  for (const Variable& variable : variables_) {
    size_ += variable.count();
  }
}

std::vector<double> CommandModel::outputs_of(std::vector<double> x,
                                             const std::vector<double>& numbers) const {
  std::vector<double> outputs = numbers;
  if (formulas_) {
    x.insert(x.end(), numbers.begin(), numbers.end());
    outputs = formulas_->at(x);
  }
  if (std::isnan(numbers.front())) {
    std::ranges::fill(outputs, std::numeric_limits<double>::quiet_NaN());
  }
  return outputs;
}

bool CommandModel::evaluate(const Trials<double>& trials, const Run& run) const {
  for (int i = 0; i < trials.count; ++i) {
    std::vector<double> x(size_);
    for (int k = 0; k < size_; ++k) {
      x[k] = kernel::Column<const double>{trials.values + i, trials.stride}[k];
    }
    const auto answer = io::ask(command_, io::point_as_json(variables_, x), run);
    if (!answer) {
      return false;
    }
    const io::Reply& reply = *answer;
    for (int j = 0; const double output : outputs_of(x, reply.numbers)) {
      kernel::Column<double>{trials.outputs + i, trials.stride}[j++] = output;
    }
    note(x, reply);
  }
  return true;
}

void CommandModel::note(const std::vector<double>& x, const io::Reply& reply) const {
  const std::scoped_lock lock(mutex_);
  if (!reply.failure.empty() && (failure_.empty() || x < failed_)) {
    failed_ = x;
    failure_ = reply.failure;
  }
  if (witness) {
    witness(x, reply);
  }
}

std::string CommandModel::identity() const {
  std::string bytes = formulas_ ? formulas_->identity() : "";
  for (const std::string& argument : command_.arguments) {
    bytes += fmt::format(" {}:{}", argument.size(), argument);
  }
  for (const Variable& variable : variables_) {
    bytes += fmt::format("\n{}", fmt::join(variable.labels, "\t"));
  }
  return bytes;
}

std::string CommandModel::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

}  // namespace detail

Problem problem_of(std::vector<Variable> variables, Command command, Goals goals) {
  const Problem named(std::move(variables), goals);
  for (int j = 1; j <= goals.outputs() && std::ssize(command.outputs) == j - 1; ++j) {
    command.outputs.push_back(goals.outputs() == 1 ? "output" : fmt::format("output{}", j));
  }
  if (command.arguments.empty() || !(command.timeout > 0) ||
      std::ssize(command.outputs) != goals.outputs()) {
    throw Error(
        "a command needs a program, a timeout above 0, and no names or one for each output");
  }
  Problem problem(
      named.variables(), goals,
      std::make_shared<detail::CommandModel>(std::move(command), named.variables(), nullptr));
  problem.costly = true;
  return problem;
}

}  // namespace skerry
