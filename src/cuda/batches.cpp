// Evaluation on the GPU, for algorithms that ask and tell on the host.
#include <algorithm>
#include <array>
#include <optional>

#include "cuda/arena.hpp"
#include "cuda/batch_kernel.hpp"
#include "cuda/model.hpp"

namespace skerry::cuda {
namespace {

class GpuBatches final : public detail::Model {
 public:
  GpuBatches(const detail::GpuModel& model, int inputs, int outputs, Precision precision,
             detail::Run& run)
      : inputs_(inputs), outputs_(outputs) {
    run.start_up([&] { kernel_ = std::make_unique<BatchKernel>(model, precision); });
  }

  [[nodiscard]] bool evaluate(const detail::Trials<double>& trials,
                              const detail::Run& /*run*/) const override {
    launch(trials);
    return true;
  }
  void evaluate_single(const detail::Trials<float>& trials) const override { launch(trials); }

 private:
  template <class Value>
  void launch(const detail::Trials<Value>& trials) const {
    const ContextScope scope(gpu_);
    const Driver& driver = gpu_.driver;
    const std::size_t row = trials.stride * sizeof(Value);
    if (trials.stride > capacity_) {
      rows_.emplace(gpu_);
      rows_->reserve(values_, inputs_ * row);
      rows_->reserve(results_, outputs_ * row);
      rows_->allocate();
      capacity_ = trials.stride;
    }
    gpu_.check(driver.upload(values_, trials.values, inputs_ * row), "receive the candidates");
    kernel_->launch(values_, results_, trials.stride, trials.count);
    gpu_.check(driver.download(trials.outputs, results_, outputs_ * row), "evaluate");
  }

  const Gpu& gpu_ = Gpu::get();
  int inputs_;
  int outputs_;
  std::unique_ptr<BatchKernel> kernel_;
  mutable std::optional<Arena> rows_;
  mutable int capacity_ = 0;
  mutable void* values_ = nullptr;
  mutable void* results_ = nullptr;
};

}  // namespace

BatchKernel::BatchKernel(const detail::GpuModel& model, Precision precision) : model_(model) {
  const ContextScope scope(gpu_);
  function_ = kernel_of(model, detail::GpuKernel::evaluate, batch_recipe(precision));
  if (!model.constants.empty()) {
    arena_.reserve(constants_, model.constants);
    arena_.allocate();
  }
}

void BatchKernel::launch(void* values, void* outputs, int stride, int count) const {
  constexpr int max_blocks = 1 << 16;
  // The crew is the same for every batch, since it sets the order of a sum.
  Batch batch{values, outputs, constants_, stride, count, crew_for(model_, 1)};
  const int each_block = crew_threads / batch.crew;
  std::array<void*, 2> arguments{&batch, argument_of(model_)};
  gpu_.check(
      gpu_.driver.launch(function_, std::min((count + each_block - 1) / each_block, max_blocks), 1,
                         1, crew_threads, 1, 1, 0, nullptr, arguments.data(), nullptr),
      "launch the evaluation");
}

std::shared_ptr<const detail::Model> make_gpu_batches(const detail::GpuModel& model, int inputs,
                                                      int outputs, Precision precision,
                                                      detail::Run& run) {
  return std::make_shared<GpuBatches>(model, inputs, outputs, precision, run);
}

}  // namespace skerry::cuda
