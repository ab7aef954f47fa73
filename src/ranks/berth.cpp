#include "ranks/berth.hpp"

#include <fmt/core.h>

#include "cuda/driver.hpp"
#include "cuda/model.hpp"

namespace skerry::ranks {

Means Means::of(Precision precision, Device device) {
  return {precision, device == Device::cuda ? cuda::Gpu::get().architecture : 0};
}

void Means::check() const {
  if (gpu != 0 && gpu != cuda::Gpu::get().architecture) {
    throw Error(fmt::format("its GPU is sm_{}, and rank 0's is sm_{}; use GPUs of one kind",
                            cuda::Gpu::get().architecture, gpu));
  }
}

detail::Evaluator& Berth::evaluator(Means means) {
  if (const auto known = evaluators_.find(means); known != evaluators_.end()) {
    return known->second;
  }
  means.check();
  const Problem& problem = job.problem;
  std::shared_ptr<const detail::Model> batches;
  if (const auto model = problem.model()->gpu(); model && means.gpu != 0) {
    batches = cuda::make_gpu_batches(*model, problem.size(), problem.goals().outputs(),
                                     means.precision, job.run);
  }
  return evaluators_.try_emplace(means, problem, means.precision, job.run, std::move(batches))
      .first->second;
}

}  // namespace skerry::ranks
