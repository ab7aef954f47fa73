// Islands that run whole on GPUs, shared out. Each GPU runs one epoch at a time. Between epochs the
// migrants that cross to another GPU go by way of rank 0, which also judges the search.
#pragma once

#include <memory>
#include <string>

#include "cuda/islands.hpp"
#include "ranks/berth.hpp"
#include "ranks/packet.hpp"

namespace skerry::ranks {

/// `Fleet::gpu_islands`.
std::unique_ptr<detail::GpuBackend> make_squadron(Berth& berth, const detail::Search& search);

/// The islands on the GPU of any rank, 0 too.
class Vessel {
 public:
  explicit Vessel(Berth& berth) : berth_(berth) {}

  /// An order of `Kind::gpu`.
  std::string answer(Reader order);

  [[nodiscard]] cuda::Layout layout(cuda::Store store) const { return gpu_->layout(store); }

 private:
  void open(Reader& order);
  std::string run(Reader& order);

  Berth& berth_;
  cuda::Share share_;
  std::unique_ptr<cuda::GpuShare> gpu_;
};

}  // namespace skerry::ranks
