#include "skerry/problem.hpp"

#include <fmt/core.h>

#include "engine/require.hpp"

namespace skerry {
namespace {

constexpr int max_numbers = 1'000'000;
constexpr int max_objectives = 100;
constexpr int max_constraints = 10'000;

}  // namespace

Problem::Problem(std::vector<Variable> variables, Goals goals,
                 std::shared_ptr<const detail::Model> model)
    : variables_(std::move(variables)), goals_(goals), model_(std::move(model)) {
  using detail::require_within;
  require_within("the number of objectives", goals.objectives, 1, max_objectives);
  require_within("the number of inequalities", goals.inequalities, 0, max_constraints);
  require_within("the number of equalities", goals.equalities, 0, max_constraints);
  require_within("the number of variables", variables_.size(), 1, max_numbers);
  for (std::size_t v = 0; v < variables_.size(); ++v) {
    Variable& variable = variables_[v];
    if (variable.name.empty()) {
      variable.name = fmt::format("x{}", v + 1);
    }
    require_within("the size of " + variable.name, variable.size,
                   variable.kind == VariableKind::permutation ? 1 : 0, max_numbers);
    variable.check();
    size_ += variable.count();
    require_within("the number of variables", size_, 1, max_numbers);
  }
  for (int j = 1; j <= goals.objectives; ++j) {
    objectives.push_back({goals.objectives == 1 ? "objective" : fmt::format("objective {}", j)});
  }
}

std::string Problem::name_of(int number) const {
  for (const Variable& variable : variables_) {
    if (number < variable.count()) {
      return variable.size > 0 ? fmt::format("{}[{}]", variable.name, number + 1) : variable.name;
    }
    number -= variable.count();
  }
  throw Error("the problem has no such variable");
}

namespace detail {

Model::~Model() = default;

void Model::evaluate_single(const Trials<float>& /*trials*/) const {
  throw Error("single precision needs formulas; lambdas and commands run in double precision");
}

void refuse_outputs(std::size_t given, int wanted) {
  throw Error(fmt::format(
      "the function gave {} numbers, but the problem's objectives and constraints are {}", given,
      wanted));
}

}  // namespace detail
}  // namespace skerry
