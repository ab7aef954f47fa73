#include "engine/evaluator.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "engine/vector_model.hpp"

namespace skerry::detail {
namespace {

constexpr double costly_nanoseconds = 1e9;
constexpr double quick_nanoseconds = 2e3;
constexpr double dear_nanoseconds = 1e5;
constexpr double nanoseconds_per_share = 1e4;

}  // namespace

Evaluator::Evaluator(const Problem& problem, Precision precision, Run& run,
                     std::shared_ptr<const Model> on_gpu)
    : problem_(problem),
      model_(on_gpu ? *on_gpu : *problem.model()),
      precision_(precision),
      run_(run),
      on_gpu_(std::move(on_gpu)),
      nanoseconds_(problem.costly ? costly_nanoseconds : model_.nanoseconds()) {}

double Evaluator::nanoseconds() const { return nanoseconds_.value_or(quick_nanoseconds); }

bool Evaluator::is_quick() const {
  return !on_gpu_ && whole_ == nullptr && nanoseconds() < quick_nanoseconds;
}

bool Evaluator::is_dear() const {
  return !on_gpu_ && whole_ == nullptr && nanoseconds() > dear_nanoseconds;
}

int Evaluator::grain(int count, int workers) const {
  constexpr int floats_in_a_vector = 16;
  const auto* vector = dynamic_cast<const VectorModel*>(&model_);
  if (vector == nullptr || !is_dear()) {
    return model_.grain();
  }
  const int share = (count + workers - 1) / workers;
  return vector->grain_for(std::max(share, precision_ == Precision::f32 ? floats_in_a_vector : 1));
}

bool Evaluator::evaluate(const Trials<double>& trials, int first, int count) const {
  if (precision_ == Precision::f64) {
    return model_.evaluate({trials.values + first, trials.outputs + first, trials.stride, count},
                           run_);
  }
  const std::size_t stride = kernel::round_up(count, kernel::row_multiple);
  const std::size_t inputs = problem_.size();
  const std::size_t outputs = problem_.goals().outputs();
  const Array<float> room((inputs + outputs) * stride, 0);
  float* const out = room.data() + inputs * stride;
  for (std::size_t k = 0; k < inputs; ++k) {
    std::copy_n(trials.values + k * trials.stride + first, count, room.data() + k * stride);
  }
  model_.evaluate_single({room.data(), out, static_cast<int>(stride), count});
  for (std::size_t j = 0; j < outputs; ++j) {
    std::copy_n(out + j * stride, count, trials.outputs + j * trials.stride + first);
  }
  return true;
}

bool Evaluator::here(const Trials<double>& trials) const {
  return evaluate(trials, 0, trials.count);
}

bool Evaluator::everywhere(const Trials<double>& trials, std::span<char> done) {
  if (whole_ != nullptr && precision_ == Precision::f64 && !done.empty()) {
    whole_->evaluate_all(trials, run_, done);
    return std::ranges::count(done, 0) == 0;
  }
  if (on_gpu_ || whole_ != nullptr) {
    const bool finished = here(trials);
    std::ranges::fill(done, finished ? 1 : 0);
    return finished;
  }
  const int share = kernel::round_up(
      static_cast<int>(std::min<double>(nanoseconds_per_share / nanoseconds(), trials.count)) + 1,
      grain(trials.count, run_.workers()));
  const int shares = (trials.count + share - 1) / share;
  const bool timed = !done.empty() && !problem_.costly && !model_.nanoseconds();
  const int workers = std::min(shares, run_.workers());
  // Each worker takes the next share when it is free, as evaluations may differ widely in length.
  std::atomic<int> next = 0;
  std::atomic<double> busy_seconds = 0;
  std::atomic<bool> finished = true;
  run_.parallel(
      workers, nanoseconds() * trials.count / workers, [&](std::size_t, std::size_t, int) {
        const double before = timed ? run_.seconds() : 0;
        for (int first = next++ * share; first < trials.count; first = next++ * share) {
          const int count = std::min(share, trials.count - first);
          if (!done.empty() && done[first] != 0) {
            continue;
          }
          // A run that is called off at once still needs a result.
          const bool halted = !done.empty() && (first > 0 || problem_.costly) && run_.must_halt();
          if (halted || !evaluate(trials, first, count)) {
            finished = false;
            break;
          }
          if (!done.empty()) {
            std::ranges::fill(done.subspan(first, count), 1);
          }
        }
        if (timed) {
          busy_seconds += run_.seconds() - before;
        }
      });
  if (timed) {
    nanoseconds_ = std::max(1.0, busy_seconds * 1e9 / trials.count);
  }
  return finished;
}

}  // namespace skerry::detail
