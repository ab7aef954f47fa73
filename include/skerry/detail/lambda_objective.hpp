// An objective that is the user's own code.
#pragma once

#include <utility>
#include <vector>

#include "../random.hpp"
#include "../views.hpp"
#include "objective.hpp"
#include "portable.hpp"

#if defined(__CUDACC__)
#include "../cuda/lambda_kernels.cuh"
#endif

namespace skerry::detail {

/// `F` is `double(Island, Variables, Random&)`. With `Gpu` it also runs in a kernel.
template <class F, bool Gpu>
class LambdaObjective final : public Objective {
 public:
  LambdaObjective(F f, const Box& box) : f_(std::move(f)), offsets_(box.offsets) {}

  void score(const Batch<double>& batch) const override {
    const Island island = batch.scene.island;
    const View<double> all(batch.scene.profile, offsets_.back());
    const int first = offsets_[island.kingdom];
    const int width = offsets_[island.kingdom + 1] - first;
    for (int i = 0; i < batch.count; ++i) {
      Random random(batch.moment, i);
      const Variables x(all, {batch.genes + i, batch.stride, first, width}, island.kingdom);
      batch.fitness[i] = static_cast<double>(f_(island, x, random));
    }
  }

  [[nodiscard]] std::optional<GpuCode> gpu_code() const override {
#if defined(__CUDACC__)
    if constexpr (Gpu) {
      return cuda::real_code(f_);
    }
#endif
    return std::nullopt;
  }

 private:
  F f_;
  std::vector<int> offsets_;
};

}  // namespace skerry::detail
