#include "proof/exclusion.hpp"

#include <algorithm>
#include <cmath>

#include "proof/cutter.hpp"
#include "proof/prover.hpp"
#include "proof/stationary.hpp"

namespace skerry::proof {
namespace {

constexpr int max_passes = 8;
constexpr int max_doubts = 16;
constexpr long long work_of_a_response = 20'000;
/// A speck is this much smaller than the resolution, and the patch given up round one this much
/// larger.
constexpr double speck = 1.0 / 64;
constexpr double patch = 1000;

struct Cell {
  Sides box;
  std::vector<Case> cases{};
  Point responses{};       ///< Each player's to the centre of this cell, or of one around it.
  unsigned responded = 0;  ///< A bit for each player who gained there.
  int depth = 0;
  double share = 1;        ///< Of all the work, if every cell were as hard as its sibling.
  int next_responses = 0;  ///< The depth at which they are found again.
};

class Excluder {
 public:
  Excluder(const Circuit& circuit, const Exclusion& exclusion)
      : circuit_(circuit),
        exclusion_(exclusion),
        size_(circuit.box.size()),
        players_(circuit.box.kingdoms()),
        stationary_(circuit, over_),
        around_stationary_(circuit, around_),
        prover_(circuit),
        alone_(players_) {
    for (int k = 0; k < size_; ++k) {
      bounds_[k] = snap({circuit.box.lowers[k], circuit.box.uppers[k]}, circuit.domains[k]);
    }
    for (Enclosure* enclosure : {&over_, &at_, &around_}) {
      enclosure->attach(circuit.whole.steps, circuit.constants, size_);
    }
    over_.over(bounds_, Enclosure::values);
    Cutter cutter(circuit.whole.steps);
    for (const Aim& aim : circuit.whole.aims) {
      tapes_.push_back(cutter.cut(aim, 0, size_));
    }
    for (int player = 0; player < players_; ++player) {
      alone_[player].attach(tapes_[player].steps, over_.all(), size_);
    }
  }

  bool run() {
    stack_.push_back({bounds_});
    for (int visits = 0; !stack_.empty(); ++visits) {
      if (visits % 64 == 0) {
        exclusion_.checkpoint();
      }
      Cell cell = std::move(stack_.back());
      stack_.pop_back();
      const bool in_doubt = narrow(cell);
      if (in_doubt && split(cell)) {
        continue;
      }
      done_ += cell.share;
      if ((in_doubt && !inspect(cell)) || (!stack_.empty() && is_hopeless())) {
        return false;
      }
    }
    return doubts_.empty();
  }

 private:
  [[nodiscard]] std::span<Interval> sides(Sides& box) const { return std::span(box).first(size_); }

  [[nodiscard]] long long work() const {
    long long sum = work_ + over_.work + at_.work + around_.work;
    for (const Enclosure& enclosure : alone_) {
      sum += enclosure.work;
    }
    return sum;
  }

  /// Among few variables it goes on regardless, as it also finds equilibria that starts miss.
  [[nodiscard]] bool is_hopeless() const {
    const double spent = static_cast<double>(work()) / static_cast<double>(exclusion_.work);
    const bool lagging = (size_ > 3 && !doubts_.empty()) || (size_ > 5 && done_ < spent / 30);
    return spent > (lagging ? 0.1 : 1);
  }

  [[nodiscard]] Interval near(double value, int k, double times) const {
    const double radius =
        circuit_.domains[k].discrete ? 0 : times * resolution(value, bounds_[k].width());
    return meet({value - radius, value + radius}, bounds_[k]);
  }

  [[nodiscard]] bool is_near(const Cell& cell, const Profiles& profiles, double times) {
    work_ += std::ssize(profiles) / 2;
    return std::ranges::any_of(profiles, [&](const std::vector<double>& profile) {
      for (int k = 0; k < size_; ++k) {
        if (!near(profile[k], k, times).holds(cell.box[k])) {
          return false;
        }
      }
      return true;
    });
  }

  [[nodiscard]] Point centre_of(const Cell& cell) const {
    Point centre{};
    for (int k = 0; k < size_; ++k) {
      centre[k] = nearest_in(cell.box[k], circuit_.domains[k], cell.box[k].middle());
    }
    return centre;
  }

