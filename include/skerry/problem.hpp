// Problems for `optimize`: variables of any kind, objectives and constraints.
#pragma once

#include <concepts>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "detail/lambda_model.hpp"
#include "variable.hpp"

SKERRY_HOST_TYPES_BEGIN
namespace skerry {

struct Aim {
  std::string name;
  bool maximized = false;
};

/// A point to start from.
struct Start {
  std::vector<double> x;
  /// If they are known, as a costly problem's function would give them. It is then not run again.
  std::vector<double> outputs{};
};

class Problem {
 public:
  /// `f` takes a `Point`, and returns a number, or an array or vector in the order of `goals`.
  template <std::invocable<Point> F>
  Problem(std::vector<Variable> variables, F f, Goals goals = {})
      : Problem(std::move(variables), goals) {
    model_ = detail::model_of(std::move(f), size_, goals.outputs());
  }
  /// With no model, the problem is for an `Optimizer`, whose caller evaluates it.
  explicit Problem(std::vector<Variable> variables, Goals goals = {},
                   std::shared_ptr<const detail::Model> model = nullptr);

  /// A problem file. An `Error` gives the line and column of any fault.
  static Problem read(const std::filesystem::path& path);
  /// The text of a problem file. Errors call it `path`, and the files that it names are beside
  /// that.
  static Problem parse(std::string text, const std::filesystem::path& path = "problem");

  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  /// The numbers in a point.
  [[nodiscard]] int size() const { return size_; }
  /// Such as `ribs` or `x[3]`, for one of those numbers.
  [[nodiscard]] std::string name_of(int number) const;
  [[nodiscard]] const Goals& goals() const { return goals_; }
  [[nodiscard]] const std::shared_ptr<const detail::Model>& model() const { return model_; }

  std::string title;
  /// One for each of `goals().objectives`. Only a problem file can maximise.
  std::vector<Aim> objectives;
  std::vector<Start> starts;
  /// Whether an evaluation costs far more than any amount of thought about it. Searches then use
  /// small populations, stop sooner, and never evaluate a point twice.
  bool costly = false;

 private:
  std::vector<Variable> variables_;
  Goals goals_;
  int size_ = 0;
  std::shared_ptr<const detail::Model> model_;
};

}  // namespace skerry
SKERRY_HOST_TYPES_END
