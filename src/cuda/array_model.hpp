// A problem whose objectives and constraints are functions of GPU arrays.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "cuda/compiler.hpp"
#include "cuda/loan.hpp"
#include "engine/batch_model.hpp"
#include "skerry/cuda/array_launch.hpp"
#include "skerry/optimize.hpp"

namespace skerry::cuda {

struct ArrayFunction {
  /// Its result must be ready in the order of the legacy default stream, and last until its next
  /// call has returned or the search has. With none it has failed, and has interrupted the search.
  /// If there is no `call`, the terms are of the candidates themselves.
  std::function<std::optional<ArrayView>(const Loan&)> call;
  bool trusted = false;  ///< Whether it is sure neither to change nor to keep its argument.
  std::vector<Reading> readings{};
  std::vector<Term> terms{};
};

/// Formulas with `outputs` results, to stand among such functions.
ArrayFunction array_function_of(std::shared_ptr<const detail::Model> formulas, int outputs,
                                Precision precision);

/// It serves one search. The functions see one precision, and nothing is evaluated a second time
/// for the result, so that survives their failure.
class ArrayModel final : public detail::BatchModel {
 public:
  /// With `pads`, batches from the host are filled up to a power of two, for a library that
  /// compiles anew for every shape.
  ArrayModel(int inputs, const std::vector<ArrayFunction>& functions, Precision precision,
             bool pads, std::string identity);

  /// Null for any other model.
  static const ArrayModel* of(const Problem& problem) {
    return dynamic_cast<const ArrayModel*>(problem.model().get());
  }

  void evaluate_all(const detail::Trials<double>& trials, const detail::Run& run,
                    std::span<char> done) const override;

  [[nodiscard]] std::string identity() const override { return identity_; }

  /// These two need the GPU's context to be current.
  [[nodiscard]] Loan lend(int candidates) const;
  /// Queues the work that fills in a row of `outputs` for each, unless a function fails. If the
  /// caller's next kernel can do what is `left`, that saves a launch.
  [[nodiscard]] bool call(const Loan& candidates, void* outputs, ReadLaunch* left = nullptr) const;

 private:
  template <class Value>
  bool round_trip(const detail::Trials<double>& trials) const;

  const Gpu& gpu_ = Gpu::get();
  int inputs_;
  int outputs_ = 0;
  std::vector<ArrayFunction> functions_;  ///< Those that are trusted come first.
  Precision precision_;
  bool pads_;
  std::string identity_;
  Kernel read_;
  Arena tables_{gpu_};
  std::vector<ReadLaunch> reads_;
  mutable Lender lender_;
  mutable Lender lender_of_outputs_;
  mutable bool called_ = false;
  mutable bool failed_ = false;
};

std::string reading_source(Precision precision);

/// Fills in the islands that the user has left open. A call costs about as much for one candidate
/// as for thousands, so there are as many as still leave a budget enough generations.
void fill_the_gpu(const Problem& problem, OptimizeOptions& options);

}  // namespace skerry::cuda