  /// Returns whether anything is left in doubt.
  bool narrow(Cell& cell) {
    for (int pass = 1;; ++pass) {
      work_ += 50 + 4LL * size_ * size_;
      if (is_near(cell, exclusion_.known, 1) || is_near(cell, doubts_, patch)) {
        return false;
      }
      Sides wider = cell.box;
      for (int k = 0; k < size_; ++k) {
        if (!circuit_.domains[k].discrete) {
          wider[k] = meet({next_down(wider[k].lo), next_up(wider[k].hi)}, bounds_[k]);
        }
      }
      if (!over_.over(wider, Enclosure::bends, cell.cases) || !stationary_.update(cell.cases) ||
          !stationary_.by_signs(sides(cell.box))) {
        return false;
      }
      centre_ = centre_of(cell);
      at_.along(over_, sides_at(centre_), Enclosure::slopes);
      if (!stationary_.by_newton(sides(cell.box), centre_, at_)) {
        return false;
      }
      bool shrunk = false;
      for (int k = 0; k < size_; ++k) {
        if (cell.box[k] = snap(cell.box[k], circuit_.domains[k]); cell.box[k].empty()) {
          return false;
        }
        shrunk |=
            cell.box[k].width() < 0.6 * wider[k].width() &&
            wider[k].width() > 64 * epsilon * (wider[k].magnitude() + 1e-6 * bounds_[k].width());
      }
      if (pass == 1 && shares_a_box(cell)) {
        return false;
      }
      if (!shrunk || pass == max_passes) {
        return !is_near(cell, exclusion_.known, 1) && !someone_gains(cell);
      }
    }
  }

  /// Whether a box round both the cell and the nearest known equilibrium has no second one.
  bool shares_a_box(Cell& cell) {
    if (exclusion_.known.empty() || !stationary_.is_monotone(sides(cell.box))) {
      return false;
    }
    const auto nearest = std::ranges::min_element(exclusion_.known, {}, [&](const auto& profile) {
      double distance = 0;
      for (int k = 0; k < size_; ++k) {
        distance += std::abs(profile[k] - centre_[k]) / (bounds_[k].width() + minute);
      }
      return distance;
    });
    Sides both = cell.box;
    for (int k = 0; k < size_; ++k) {
      both[k] = hull(both[k], near((*nearest)[k], k, 1));
    }
    std::vector<Case> none;
    around_.over(both, Enclosure::bends);
    return around_stationary_.update(none) && around_stationary_.is_monotone(sides(both));
  }

  void respond(Cell& cell) {
    prover_.set(std::span(centre_).first(size_));
    cell.responded = 0;
    cell.next_responses = cell.depth + (size_ + 1) / 2;
    for (int player = 0; player < players_; ++player) {
      const Verdict verdict = prover_.bound(player, Terms{.work = work_of_a_response});
      work_ += verdict.work;
      cell.responded |= verdict.gain > 0 ? 1U << player : 0;
      std::copy_n(verdict.deviation.begin(), circuit_.box.width(player),
                  cell.responses.begin() + circuit_.box.offsets[player]);
    }
  }

  bool someone_gains(Cell& cell) {
    if (cell.depth >= cell.next_responses || side_to_halve(cell) < 0) {
      respond(cell);
    }
    double widest = 0;
    for (const Interval side : sides(cell.box)) {
      widest = std::max(widest, side.width());
    }
    for (int player = 0; player < players_; ++player) {
      if ((cell.responded >> player & 1) == 0) {
        continue;
      }
      if (gains(cell, player, 0)) {
        return true;
      }
      // A response at the edge of a jump holds for the whole cell only from a little further off.
      const int payoff = tapes_[player].aims.front().payoff;
      if (alone_[player].traits(payoff).shape == Shape::broken &&
          (gains(cell, player, widest) || gains(cell, player, -widest))) {
        return true;
      }
    }
    return false;
  }

  /// Whether the player's response, moved by `shift`, is allowed and gains throughout the cell.
  bool gains(const Cell& cell, int player, double shift) {
    Sides moved = cell.box;
    Point middle = centre_;
    const int first = circuit_.box.offsets[player];
    const int end = circuit_.box.offsets[player + 1];
    for (int k = 0; k < size_; ++k) {
      if (k >= first && k < end) {
        middle[k] = nearest_in(bounds_[k], circuit_.domains[k], cell.responses[k] + shift);
        moved[k] = point(middle[k]);
      } else {
        moved[k] = hull(moved[k], point(centre_[k]));
      }
    }
    Enclosure& alone = alone_[player];
    const Aim& aim = tapes_[player].aims.front();
    alone.over(moved, Enclosure::slopes);
    std::vector<Row> rows;
    for (const Restriction& restriction : aim.restrictions) {
      add_row(alone, restriction, 0, rows);
    }
    const int before = circuit_.whole.aims[player].payoff;
    if (!rows.empty() || alone[aim.payoff].odd != 0) {
      return false;
    }
    if (alone[aim.payoff].reals.lo > over_[before].reals.hi) {
      return true;
    }
    if (std::max({alone.traits(aim.payoff).shape, over_.traits(before).shape,
                  at_.traits(before).shape}) == Shape::broken) {
      return false;
    }
    // What rivals do to both payoffs alike cancels in the slopes of the gain.
    Interval gain = -at_[before].reals;
    for (int k = 0; k < size_; ++k) {
      const Interval slope = k >= first && k < end ? Interval{} : alone.slope(aim.payoff, k);
      gain = gain + (slope - over_.slope(before, k)) * (cell.box[k] - centre_[k]);
    }
    alone.over(sides_at(middle), Enclosure::values);
    return alone[aim.payoff].odd == 0 && (gain + alone[aim.payoff].reals).lo > 0;
  }

