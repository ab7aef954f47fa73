// A model's evaluations, on this thread, over all threads, or on the GPU.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "engine/batch_model.hpp"
#include "engine/brood.hpp"

namespace skerry::detail {

class Evaluator {
 public:
  /// `on_gpu` stands in for the problem's own model.
  Evaluator(const Problem& problem, Precision precision, Run& run,
            std::shared_ptr<const Model> on_gpu = {});

  [[nodiscard]] Device device() const { return on_gpu_ ? Device::cuda : Device::cpu; }
  [[nodiscard]] Precision precision() const { return precision_; }
  /// A guess at one evaluation's time. For a lambda it comes from the clock, so it may only decide
  /// who does the work.
  [[nodiscard]] double nanoseconds() const;
  /// Whether an island should evaluate its own broods, and not pool them with the others'.
  [[nodiscard]] bool is_quick() const;
  /// Whether one candidate is work enough for a thread.
  [[nodiscard]] bool is_dear() const;
  /// When `workers` share `count` candidates, each should take a multiple of this.
  [[nodiscard]] int grain(int count, int workers) const;

  /// Many threads may call this at once. Returns false if a halt left the work unfinished.
  [[nodiscard]] bool here(const Trials<double>& trials) const;
  /// If `done` is given, a halt may end the work early, and it says which candidates were finished.
  bool everywhere(const Trials<double>& trials, std::span<char> done = {});

 private:
  [[nodiscard]] bool evaluate(const Trials<double>& trials, int first, int count) const;

  const Problem& problem_;
  const Model& model_;
  const BatchModel* whole_ = dynamic_cast<const BatchModel*>(&model_);
  Precision precision_;
  Run& run_;
  std::shared_ptr<const Model> on_gpu_;
  std::optional<double> nanoseconds_;
};

inline Trials<double> trials_of(const Rows& values, const Rows& outputs, int count) {
  return {values[0], outputs[0], values.stride(), count};
}

}  // namespace skerry::detail
