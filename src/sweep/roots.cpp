#include "sweep/roots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cuda/compiler.hpp"
#include "cuda/model.hpp"

namespace skerry::sweeps {
namespace {

constexpr int block_threads = 64;

}  // namespace

CpuRoots::CpuRoots(const Conditions& conditions, const detail::Run& run)
    : conditions_(conditions),
      run_(run),
      lanes_(conditions.system.unknowns > 12 ? 16 : 64),
      // A power of two would put a record's outputs into few sets of the cache.
      stride_(kernel::round_up(lanes_, kernel::row_multiple) + kernel::row_multiple),
      inputs_(static_cast<std::size_t>(conditions.system.inputs) * stride_, 0),
      outputs_(static_cast<std::size_t>(conditions.system.outputs()) * stride_, 0),
      memory_(static_cast<std::size_t>(conditions.system.memory()) * lanes_),
      scratch_(conditions.system.scratch()),
      tallies_(conditions.system.tallies()) {}

void CpuRoots::solve(std::span<double> records, Manner manner, int held) {
  const std::size_t each = conditions_.system.record();
  for (std::size_t at = 0; at < records.size(); at += lanes_ * each) {
    const std::size_t count = std::min<std::size_t>(lanes_, (records.size() - at) / each);
    solve_lanes(&records[at], static_cast<int>(count), manner, held);
  }
}

void CpuRoots::solve_lanes(double* records, int count, Manner manner, int held) {
  const kernel::System& system = conditions_.system;
  const kernel::Column<double> record{records, system.record()};
  const kernel::Column<double> memory{memory_.data(), system.memory()};
  newtons_.clear();
  for (int i = 0; i < count; ++i) {
    newtons_.emplace_back(system, conditions_.edges.data(), &record[i], &memory[i], manner, held);
  }
  // Spare lanes repeat the last record, as the maths library is slow on stray values.
  const int padded = kernel::round_up(count, kernel::row_multiple);
  for (int changed = system.inputs; std::ranges::any_of(newtons_, &kernel::Newton::running);
       changed = system.unknowns) {
    for (int k = 0; k < changed; ++k) {
      double* const row = &kernel::Column<double>{inputs_.data(), stride_}[k];
      for (int i = 0; i < count; ++i) {
        row[i] = (&record[i])[k];
      }
      std::fill(row + count, row + padded, row[count - 1]);
    }
    conditions_.model->evaluate({inputs_.data(), outputs_.data(), stride_, count}, run_);
    evaluations += count;
    for (int i = 0; i < count; ++i) {
      newtons_[i].advance({outputs_.data() + i, stride_}, scratch_.data(), tallies_.data());
    }
  }
  for (int i = 0; i < count; ++i) {
    newtons_[i].finish({outputs_.data() + i, stride_});
  }
}

std::string GpuRoots::source(const Conditions& conditions) {
  constexpr std::string_view entry = R"(extern "C" __global__ void __launch_bounds__({})
evolve(double* records, int count, const Edge* edges) {{
  cuda::find_roots<Model, {}, {}, {}, {}>(records, count, edges);
}}
)";
  const auto [variables, unknowns, inputs, witnesses] = conditions.system;
  return cuda::source_of(
      conditions.model->gpu().value_or(detail::GpuModel{}),
      {"roots.cuh", fmt::format(entry, block_threads, variables, unknowns, inputs, witnesses)});
}

GpuRoots::GpuRoots(const Conditions& conditions, detail::Run& run) : conditions_(conditions) {
  const cuda::ContextScope scope(gpu_);
  run.start_up([&] { function_ = cuda::load_kernel(source(conditions)); });
}

void GpuRoots::solve(std::span<double> records) {
  if (records.empty()) {
    return;
  }
  const cuda::ContextScope scope(gpu_);
  const cuda::Driver& driver = gpu_.driver;
  if (records.size() > capacity_) {
    capacity_ = std::max<std::size_t>(2 * records.size(), 1 << 20);
    arena_.emplace(gpu_);
    arena_->reserve(records_, capacity_ * sizeof(double));
    arena_->reserve(edges_, std::span(conditions_.edges));
    arena_->allocate();
  }
  auto count = static_cast<int>(records.size() / conditions_.system.record());
  std::array<void*, 3> arguments{static_cast<void*>(&records_), &count,
                                 static_cast<void*>(&edges_)};
  gpu_.check(driver.upload(records_, records.data(), records.size_bytes()), "receive the games");
  gpu_.check(driver.launch(function_, (count + block_threads - 1) / block_threads, 1, 1,
                           block_threads, 1, 1, 0, nullptr, arguments.data(), nullptr),
             "launch Newton's method");
  gpu_.check(driver.download(records.data(), records_, records.size_bytes()), "solve the games");
}

}  // namespace skerry::sweeps