  [[nodiscard]] bool is_speck(Interval side, int k) const {
    return circuit_.domains[k].discrete
               ? side.is_point()
               : side.width() <= speck * resolution(side.middle(), bounds_[k].width());
  }

  [[nodiscard]] int side_to_halve(const Cell& cell) const {
    int widest = -1;
    double most = 0;
    for (int k = 0; k < size_; ++k) {
      const double share = cell.box[k].width() / bounds_[k].width();
      if (!is_speck(cell.box[k], k) && share > most && halves(cell.box[k], circuit_.domains[k])) {
        most = share;
        widest = k;
      }
    }
    return widest;
  }

  /// Only a jump is split into cases, as slopes across a kink serve as they are.
  bool split_cases(Cell& cell) {
    for (const Aim& aim : circuit_.whole.aims) {
      const Enclosure::Traits& traits = over_.traits(aim.payoff);
      if (traits.shape != Shape::broken || traits.culprit < 0 || std::ssize(cell.cases) > size_) {
        continue;
      }
      const Step& step = circuit_.whole.steps[traits.culprit];
      if (step.gate >= Gate::floor && is_straight(over_, step.c, sides(cell.box))) {
        cell.share /= 2;
        for (const Case& added : cases_of(step, gap_left(over_, cell.cases, step.c))) {
          if (auto cases = with_case(cell.cases, added)) {
            stack_.push_back(cell);
            stack_.back().cases = std::move(*cases);
          }
        }
        return true;
      }
    }
    return false;
  }

  /// Returns false for a speck.
  bool split(Cell& cell) {
    if (split_cases(cell)) {
      return true;
    }
    const int side = side_to_halve(cell);
    const auto parts = side < 0 ? std::nullopt : halves(cell.box[side], circuit_.domains[side]);
    if (parts) {
      ++cell.depth;
      cell.share /= 2;
      for (const Interval part : {parts->second, parts->first}) {
        cell.box[side] = part;
        stack_.push_back(cell);
      }
    }
    return parts.has_value();
  }

  /// Returns whether to go on.
  bool inspect(const Cell& cell) {
    const Point centre = centre_of(cell);
    const std::size_t known = exclusion_.known.size();
    if (!exclusion_.inspect(std::span(centre).first(size_))) {
      return false;
    }
    if (is_near(cell, exclusion_.known, 1)) {
      return true;
    }
    if (exclusion_.known.size() > known) {
      stack_.push_back(cell);  // The new one may yet account for it.
    } else {
      doubts_.emplace_back(centre.begin(), centre.begin() + size_);
    }
    return doubts_.size() < max_doubts;
  }

  const Circuit& circuit_;
  const Exclusion& exclusion_;
  int size_;
  int players_;
  Sides bounds_;
  Enclosure over_;
  Enclosure at_;
  Enclosure around_;
  Point centre_{};
  Stationary stationary_;
  Stationary around_stationary_;
  Prover prover_;
  std::vector<Tape> tapes_;  ///< Each player's steps, of everybody's variables.
  std::vector<Enclosure> alone_;
  std::vector<Cell> stack_;
  Profiles doubts_;
  long long work_ = 0;
  double done_ = 0;  ///< The shares of the cells that are settled.
};

}  // namespace

double resolution(double value, double range) {
  return 1e-6 * std::min(std::abs(value), range) + 1e-12 * std::min(range, 1e3) +
         1e-13 * std::abs(value);
}

bool leaves_only_known(const Circuit& circuit, const Exclusion& exclusion) {
  const bool reads_more = std::ranges::any_of(circuit.whole.steps, [&](const Step& step) {
    return step.gate == Gate::variable && step.a >= circuit.box.size();
  });
  return circuit.box.size() <= max_width && !reads_more && Excluder(circuit, exclusion).run();
}

}  // namespace skerry::proof
