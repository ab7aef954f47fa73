// A tape's values and derivatives, enclosed over a box.
#pragma once

#include <span>
#include <vector>

#include "proof/functions.hpp"
#include "proof/tape.hpp"

namespace skerry::proof {

/// One case of a switch: its gap lies in `closure`, perhaps without either end.
struct Case {
  int gap = 0;
  Interval closure;
  Interval inner;  ///< From the first double in the case to the last.
};

/// Cases that cover all values of a switch's gap.
std::vector<Case> cases_of(const Step& step, Interval gap);

/// The place of an entry in the lower triangle of a symmetric matrix.
constexpr int triangle(int row, int column) {
  return row < column ? triangle(column, row) : row * (row + 1) / 2 + column;
}

/// A switch that the box or the cases decide is replaced by its branch, over the whole box. The
/// result is the formula's wherever the cases hold, and is often smooth where that is not.
class Enclosure {
 public:
  enum Order : std::uint8_t { values, slopes, bends };

  struct Traits {
    Shape shape = Shape::smooth;
    int culprit = -1;    ///< The first open switch that it depends on, of those that have cases.
    int switches = 0;    ///< About how many open ones it depends on.
    unsigned reads = 0;  ///< A bit for each variable that it may depend on.
    bool curved = false;
  };

  /// `width` is 0 for values alone, and then the box may be of any size. It keeps `steps`.
  void attach(std::span<const Step> steps, std::span<const Range> givens, int width);

  /// Returns false if the cases hold nowhere in the box.
  bool over(std::span<const Interval> box, Order order, std::span<const Case> cases = {});
  /// With the branches that `guide` took over a box around this one.
  void along(const Enclosure& guide, std::span<const Interval> box, Order order);

  [[nodiscard]] std::span<const Range> all() const { return values_; }
  [[nodiscard]] const Range& operator[](int step) const { return values_[step]; }
  [[nodiscard]] const Traits& traits(int step) const { return traits_[step]; }
  /// These mean nothing where the shape is too poor for them.
  [[nodiscard]] Interval slope(int step, int k) const {
    return (traits_[step].reads >> k & 1) != 0 ? rates_[step * stride_ + k] : Interval{};
  }
  [[nodiscard]] Interval bend(int step, int j, int k) const {
    const Traits& of = traits_[step];
    return of.curved && (of.reads >> j & of.reads >> k & 1) != 0
               ? rates_[step * stride_ + width_ + triangle(j, k)]
               : Interval{};
  }

  /// A count of the arithmetic so far, in units of some nanoseconds.
  long long work = 0;

 private:
  void run(std::span<const Interval> box);
  void arithmetic(int i, const Step& step);
  void branch(int i, const Step& step);
  [[nodiscard]] double decide(const Step& step, Interval gap) const;
  void leave_open(int i, const Step& step, Interval gap);
  /// Returns whether derivatives are wanted and exist.
  bool inherit(int i, int a, int b);
  void chain(int i, const Step& step, const Partials& partials);
  void copy(int i, int from, bool negated);
  void constant(int i, double value);
  template <class Slope, class Bend>
  void differentiate(int i, Slope slope_by, Bend bend_by);

  std::span<const Step> steps_;
  int width_ = 0;
  std::size_t stride_ = 0;
  Order order_ = values;
  const Enclosure* guide_ = nullptr;
  std::vector<Range> values_;
  std::vector<Traits> traits_;
  std::vector<Interval> rates_;
  std::vector<Interval> assumed_;  ///< Where the cases put each gap.
  std::vector<double> decisions_;  ///< A switch's value or side, or NaN while it is open.
};

}  // namespace skerry::proof
