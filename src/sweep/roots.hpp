// Newton's method on many records of one system, on either device.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cuda/arena.hpp"
#include "cuda/compiler.hpp"
#include "skerry/detail/array.hpp"
#include "skerry/detail/run.hpp"
#include "sweep/conditions.hpp"

namespace skerry::sweeps {

/// For one thread. It evaluates a record on each vector lane.
class CpuRoots {
 public:
  using Manner = kernel::Newton::Manner;

  CpuRoots(const Conditions& conditions, const detail::Run& run);

  /// The first `held` unknowns stay as they are.
  void solve(std::span<double> records, Manner manner = Manner::strict, int held = 0);

  std::uint64_t evaluations = 0;  ///< Of the whole system.

 private:
  void solve_lanes(double* records, int count, Manner manner, int held);

  const Conditions& conditions_;
  const detail::Run& run_;
  int lanes_;
  int stride_;
  detail::Array<double> inputs_;
  detail::Array<double> outputs_;
  std::vector<kernel::Newton> newtons_;
  std::vector<double> memory_;
  std::vector<double> scratch_;
  std::vector<int> tallies_;
};

/// A thread for each record, in the strict manner.
class GpuRoots {
 public:
  /// Beyond this the threads' matrices would take gigabytes.
  static constexpr int max_unknowns = 32;

  GpuRoots(const Conditions& conditions, detail::Run& run);

  static std::string source(const Conditions& conditions);
  void solve(std::span<double> records);

 private:
  const Conditions& conditions_;
  const cuda::Gpu& gpu_ = cuda::Gpu::get();
  cuda::Kernel function_;
  std::optional<cuda::Arena> arena_;
  std::size_t capacity_ = 0;
  double* records_ = nullptr;
  const kernel::Edge* edges_ = nullptr;
};

}  // namespace skerry::sweeps
