// Searches over real variables. Their operators are compiled into the library for each instruction
// set, and call the objective once for a whole brood.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "../kernel/reals.hpp"
#include "gpu.hpp"

namespace skerry::detail {

/// Candidates of one kingdom, a row for each gene. Rows and `fitness` are aligned for vector loads,
/// and have room for `count` rounded up to `kernel::row_multiple`.
template <class Value>
struct Batch {
  kernel::Scene scene;
  const Value* genes = nullptr;
  int stride = 0;
  int count = 0;
  Value* fitness = nullptr;
  kernel::Moment moment{};
};

/// Many threads call an objective at once.
class Objective {
 public:
  /// The guess at a lambda's cost.
  static constexpr double unknown_nanoseconds = 100;

  virtual ~Objective();

  virtual void score(const Batch<double>& batch) const = 0;
  /// Only formulas have single precision.
  virtual void score_single(const Batch<float>& batch) const;

  /// The context holds whatever can be worked out once from the rivals' variables.
  [[nodiscard]] virtual std::size_t context_size() const { return 0; }
  virtual void prepare(int kingdom, const double* profile, double* context) const;
  virtual void prepare_all(const double* /*profile*/, double* /*context*/, Run& /*run*/) const {}

  /// If it `has_slopes`, the derivatives of fitness by each of the variables `own`.
  [[nodiscard]] virtual bool has_slopes() const { return false; }
  virtual void slopes(const kernel::Scene& /*scene*/, const double* /*own*/,
                      double* /*out*/) const {}

  /// A guess at one evaluation's time on one core, as the mean over kingdoms.
  [[nodiscard]] virtual double nanoseconds() const { return unknown_nanoseconds; }
  [[nodiscard]] virtual std::optional<GpuCode> gpu_code() const { return std::nullopt; }
};

/// The variables of all kingdoms.
struct Box {
  std::vector<int> offsets{0};  ///< Each kingdom's first variable, then the total.
  std::vector<double> lowers;
  std::vector<double> uppers;

  /// Adds `count` kingdoms with these bounds.
  void add(std::span<const Bounds> bounds, int count = 1);

  [[nodiscard]] int kingdoms() const { return static_cast<int>(offsets.size()) - 1; }
  [[nodiscard]] int size() const { return offsets.back(); }
  [[nodiscard]] int width(int kingdom) const { return offsets[kingdom + 1] - offsets[kingdom]; }
};

struct RealProblem {
  const Box& box;
  const Objective& objective;
  Precision precision = Precision::f64;
  std::span<const double> start{};    ///< See `kernel::Terrain`.
  std::span<const double> context{};  ///< Prepared from `start` for every kingdom.
};

/// A guess at one evaluation's time on one core, with its breeding.
double nanoseconds_each(const RealProblem& problem);

/// `device` is not `automatic`. The back end keeps references to the other arguments.
std::unique_ptr<Backend> make_real_islands(const Search& search, const RealProblem& problem,
                                           Device device, Run& run);

Result<std::vector<double>> search_reals(const Options& options, const Box& box,
                                         const Objective& objective);

}  // namespace skerry::detail
