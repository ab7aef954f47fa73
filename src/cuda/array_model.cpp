#include "cuda/array_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "cuda/batch_kernel.hpp"
#include "cuda/shape.hpp"

namespace skerry::cuda {
namespace {

ArrayView view_of(const Loan& loan) {
  return {loan.data(), loan.element_bytes == sizeof(float) ? Element::f32 : Element::f64,
          loan.columns};
}

}  // namespace

ArrayFunction array_function_of(std::shared_ptr<const detail::Model> formulas, int outputs,
                                Precision precision) {
  const auto kernel =
      std::make_shared<BatchKernel>(formulas->gpu().value_or(detail::GpuModel{}), precision);
  // The formulas own what the kernel's model points to.
  return {
      [kernel, outputs, formulas = std::move(formulas), lender = Lender()](const Loan& x) mutable {
        const Loan results = lender.lend(outputs, x.columns, x.element_bytes);
        kernel->launch(x.data(), results.data(), x.columns, x.columns);
        return view_of(results);
      },
      true};
}

ArrayModel::ArrayModel(int inputs, const std::vector<ArrayFunction>& functions, Precision precision,
                       bool pads, std::string identity)
    : inputs_(inputs), precision_(precision), pads_(pads), identity_(std::move(identity)) {
  const ContextScope scope(gpu_);
  read_ = load_kernel(reading_source(precision));
  for (const bool trusted : {true, false}) {
    for (const ArrayFunction& function : functions) {
      if (function.trusted == trusted && !function.readings.empty()) {
        functions_.push_back(function);
      }
    }
  }
  reads_.resize(functions_.size());
  for (std::size_t n = 0; n < functions_.size(); ++n) {
    const ArrayFunction& function = functions_[n];
    reads_[n].reading_count = static_cast<int>(function.readings.size());
    outputs_ += reads_[n].reading_count;
    tables_.reserve(reads_[n].readings, std::span(function.readings));
    tables_.reserve(reads_[n].terms, std::span(function.terms));
  }
  tables_.allocate();
}

Loan ArrayModel::lend(int candidates) const {
  return lender_.lend(inputs_, candidates, value_bytes(precision_));
}

bool ArrayModel::call(const Loan& candidates, void* outputs, ReadLaunch* left) const {
  constexpr int most_left = 8;
  constexpr int max_rows_of_blocks = 1024;
  const Driver& driver = gpu_.driver;
  called_ = true;
  for (std::size_t n = 0; n < functions_.size() && !failed_; ++n) {
    ReadLaunch launch = reads_[n];
    launch.from = view_of(candidates);
    launch.candidates = candidates.columns;
    launch.outputs = outputs;
    if (functions_[n].call) {
      // A function may change or keep its argument, so all but the last get a copy.
      Loan own = candidates;
      if (!functions_[n].trusted && n + 1 < functions_.size()) {
        own = lend(candidates.columns);
        gpu_.check(driver.copy(own.data(), candidates.data(), own.bytes()), "copy the candidates");
      }
      const auto result = functions_[n].call(own);
      failed_ = !result;
      launch.from = result.value_or(launch.from);
    }
    if (left != nullptr && n + 1 == functions_.size() && launch.reading_count <= most_left) {
      *left = launch;
    } else if (!failed_) {
      std::array<void*, 1> arguments{&launch};
      gpu_.check(driver.launch(read_, (candidates.columns - 1) / array_threads + 1,
                               std::min(launch.reading_count, max_rows_of_blocks), 1, array_threads,
                               1, 1, 0, nullptr, arguments.data(), nullptr),
                 "read the function's result");
    }
  }
  return !failed_;
}

template <class Value>
bool ArrayModel::round_trip(const detail::Trials<double>& trials) const {
  const ContextScope scope(gpu_);
  const std::size_t count = trials.count;
  const std::size_t columns = pads_ ? std::bit_ceil(count) : count;
  std::vector<Value> rows(std::max(inputs_, outputs_) * columns);
  for (std::size_t k = 0; std::cmp_less(k, inputs_); ++k) {
    Value* const row = rows.data() + k * columns;
    std::copy_n(trials.values + k * trials.stride, count, row);
    std::fill(row + count, row + columns, row[0]);
  }
  const Loan candidates = lend(static_cast<int>(columns));
  const Loan outputs = lender_of_outputs_.lend(outputs_, candidates.columns, sizeof(Value));
  gpu_.check(gpu_.driver.upload(candidates.data(), rows.data(), candidates.bytes()),
             "receive the candidates");
  const bool finished = call(candidates, outputs.data());
  // Even after a failure, so that no work is left that reads another function's result.
  gpu_.check(gpu_.driver.download(rows.data(), outputs.data(), outputs.bytes()),
             "run the function");
  for (std::size_t j = 0; finished && std::cmp_less(j, outputs_); ++j) {
    std::copy_n(rows.data() + j * columns, count, trials.outputs + j * trials.stride);
  }
  return finished;
}

void ArrayModel::evaluate_all(const detail::Trials<double>& trials, const detail::Run& run,
                              std::span<char> done) const {
  // A run that is called off at once still needs a result.
  if (trials.count == 0 || (called_ && run.must_halt())) {
    return;
  }
  if (precision_ == Precision::f32 ? round_trip<float>(trials) : round_trip<double>(trials)) {
    std::ranges::fill(done, 1);
  }
}

std::string reading_source(Precision precision) {
  return fmt::format(R"(#include "array_reading.cuh"
extern "C" __global__ void evolve(const skerry::cuda::ReadLaunch launch) {{
  skerry::cuda::read_outputs<{}>(launch);
}}
)",
                     precision == Precision::f32 ? "float" : "double");
}

void fill_the_gpu(const Problem& problem, OptimizeOptions& options) {
  constexpr int usual_population = 128;
  constexpr std::uint64_t most_candidates = 4096;
  constexpr std::uint64_t most_numbers = 1 << 20;
  if (options.islands || problem.goals().objectives > 1 ||
      options.algorithm > Algorithm::differential) {
    return;
  }
  const auto size = static_cast<std::uint64_t>(problem.size());
  std::uint64_t candidates = std::min(most_candidates, most_numbers / size);
  // A checkpoint may be resumed under another budget, with the same islands.
  if (options.stop.evaluations && !options.checkpoint) {
    candidates = std::min(candidates, *options.stop.evaluations / (300 + 100 * size));
  }
  const int population = std::max(options.population.value_or(usual_population), 1);
  if (const auto islands = static_cast<int>(candidates / population); islands > 1) {
    options.islands = islands;
    options.population = population;
  }
}

}  // namespace skerry::cuda
