#include "proof/search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "proof/separation.hpp"
#include "proof/stride.hpp"

namespace skerry::proof {
namespace {

/// A gain that refutes the profile need only be bounded to this share of itself.
constexpr double gain_share = 1e-7;
constexpr int first_separation = 4;  ///< After this many boxes.
constexpr int max_passes = 6;
constexpr int max_strides = 6;
constexpr int work_of_a_box = 20;
constexpr int work_of_a_stride = 200;

}  // namespace

Verdict Search::answer(const Question& question, const Terms& terms) {
  question_ = question;
  terms_ = terms;
  aim_ = &question.tape->aims.front();
  width_ = question.box.size();
  for (Enclosure* enclosure : {&over_, &at_}) {
    enclosure->attach(question.tape->steps, question.givens, static_cast<int>(width_));
  }
  over_.work = at_.work = probe_.work = 0;
  probe_attached_ = weighed_ = false;
  stuck_ = 0;
  const double size = question.payoff.magnitude();
  verdict_ = {.bound = 0,
              .deviation = question.start,
              .slack = 16 * (question.payoff.width() + epsilon * size) + 1e6 * minute};
  rounding_allowed_ = terms.tolerance * size + 64 * verdict_.slack;
  verdict_.slack += terms.allowance;

  Cell root;
  for (std::size_t k = 0; k < width_; ++k) {
    root.box[k] = snap(question.box[k], question.domains[k]);
  }
  heap_.clear();
  visit(std::move(root));
  // A bound on all cells at once, which is tried ever more rarely as the best point improves.
  double ceiling = unbounded;
  bool separable = std::ranges::count(question.box, false, &Interval::is_point) > 1;
  for (long long due = first_separation; !heap_.empty() &&
                                         std::min(ceiling, heap_.front().bound) > threshold() &&
                                         work() < terms.work;) {
    if (separable && verdict_.boxes >= due) {
      due *= 3;
      separable = separate(ceiling);
      continue;
    }
    std::ranges::pop_heap(heap_, {}, &Cell::bound);
    Cell cell = std::move(heap_.back());
    heap_.pop_back();
    visit(std::move(cell));
  }
  if (!weighed_ && verdict_.gain > verdict_.slack) {
    weigh_stake();
  }
  const double left = std::min(ceiling, std::max(stuck_, heap_.empty() ? 0 : heap_.front().bound));
  verdict_.bound = std::max({verdict_.bound, left, verdict_.gain});
  verdict_.closed = left <= threshold();
  verdict_.work = work();
  return verdict_;
}

bool Search::separate(double& ceiling) {
  const Terms terms{0, (terms_.work - work()) / 4, (threshold() - verdict_.gain) / 2};
  const auto separated = bound_separately(question_, verdict_.deviation, terms);
  if (separated) {
    ceiling = std::min(ceiling, separated->bound);
    verdict_.work += separated->work;
    probe(separated->best);
  }
  return separated.has_value();
}

long long Search::work() const { return verdict_.work + over_.work + at_.work + probe_.work; }

double Search::threshold() const { return verdict_.gain * (1 + gain_share) + verdict_.slack; }

Enclosure& Search::prober() {
  if (!std::exchange(probe_attached_, true)) {
    probe_.attach(question_.tape->steps, question_.givens, static_cast<int>(width_));
  }
  return probe_;
}

bool Search::holds_best(const Cell& cell) const {
  return std::equal(cell.box.begin(), cell.box.begin() + static_cast<int>(width_),
                    verdict_.deviation.begin(),
                    [](Interval side, double x) { return side.holds(x); });
}

void Search::visit(Cell cell) {
  for (int pass = 1;; ++pass) {
    ++verdict_.boxes;
    verdict_.work += work_of_a_box * static_cast<long long>(width_);
    const Sides before = cell.box;
    if (!enclose(cell) || !narrow(cell)) {
      return;
    }
    if (!weighed_) {
      weigh_stake();
    }
    if (!tighten(cell, {}) || !climb(cell)) {
      return;
    }
    const bool shrunk = !std::ranges::equal(cell.box, before, [](Interval now, Interval then) {
      return now.width() >= 0.7 * then.width();
    });
    if (!shrunk || pass == max_passes) {
      split(cell);
      return;
    }
  }
}

bool Search::lower(Cell& cell, double bound, double rounding) {
  cell.bound = std::min(cell.bound, bound);
  if (cell.bound >
      threshold() + std::min(16 * rounding, rounding_allowed_ + 1e-4 * verdict_.gain)) {
    return true;
  }
  verdict_.bound = std::max(verdict_.bound, cell.bound);
  return false;
}

bool Search::enclose(Cell& cell) {
  if (!over_.over(sides(cell), Enclosure::bends, cell.cases) || over_[aim_->payoff].reals.empty()) {
    return false;
  }
  rows_.clear();
  for (std::size_t r = 0; r < aim_->restrictions.size(); ++r) {
    if (!add_row(over_, aim_->restrictions[r], question_.slacks[r], rows_)) {
      return false;
    }
  }
  add_rows(over_, cell.cases, rows_);
  return lower(cell, add_up(over_[aim_->payoff].reals.hi, -question_.payoff.lo));
}

/// Where the payoff never falls towards a face and nothing bars the way, that face has its top.
void Search::slide(Cell& cell) const {
  for (int k = 0; k < static_cast<int>(width_); ++k) {
    const Interval slope = over_.slope(aim_->payoff, k);
    if (slope.hi <= 0 && may_move(over_, rows_, k, false)) {
      cell.box[k].hi = cell.box[k].lo;
    } else if (slope.lo >= 0 && may_move(over_, rows_, k, true)) {
      cell.box[k].lo = cell.box[k].hi;
    }
  }
}

/// The same on either side of the best point so far. Kinks along the axes then need no cases, of
/// which each variable would double the number.
void Search::shave(Cell& cell) {
  for (int k = 0; k < static_cast<int>(width_); ++k) {
    const double x = verdict_.deviation[k];
    const double hair = 4 * epsilon * std::abs(x) + minute;
    for (const bool up : {false, true}) {
      Sides beyond = cell.box;
      (up ? beyond[k].hi : beyond[k].lo) = up ? x - hair : x + hair;
      if (!(beyond[k].width() > 0) || question_.domains[k].discrete ||
          !may_move(over_, rows_, k, up) || !prober().over(beyond, Enclosure::slopes, cell.cases) ||
          probe_.traits(aim_->payoff).shape == Shape::broken) {
        continue;
      }
      if (const Interval slope = probe_.slope(aim_->payoff, k);
          up ? slope.lo >= 0 : slope.hi <= 0) {
        (up ? cell.box[k].lo : cell.box[k].hi) = up ? beyond[k].hi : beyond[k].lo;
      }
    }
  }
}

bool Search::narrow(Cell& cell) {
  const Shape shape = over_.traits(aim_->payoff).shape;
  if (shape != Shape::broken) {
    slide(cell);
  }
  if (shape == Shape::kinked && over_.traits(aim_->payoff).switches > 1 && cell.depth == 0 &&
      holds_best(cell)) {
    shave(cell);
  }
  Point centre = verdict_.deviation;
  if (!holds_best(cell)) {
    std::ranges::transform(sides(cell), centre.begin(), &Interval::middle);
  }
  move_centre(centre, Enclosure::slopes);
  if (!contract(sides(cell), centre_, over_, at_, rows_)) {
    return false;
  }
  for (std::size_t k = 0; k < width_; ++k) {
    if (cell.box[k] = snap(cell.box[k], question_.domains[k]); cell.box[k].empty()) {
      return false;
    }
  }
  return tighten(cell, {});
}

void Search::move_centre(const Point& to, Enclosure::Order order) {
  centre_ = to;
  at_.along(over_, sides_at(centre_), order);
  if (at_[aim_->payoff].reals.lo - question_.payoff.hi > verdict_.gain) {
    probe(centre_);
  }
}

bool Search::tighten(Cell& cell, std::span<const double> multipliers) {
  const Interval here = at_[aim_->payoff].reals;
  if (at_.traits(aim_->payoff).shape == Shape::broken) {
    return lower(cell, unbounded);
  }
  // At the player's own strategy the gain is exactly 0, however its payoff rounds.
  const bool unmoved = question_.pure && cell.cases.empty() && centre_ == question_.start;
  const double gain = unmoved ? 0 : add_up(here.hi, -question_.payoff.lo);
  const double rise = taylor_.rise({over_, at_, aim_->payoff, rows_, sides(cell), centre_},
                                   multipliers, threshold() - gain);
  verdict_.work += static_cast<long long>(width_ * width_ * (4 + multipliers.size()));
  // The top of a steep peak may lie between two doubles.
  double rounding = here.width();
  for (int k = 0; k < static_cast<int>(width_) && verdict_.gain > verdict_.slack; ++k) {
    const double slope = at_.slope(aim_->payoff, k).magnitude();
    rounding += slope < unbounded ? slope * epsilon * std::abs(centre_[k]) : 0;
  }
  return lower(cell, add_up(gain, rise), rounding);
}

/// Finds the rows' multipliers, and goes on to the local top while that may be a better deviation.
bool Search::climb(Cell& cell) {
  if (over_.traits(aim_->payoff).shape == Shape::broken || (rows_.empty() && !holds_best(cell))) {
    return true;
  }
  at_.along(over_, sides_at(centre_), Enclosure::bends);
  std::vector<double> multipliers;
  for (int strides = 0; strides < max_strides; ++strides) {
    verdict_.work += work_of_a_stride;
    auto next = stride(at_, aim_->payoff, rows_, sides(cell), centre_, multipliers);
    if (!next) {
      break;
    }
    multipliers = std::move(next->multipliers);
    if (!rows_.empty() && !tighten(cell, multipliers)) {
      return false;
    }
    const double promise = at_[aim_->payoff].reals.lo - question_.payoff.hi + next->rise;
    if (next->to == centre_ || !(promise > threshold())) {
      break;
    }
    move_centre(next->to, Enclosure::bends);
    if (!tighten(cell, multipliers)) {
      return false;
    }
  }
  return true;
}

/// Takes the nearest strategy as the deviation if it surely gains more, and breaks no restriction
/// by more than rounding.
void Search::probe(Point at) {
  for (std::size_t k = 0; k < width_; ++k) {
    const detail::Domain& domain = question_.domains[k];
    at[k] = nearest_in(snap(question_.box[k], domain), domain, at[k]);
  }
  prober().over(sides_at(at), aim_->restrictions.empty() ? Enclosure::values : Enclosure::slopes);
  const Range payoff = probe_[aim_->payoff];
  const double gain = payoff.odd == 0 ? add_down(payoff.reals.lo, -question_.payoff.hi) : 0;
  for (std::size_t r = 0; r < aim_->restrictions.size(); ++r) {
    const int step = aim_->restrictions[r].amount;
    const Range amount = probe_[step];
    double allowed = question_.slacks[r];
    if (probe_.traits(step).shape == Shape::smooth) {
      allowed += 2 * amount.reals.width();
      for (int k = 0; k < static_cast<int>(width_); ++k) {
        allowed += question_.domains[k].discrete
                       ? 0
                       : 4 * epsilon * probe_.slope(step, k).magnitude() * std::abs(at[k]);
      }
    }
    const double excess =
        aim_->restrictions[r].equality ? amount.reals.magnitude() : amount.reals.hi;
    if (amount.odd != 0 || !(excess <= allowed)) {
      return;
    }
  }
  if (gain > verdict_.gain) {
    verdict_.gain = gain;
    verdict_.deviation = at;
  }
}

/// What the rounding of the restrictions that bind is worth to the player.
double Search::rounding_in_limits() {
  if (aim_->restrictions.empty()) {
    return 0;
  }
  prober().over(sides_at(question_.start), Enclosure::slopes);
  double worth = 0;
  for (const Restriction& restriction : aim_->restrictions) {
    const int step = restriction.amount;
    const Interval amount = probe_[step].reals;
    if (std::max(probe_.traits(step).shape, probe_.traits(aim_->payoff).shape) == Shape::broken ||
        amount.magnitude() > 8 * amount.width()) {
      continue;
    }
    double along = 0;
    double length = 0;
    for (int k = 0; k < static_cast<int>(width_); ++k) {
      const double slope = probe_.slope(step, k).magnitude();
      along += probe_.slope(aim_->payoff, k).magnitude() * slope;
      length += slope * slope;
    }
    // Near a point where the restriction is flat, that price means nothing.
    const double move = amount.width() / std::sqrt(length);
    if (move < 1e-12 * std::ranges::max(question_.box, {}, &Interval::magnitude).magnitude() &&
        along < unbounded) {
      worth += 16 * amount.width() * along / length;
    }
  }
  return worth;
}

/// The stake is the least that the payoff changes when a variable moves by a tenth of its size.
void Search::weigh_stake() {
  weighed_ = true;
  verdict_.slack += rounding_in_limits();
  double stake = unbounded;
  for (std::size_t k = 0; k < width_; ++k) {
    const Interval side = question_.box[k];
    const double x = question_.start[k];
    const double size =
        x == 0 ? 1e-3 * std::min(side.width(), 1.0) : std::min(std::abs(x), side.width());
    for (const double share : {-0.1, 0.1}) {
      Sides moved = sides_at(question_.start);
      moved[k] = point(side.nearest(x + share * size));
      prober().over(moved, Enclosure::values);
      if (const Range payoff = probe_[aim_->payoff]; payoff.odd == 0) {
        const double change = abs(payoff.reals - question_.payoff).lo;
        stake = change > 0 ? std::min(stake, change) : stake;
      }
    }
  }
  if (stake < unbounded) {
    verdict_.slack += terms_.tolerance * std::min(stake, question_.payoff.magnitude());
  }
}

void Search::push(Cell cell) {
  heap_.push_back(std::move(cell));
  std::ranges::push_heap(heap_, {}, &Cell::bound);
}

/// The side along which the payoff and the rows are least certain. A wide one is never left for
/// long. -1 if none can be halved.
int Search::side_to_halve(const Cell& cell) const {
  const auto width = static_cast<int>(width_);
  Point scores{};
  const auto add = [&](double weight, auto doubt_along) {
    Point doubts{};
    for (int k = 0; k < width; ++k) {
      doubts[k] = cell.box[k].is_point() ? 0 : doubt_along(k) * cell.box[k].width();
    }
    const double most = std::ranges::max(doubts);
    for (int k = 0; k < width && most > 0 && most < unbounded; ++k) {
      scores[k] += weight * doubts[k] / most;
    }
  };
  unsigned reads = over_.traits(aim_->payoff).reads;
  if (over_.traits(aim_->payoff).shape != Shape::broken) {
    add(1, [&](int k) { return over_.slope(aim_->payoff, k).width(); });
  }
  for (const Row& row : rows_) {
    reads |= over_.traits(row.step).reads;
    if (over_.traits(row.step).shape != Shape::broken) {
      add(0.5 / static_cast<double>(rows_.size()),
          [&](int k) { return over_.slope(row.step, k).magnitude(); });
    }
  }
  add(cell.depth % 8 == 7 ? 4 : 0.25,
      [&](int k) { return (reads >> k & 1) != 0 ? 1 / question_.box[k].width() : 0; });
  int best = -1;
  for (int k = 0; k < width; ++k) {
    if ((reads >> k & 1) != 0 && halves(cell.box[k], question_.domains[k]) &&
        (best < 0 || scores[k] > scores[best])) {
      best = k;
    }
  }
  return best;
}

void Search::split(Cell& cell) {
  int culprit = over_.traits(aim_->payoff).culprit;
  int switches = over_.traits(aim_->payoff).switches;
  for (const Row& row : rows_) {
    culprit = culprit < 0 ? over_.traits(row.step).culprit : culprit;
    switches += over_.traits(row.step).switches;
  }
  const int side = side_to_halve(cell);
  if (culprit >= 0) {
    const Step& step = question_.tape->steps[culprit];
    const auto free = std::ranges::count_if(cell.box, [](Interval x) { return !x.is_point(); });
    // Cases multiply, so many switches, and those that curve about, are parted by halving first.
    const bool cuts = std::ssize(cell.cases) < free + 2 && is_straight(over_, step.c, sides(cell));
    if (cuts || side < 0 || cell.depth >= (switches <= 2 ? 3 : 16) * free) {
      for (const Case& added : cases_of(step, gap_left(over_, cell.cases, step.c))) {
        if (auto cases = with_case(cell.cases, added)) {
          push({cell.box, std::move(*cases), cell.bound, cell.depth});
        }
      }
      return;
    }
  }
  if (const auto parts =
          side < 0 ? std::nullopt : halves(cell.box[side], question_.domains[side])) {
    ++cell.depth;
    cell.box[side] = parts->first;
    push(cell);
    cell.box[side] = parts->second;
    push(std::move(cell));
  } else {
    stuck_ = std::max(stuck_, cell.bound);
  }
}

}  // namespace skerry::proof
