// Simulated annealing among sound layouts. For traffic a slower cooling soon stops paying, while
// outcomes differ. So any further time goes to heating the best so far again, by any amount.
#include <algorithm>
#include <cmath>
#include <map>

#include "place/islands.hpp"
#include "place/mover.hpp"

namespace skerry::placement {
namespace {

// Temperatures are in what a typical pod has at stake.
constexpr double hottest = 0.3;
constexpr Bounds hottest_for_traffic{2, 100};
constexpr double coldest = 0.003;
constexpr double trials_to_cool_a_pod = 1500;

constexpr int trials_in_a_burst = 64;

/// What a trial counts as. On a large cluster most of its time goes in waiting for memory.
std::uint64_t evaluations_in_a_trial(const Board& board) {
  return 10 + std::min(50, board.pods() / 1000);
}

class Annealer final : public Improver {
 public:
  Annealer(const Board& board, const Seats& start, const Aims& aims, int max_moves, double effort)
      : board_(board),
        aims_(aims),
        max_moves_(max_moves),
        layout_(board, aims.weights, start),
        mover_(layout_, {aims.weights.imbalance > 0, aims.compact}),
        best_(start),
        best_cost_(current()) {
    for (int p = 0; p < board.pods(); ++p) {
      if (start[p] != nowhere) {
        seated_.push_back(p);
      }
    }
    weigh_pods();
    // There must be time to mend what the heat undoes.
    const double trials =
        effort / static_cast<double>(evaluations_in_a_trial(board)) / std::max(1, board.pods());
    start_ = std::clamp(coldest * trials * trials / 25, coldest, start_);
  }

  std::uint64_t improve(std::uint64_t effort, double age, Random& random) override {
    const bool repeats = !talkers_.empty();
    for (std::uint64_t spent = 0; spent < effort;
         spent += trials_in_a_burst * evaluations_in_a_trial(board_)) {
      const double by_age = std::min(1.0, (age - begun_) / (0.97 - begun_));
      const double by_trials = repeats ? trials_ / (trials_to_cool_a_pod * board_.pods()) : 0;
      burst(start_ * std::pow(coldest / start_, std::max(by_age, by_trials)), random);
      if (by_trials >= 1 && age < 0.95) {
        note_best();
        layout_.adopt(best_);
        const auto [least, most] = hottest_for_traffic;
        start_ = least * std::pow(most / least, random.uniform());
        trials_ = 0;
        begun_ = age;
      }
    }
    note_best();
    return effort;
  }

  [[nodiscard]] const Seats& emigrant() const override { return best_; }
  [[nodiscard]] double cost() const override { return best_cost_; }
  [[nodiscard]] bool finished() const override { return seated_.empty(); }

  /// The work in hand goes on, and must beat the migrant.
  void welcome(const Seats& migrant, double cost) override {
    best_ = migrant;
    best_cost_ = cost;
  }

 private:
  [[nodiscard]] double current() const { return layout_.cost() + aims_.move * layout_.moves(); }
  [[nodiscard]] bool talks(int pod) const { return !board_.peers[board_.workload[pod]].empty(); }

  void note_best() {
    if (current() < best_cost_) {
      best_cost_ = current();
      best_ = layout_.seats();
    }
  }

  /// Sets the scale of temperatures, and has pods with more traffic at stake drawn more often.
  void weigh_pods() {
    const Weights& weights = aims_.weights;
    const double pods = std::max(1.0, static_cast<double>(seated_.size()));
    const double each_node = pods / board_.nodes;
    unit_ =
        aims_.move + 0.05 * weights.crowding / pods + 0.02 * weights.imbalance / (pods * each_node);
    std::vector<double> chances;
    double total = 0;
    for (const int pod : weights.traffic > 0 ? seated_ : std::vector<int>()) {
      double stake = 0;
      for (const Board::Peer& peer : board_.peers[board_.workload[pod]]) {
        stake += peer.weight / board_.replicas[board_.workload[pod]];
      }
      total += chances.emplace_back(std::sqrt(stake));
    }
    double owed = 0;
    for (std::size_t i = 0; i < chances.size() && total > 0; ++i) {
      owed += 4 * pods * chances[i] / total;
      talkers_.insert(talkers_.end(), static_cast<std::size_t>(owed), seated_[i]);
      owed -= std::floor(owed);
    }
    if (!talkers_.empty()) {
      const auto count = std::ranges::count_if(seated_, [&](int pod) { return talks(pod); });
      unit_ += weights.traffic / static_cast<double>(count);
      start_ = hottest_for_traffic.upper / 4;
    }
  }

