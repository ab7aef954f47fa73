// A model that is the user's own code.
#pragma once

#include <concepts>
#include <memory>
#include <ranges>
#include <type_traits>
#include <utility>

#include "../views.hpp"
#include "model.hpp"
#include "portable.hpp"

#if defined(__CUDACC__)
#include "../cuda/lambda_model.cuh"
#endif

namespace skerry::detail {

[[noreturn]] void refuse_outputs(std::size_t given, int wanted);

template <class F>
class LambdaModel : public Model {
 public:
  LambdaModel(F f, int size, int outputs) : f_(std::move(f)), size_(size), outputs_(outputs) {}

  [[nodiscard]] bool evaluate(const Trials<double>& trials, const Run& /*run*/) const override {
    for (int i = 0; i < trials.count; ++i) {
      const auto given = f_(Point({trials.values + i, trials.stride}, size_));
      const kernel::Column<double> outputs{trials.outputs + i, trials.stride};
      if constexpr (std::ranges::range<decltype(given)>) {
        require_outputs(given.size());
        for (int j = 0; j < outputs_; ++j) {
          outputs[j] = static_cast<double>(given[j]);
        }
      } else {
        require_outputs(1);
        outputs[0] = static_cast<double>(given);
      }
    }
    return true;
  }

 protected:
  void require_outputs(std::size_t given) const {
    if (std::cmp_not_equal(given, outputs_)) {
      refuse_outputs(given, outputs_);
    }
  }

 private:
  F f_;
  int size_;
  int outputs_;
};

#if defined(__CUDACC__)
template <class F>
class GpuLambdaModel final : public LambdaModel<F> {
 public:
  GpuLambdaModel(F f, int size, int outputs) : LambdaModel<F>(f, size, outputs), on_gpu_{f, size} {
    this->require_outputs(on_gpu_.outputs);
  }

  [[nodiscard]] std::optional<GpuModel> gpu() const override { return cuda::gpu_model_of(on_gpu_); }

 private:
  cuda::LambdaOnGpu<F> on_gpu_;
};
#endif

template <class F>
std::shared_ptr<const Model> model_of(F f, int size, int outputs) {
#if defined(__CUDACC__)
  if constexpr (runs_on_gpu<F> && cuda::LambdaOnGpu<F>::outputs > 0) {
    return std::make_shared<GpuLambdaModel<F>>(f, size, outputs);
  } else
#endif
  {
    return std::make_shared<LambdaModel<F>>(std::move(f), size, outputs);
  }
}

}  // namespace skerry::detail
