// The best point, or the best trade-offs, of a function with no usable gradient.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "problem.hpp"
#include "result.hpp"

namespace skerry {

struct OptimizeResult;

struct OptimizeProgress {
  std::uint64_t generations = 0;
  std::uint64_t evaluations = 0;
  double seconds = 0;
  /// Of the best so far. It is NaN while that is infeasible, and with several objectives.
  double objective = 0;
  /// Works out the best so far. It lasts as long as the call that it is given to.
  std::function<OptimizeResult()> result{};
};

struct OptimizeOptions {
  std::uint64_t seed = 0;
  Device device = Device::automatic;
  int threads = 0;  ///< 0 is one for each core. The result does not depend on it.
  Algorithm algorithm = Algorithm::automatic;
  Precision precision = Precision::f64;  ///< Of the search. Its result is always in double.
  std::optional<int> islands{};
  std::optional<int> population{};  ///< On each island. A front has at most this many points.
  Migration migration{};
  Genetic genetic{};
  Differential differential{};
  double tolerance = 1e-7;  ///< How far from 0 an equality may be.

  /// With no limit on generations, evaluations or time, a search stops by itself. The target is a
  /// value of the objective.
  Stop stop{};
  /// Stop after this many evaluations with no improvement.
  std::optional<std::uint64_t> patience{};
  /// Makes the limits mere caps on a search that stops by itself.
  bool converge = false;

  /// The search goes on from this file if it exists, and keeps it up to date.
  std::optional<std::filesystem::path> checkpoint{};
  /// Called now and then, on the thread that called `optimize`.
  std::function<void(const OptimizeProgress&)> progress{};
};

struct Solution {
  std::vector<double> x;
  std::vector<double> objectives;
  std::vector<double> constraints;  ///< The inequalities, then the equalities.
  double violation = 0;             ///< The sum by which they are broken.
};

struct OptimizeResult : Summary {
  /// The best point, or the front in the order of its first objective. If nothing was feasible, the
  /// least violating point. It is empty if no evaluation succeeded.
  std::vector<Solution> solutions;
  std::size_t knee = 0;  ///< The solution that gives up least of one objective for another.
  Algorithm algorithm = Algorithm::automatic;
  std::uint64_t failures = 0;  ///< Evaluations of a costly problem that gave no result.
  std::string failure;         ///< What an outside program said of one of those.
  bool resumed = false;        ///< Whether the search went on from a checkpoint.

  [[nodiscard]] bool feasible() const { return !solutions.empty() && best().violation == 0; }
  [[nodiscard]] const Solution& best() const { return solutions.at(knee); }
};

OptimizeResult optimize(const Problem& problem, const OptimizeOptions& options = {});

/// The same searches, for a caller who does the evaluating.
class Optimizer {
 public:
  explicit Optimizer(Problem problem, OptimizeOptions options = {});
  Optimizer(Optimizer&&) noexcept;
  Optimizer& operator=(Optimizer&&) noexcept;
  ~Optimizer();

  /// The points to evaluate, the same until they are told. None once the search has stopped.
  const std::vector<std::vector<double>>& ask();
  /// The outputs of each point in turn, in the order of the problem's goals. NaN is a failure.
  void tell(std::span<const double> outputs);

  /// The best so far.
  [[nodiscard]] OptimizeResult result() const;

  /// A checkpoint's bytes, and the way back from them.
  [[nodiscard]] std::string save() const;
  void load(std::string_view bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace skerry