  int any_pod(Random& random) const {
    const bool tidies = aims_.compact && talkers_.empty();
    int pod = one_of(seated_, random);
    // Where moves are all that matters, a pod that has not moved has little to offer.
    for (int tries = 0; tidies && tries < 8 && board_.home[pod] == layout_.seats()[pod]; ++tries) {
      pod = one_of(seated_, random);
    }
    return pod;
  }

  void burst(double temperature, Random& random) {
    const double heat = temperature * unit_;
    // Pods in a row share their cache lines, but on a small cluster they search less well.
    const bool large = board_.pods() > 20'000;
    const std::size_t first = below(talkers_.size(), random);
    for (int trial = 0; trial < trials_in_a_burst; ++trial) {
      const bool talker = !talkers_.empty() && trial % 16 != 0;
      const int pod =
          talker
              ? talkers_[large ? (first + trial) % talkers_.size() : below(talkers_.size(), random)]
              : any_pod(random);
      const double before = current() + toll_ * layout_.moves();
      const double allowed = -heat * std::log((random() + 1.0) * 0x1p-32);
      if (mover_.propose(pod, talker, allowed + 2 * (aims_.move + toll_), random) &&
          layout_.sound() && layout_.moves() <= max_moves_ &&
          current() + toll_ * layout_.moves() - before <= allowed) {
        layout_.keep();
      } else {
        layout_.undo();
      }
    }
    trials_ += trials_in_a_burst;
    // Scarce moves get a price, or the first to come would use them all up.
    if (max_moves_ < board_.pods()) {
      toll_ =
          layout_.moves() >= max_moves_ ? std::min(1.0, 1.02 * toll_ + 1e-3 * heat) : 0.98 * toll_;
    }
    if (board_.pods() < 1000) {
      note_best();
    }
  }

  const Board& board_;
  Aims aims_;
  int max_moves_;
  Layout layout_;
  Mover mover_;
  Seats best_;
  double best_cost_;
  std::vector<int> seated_;
  std::vector<int> talkers_;  ///< Each about as often as it is to be drawn.
  double unit_ = 0;
  double toll_ = 0;

  double start_ = hottest;  ///< Of this cooling, which began at this age and has made these trials.
  double begun_ = 0;
  double trials_ = 0;
};

}  // namespace

Seats without_idle_moves(const Board& board, const Seats& seats, const Aims& aims) {
  Layout layout(board, aims.weights, seats);
  const auto went_back = [&](int pod, int node) {
    const int moves = layout.moves();
    const double cost = layout.cost();
    layout.shift(pod, node);
    const bool pays = layout.moves() < moves && layout.sound() && layout.cost() - cost < aims.move;
    pays ? layout.keep() : layout.undo();
    return pays;
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t g = 0; g + 1 < board.first_pod.size(); ++g) {
      // Any pod of a group may take the place that another has left.
      std::map<int, int> gained;
      for (int pod = board.first_pod[g]; pod < board.first_pod[g + 1]; ++pod) {
        ++gained[layout.seats()[pod]];
        --gained[board.home[pod]];
      }
      gained.erase(nowhere);
      std::vector<int> left;
      for (const auto& [node, count] : gained) {
        if (count < 0 && (!aims.compact || layout.in_use(node))) {
          left.push_back(node);
        }
      }
      for (int pod = board.first_pod[g]; pod < board.first_pod[g + 1]; ++pod) {
        int& here = gained[layout.seats()[pod]];
        if (here <= 0) {
          continue;
        }
        const auto node = std::ranges::find_if(
            left, [&](int n) { return layout.fits(pod, n) && went_back(pod, n); });
        if (node != left.end()) {
          --here;
          changed = true;
          if (++gained[*node] == 0) {
            left.erase(node);
          }
        }
      }
    }
  }
  return layout.seats();
}

std::unique_ptr<Improver> make_annealer(const Board& board, const Seats& start, const Aims& aims,
                                        int max_moves, double effort) {
  return std::make_unique<Annealer>(board, start, aims, max_moves, effort);
}

}  // namespace skerry::placement
