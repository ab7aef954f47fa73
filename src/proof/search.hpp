// Branch and bound over one player's strategies. Boxes are halved, and kinks and jumps are split
// into cases, each of them smooth under one more constraint. The highest bound goes first.
#pragma once

#include <span>
#include <vector>

#include "proof/taylor.hpp"

namespace skerry::proof {

struct Terms {
  /// A bound closes within this share of both the payoff and what is at stake, or within rounding.
  double tolerance = 1e-8;
  /// The most arithmetic for one player, in units of about 10 ns.
  long long work = 500'000;
  /// A gain that counts as none in any case.
  double allowance = 0;
};

struct Verdict {
  double bound = unbounded;  ///< No deviation gains more. It is never negative.
  double gain = 0;           ///< `deviation` gains at least this.
  Point deviation{};         ///< Where the gain is positive.
  bool closed = false;       ///< Whether the bound has come down to that gain, or to no gain.
  double slack = 0;          ///< The gain that counted as none.
  long long boxes = 0;
  long long work = 0;

  [[nodiscard]] bool proves() const { return closed && gain <= slack; }
};

/// One player's choice.
struct Question {
  const Tape* tape = nullptr;
  std::span<const Range> givens;
  std::span<const Interval> box;
  std::span<const detail::Domain> domains;
  std::span<const double> slacks;  ///< How far each restriction may be broken.
  Interval payoff;                 ///< What the player has now.
  Point start{};                   ///< What it plays, or one of those.
  bool pure = true;                ///< Whether that gives the payoff.
};

/// A thread keeps one, for its memory.
class Search {
 public:
  Verdict answer(const Question& question, const Terms& terms);

 private:
  struct Cell {
    Sides box;
    std::vector<Case> cases;
    double bound = unbounded;
    int depth = 0;  ///< How often it has been halved.
  };

  [[nodiscard]] std::span<Interval> sides(Cell& cell) const { return {cell.box.data(), width_}; }
  [[nodiscard]] long long work() const;
  [[nodiscard]] double threshold() const;
  [[nodiscard]] bool holds_best(const Cell& cell) const;

  /// Lowers `ceiling`. Returns false if the payoff is not of the kind for that.
  bool separate(double& ceiling);
  void visit(Cell cell);
  /// Each of these returns whether the cell is still in doubt.
  bool enclose(Cell& cell);
  bool narrow(Cell& cell);
  bool climb(Cell& cell);
  bool tighten(Cell& cell, std::span<const double> multipliers);
  bool lower(Cell& cell, double bound, double rounding = 0);

  void slide(Cell& cell) const;
  void shave(Cell& cell);
  /// For points and boxes other than the cell's. Most proofs never need it.
  Enclosure& prober();
  double rounding_in_limits();
  void move_centre(const Point& to, Enclosure::Order order);
  void probe(Point at);
  void weigh_stake();
  void split(Cell& cell);
  [[nodiscard]] int side_to_halve(const Cell& cell) const;
  void push(Cell cell);

  Question question_;
  const Aim* aim_ = nullptr;
  Terms terms_;
  std::size_t width_ = 0;
  Verdict verdict_;
  double rounding_allowed_ = 0;
  bool weighed_ = false;
  double stuck_ = 0;  ///< The highest bound of a cell that could not be split.

  Enclosure over_;
  Enclosure at_;
  Enclosure probe_;
  bool probe_attached_ = false;
  Taylor taylor_;
  Point centre_{};
  std::vector<Row> rows_;
  std::vector<Cell> heap_;
};

}  // namespace skerry::proof
