// What evaluates a problem's candidates: formulas, a lambda or another program.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "run.hpp"

namespace skerry::detail {

/// Candidates and their outputs, a row for each number. For a model whose `grain` is above 1, rows
/// are aligned for vector loads and have room for `count` rounded up to `kernel::row_multiple`.
template <class Value>
struct Trials {
  const Value* values = nullptr;
  Value* outputs = nullptr;  ///< In the order of `Goals`, with every objective to be minimised.
  int stride = 0;
  int count = 0;
};

/// The kernels that are compiled around a model.
enum class GpuKernel : unsigned char {
  evaluate,
  islands_in_shared,
  islands_in_global,
  islands_on_grid,
  nsga2,
};

/// A model on the GPU is a value that each of those kernels takes as its last argument:
///
///     struct Model {
///       static constexpr int outputs = ...;
///       template <class Crew>
///       __device__ void operator()(const Crew& crew, const double* constants,
///                                  kernel::Column<const Value> x, Value* out) const;
///     };
///
/// The crew is the threads that share one candidate; see cuda/crew.cuh.
struct GpuModel {
  /// Formulas give source that defines `Model`, given the alias `Value`. Loops over variables of up
  /// to `unrolled` turns are written out, so that a candidate can stay in registers.
  std::function<std::string(int unrolled)> source{};
  std::span<const double> constants{};
  int longest_loop = 1;  ///< The most turns that a crew could share.

  /// Lambdas give a `CUfunction` that nvcc has compiled, and the model to pass to it.
  std::function<void*(GpuKernel)> compiled{};
  const void* argument = nullptr;
};

/// Many threads call a model at once.
class Model {
 public:
  virtual ~Model();

  /// A candidate that fails gets NaN. Returns false if a halt of `run` left the work unfinished.
  [[nodiscard]] virtual bool evaluate(const Trials<double>& trials, const Run& run) const = 0;
  /// Only formulas have single precision.
  virtual void evaluate_single(const Trials<float>& trials) const;

  /// Candidates are shared among threads in multiples of this.
  [[nodiscard]] virtual int grain() const { return 1; }
  /// A guess at one evaluation's time on one core, if there is one to be made.
  [[nodiscard]] virtual std::optional<double> nanoseconds() const { return std::nullopt; }
  [[nodiscard]] virtual std::optional<GpuModel> gpu() const { return std::nullopt; }

  /// Bytes that change when the outputs would, as far as the model can tell, and are the same in
  /// every release. A checkpoint is refused if they differ.
  [[nodiscard]] virtual std::string identity() const { return {}; }
  /// Why a candidate failed, in the model's own words, if one has.
  [[nodiscard]] virtual std::string failure() const { return {}; }
};

}  // namespace skerry::detail
