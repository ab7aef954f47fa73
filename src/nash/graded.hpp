// A board as the islands see it: a box of real genes, and one number for fitness.
#pragma once

#include <vector>

#include "nash/board.hpp"

namespace skerry::games {

/// A discrete variable's gene rounds to its value, or to its place among the choices. Whatever
/// breaks a limit ranks below all that does not. A plain game passes through untouched.
class Graded final : public detail::Objective {
 public:
  explicit Graded(const Board& board);

  [[nodiscard]] detail::RealProblem problem(Precision precision) const;
  [[nodiscard]] Vector values_of(int player, const ConstView& genes) const;

  void score(const detail::Batch<double>& batch) const override;
  [[nodiscard]] std::size_t context_size() const override { return context_.size(); }
  [[nodiscard]] double nanoseconds() const override { return match_.objective.nanoseconds(); }
  [[nodiscard]] std::optional<detail::GpuCode> gpu_code() const override {
    return match_.objective.gpu_code();
  }

 private:
  void decode(int player, const double* genes, double* values, int stride, int count) const;

  const Board& board_;
  const Match& match_;
  detail::Box genes_;
  /// The board's, and then how far each limit of each player may be passed.
  std::vector<double> context_;
  std::vector<std::size_t> first_allowed_;
};

}  // namespace skerry::games
