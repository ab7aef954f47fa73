// Other processes that work for a search. The search stays in this one, with every decision, the
// clock and the files, so it gives the same bits whatever they take on.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/stint.hpp"

namespace skerry::detail {

class GpuBackend;
struct Search;

/// The last islands of a search, while they live elsewhere. Each leaves a stand-in, which has its
/// counts and its best, and trades its migrants.
class Outposts {
 public:
  virtual ~Outposts() = default;

  /// As `detail::spend`, for all islands, near and far.
  virtual u64 spend(const Stint& stint, Evaluator& evaluator) = 0;
  /// Whole copies of those that are away.
  [[nodiscard]] virtual std::vector<Isle> fetch() const = 0;
};

/// It declines, with false or null, work that is done sooner here.
class Fleet {
 public:
  virtual ~Fleet() = default;

  /// All of them, this process's too.
  [[nodiscard]] virtual int threads() const = 0;

  /// As `Evaluator::everywhere`.
  virtual bool evaluate(const Evaluator& evaluator, const Trials<double>& trials,
                        std::span<char> done) = 0;
  /// For islands that are about to spend `credit` between them.
  virtual std::unique_ptr<Outposts> settle(std::span<Isle> isles, const Evaluator& evaluator,
                                           u64 credit) = 0;
  /// As `make_gpu_islands`, for the problem's own model.
  virtual std::unique_ptr<GpuBackend> gpu_islands(const Search& search) = 0;
};

}  // namespace skerry::detail
