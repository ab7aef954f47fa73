// Evaluation on the GPU, for algorithms that ask and tell on the host.
#include <algorithm>
#include <array>
#include <optional>

#include "cuda/arena.hpp"
#include "cuda/compiler.hpp"
#include "cuda/model.hpp"

namespace skerry::cuda {
namespace {

class GpuBatches final : public detail::Model {
 public:
  GpuBatches(const detail::GpuModel& model, int inputs, int outputs, Precision precision,
             detail::Run& run)
      : model_(model), inputs_(inputs), outputs_(outputs) {
    const ContextScope scope(gpu_);
    run.start_up([&] {
      function_ = kernel_of(model, detail::GpuKernel::evaluate, batch_recipe(precision));
    });
    if (!model.constants.empty()) {
      constants_.reserve(batch_.constants, model.constants);
      constants_.allocate();
    }
    // The same for every batch, since it sets the order of a sum.
    batch_.crew = crew_for(model, 1);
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
    constexpr int max_blocks = 1 << 16;
    const ContextScope scope(gpu_);
    const Driver& driver = gpu_.driver;
    const std::size_t row = trials.stride * sizeof(Value);
    if (trials.stride > capacity_) {
      rows_.emplace(gpu_);
      rows_->reserve(batch_.values, inputs_ * row);
      rows_->reserve(batch_.outputs, outputs_ * row);
      rows_->allocate();
      capacity_ = trials.stride;
    }
    batch_.stride = trials.stride;
    batch_.count = trials.count;
    const int each_block = crew_threads / batch_.crew;
    std::array<void*, 2> arguments{&batch_, argument_of(model_)};
    gpu_.check(driver.upload(batch_.values, trials.values, inputs_ * row),
               "receive the candidates");
    gpu_.check(
        driver.launch(function_, std::min((trials.count + each_block - 1) / each_block, max_blocks),
                      1, 1, crew_threads, 1, 1, 0, nullptr, arguments.data(), nullptr),
        "launch the evaluation");
    gpu_.check(driver.download(trials.outputs, batch_.outputs, outputs_ * row), "evaluate");
  }

  const Gpu& gpu_ = Gpu::get();
  detail::GpuModel model_;
  int inputs_;
  int outputs_;
  Kernel function_;
  Arena constants_{gpu_};
  mutable std::optional<Arena> rows_;
  mutable int capacity_ = 0;
  mutable Batch batch_;
};

}  // namespace

std::shared_ptr<const detail::Model> make_gpu_batches(const detail::GpuModel& model, int inputs,
                                                      int outputs, Precision precision,
                                                      detail::Run& run) {
  return std::make_shared<GpuBatches>(model, inputs, outputs, precision, run);
}

}  // namespace skerry::cuda
