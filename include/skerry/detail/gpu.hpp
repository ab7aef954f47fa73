// The GPU back end as the rest of skerry sees it. It needs no CUDA to compile or to link.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "../cuda/launch.hpp"
#include "../kernel/reals.hpp"
#include "engine.hpp"

namespace skerry::detail {

/// The kernel that a search needs.
struct KernelShape {
  const kernel::Plan& plan;
  cuda::Lodging lodging;
  Precision precision;
  int threads;
  bool cube;  ///< See `kernel::Terrain`.
};

/// A fused kernel. It takes a `Plan`, a `World`, a `Launch`, a `Terrain` and perhaps one more
/// value.
struct GpuCode {
  std::function<void*(const KernelShape&)> function;  ///< Gives a `CUfunction`.
  const void* argument = nullptr;                     ///< That one more value.
  std::span<const double> constants{};                ///< For `Terrain::constants`.
  bool tailored = false;  ///< Compiled for the shape, so it can keep a brood in registers.
  int crew = 0;           ///< `Launch::crew`, or 0 for code that cannot run on the grid.
};

/// A real-valued problem's arrays on the host. See `kernel::Terrain`.
struct HostTerrain {
  std::span<const double> lowers{};
  std::span<const double> uppers{};
  std::span<const double> start{};
  std::span<const double> context{};
  std::size_t context_size = 0;
  std::span<const kernel::Locus> loci{};
  std::span<const double> choices{};
  kernel::Rules rules{};
};

struct GpuJob {
  GpuCode code;
  std::size_t gene_bytes = 0;
  std::size_t champion_gene_bytes = 0;
  Precision precision = Precision::f64;
  HostTerrain terrain{};
  bool keeps = false;  ///< Whether the populations are wanted after a run of one epoch.
};

class GpuBackend : public Backend {
 public:
  /// Shows `visit` each array that lasts from one epoch to the next. If it `loads` them, they go
  /// back to the GPU.
  virtual void exchange_state(const std::function<void(std::string_view, std::span<char>)>& visit,
                              bool loads) = 0;
};

bool has_gpu();

/// Settles `Device::automatic`, and refuses a GPU that cannot be had.
Device choose_device(Device wanted, const std::optional<GpuCode>& code, double core_seconds,
                     Run& run);

std::unique_ptr<GpuBackend> make_gpu_islands(const Search& search, const GpuJob& job, Run& run);

}  // namespace skerry::detail
