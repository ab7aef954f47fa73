// Some of a search's islands on this GPU, while other GPUs have the rest.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "skerry/cuda/share.hpp"
#include "skerry/detail/gpu.hpp"

namespace skerry::cuda {

/// The arrays of a `kernel::World` that have an entry for each island.
enum class Store : unsigned char {
  records,
  champions,
  emigrants,
  emigrant_fitness,
  genes,
  fitness,
};

struct Layout {
  std::string_view name;  ///< In a checkpoint.
  int halves;
  std::size_t bytes;  ///< For an island, in one half.
};

/// It has room for its own populations alone, and for everybody's records and migrants. It judges
/// nothing. Its search has one kingdom, and its kernel is from `islands_recipe`.
class GpuShare {
 public:
  virtual ~GpuShare() = default;

  virtual void run(kernel::u64 epoch) = 0;

  [[nodiscard]] virtual Layout layout(Store store) const = 0;
  /// The entries of `islands`, in the half that `epoch` writes.
  [[nodiscard]] virtual std::string read(Store store, kernel::u64 epoch, Share islands) const = 0;
  virtual void write(Store store, kernel::u64 epoch, int first, std::string_view bytes) = 0;
};

std::unique_ptr<GpuShare> make_gpu_share(detail::Search search, detail::GpuJob job, Share share,
                                         detail::Run& run);

}  // namespace skerry::cuda
