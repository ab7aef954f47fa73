// Simulated annealing among sound layouts. A pod goes to a node that it has a reason to like, alone
// or with a pod that it talks to, and pushes others out if it must.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "place/islands.hpp"

namespace skerry::placement {
namespace {

double knob(const char* name, double usual) {
  const char* v = getenv(name);
  return v ? atof(v) : usual;
}
const double hottest = knob("HOT", 0.3);
const double coldest = knob("COLD", 0.003);
const double skew = knob("SKEW", 0.5);
const int pairs = int(knob("PAIR", 4));
const int max_pushed = int(knob("PUSH", 4));
const int drift = int(knob("DRIFT", 2));

constexpr std::uint64_t evaluations_in_a_trial = 10;

class Annealer final : public Improver {
 public:
  Annealer(const Board& board, const Seats& start, const Aims& aims, int max_moves)
      : board_(board), aims_(aims), max_moves_(max_moves), layout_(board, aims.weights, start) {
    for (int n = 0; aims.same_nodes && n < board.nodes; ++n) {
      layout_.open.set(n, layout_.in_use(n));
    }
    for (int p = 0; p < board.pods(); ++p) {
      if (start[p] != nowhere) {
        seated_.push_back(p);
      }
    }
    weigh_pods();
    best_ = start;
    best_cost_ = current();
  }

  std::uint64_t improve(std::uint64_t effort, double age, Random& random) override {
    const double temperature = unit_ * hottest * std::pow(coldest / hottest, age);
    for (std::uint64_t spent = 0; spent < effort; spent += evaluations_in_a_trial) {
      const double before = current() + toll_ * layout_.moves();
      const double allowed = -temperature * std::log((random() + 1.0) * 0x1p-32);
      if (attempt(allowed, random) && layout_.sound() && layout_.moves() <= max_moves_ &&
          current() + toll_ * layout_.moves() - before <= allowed) {
        layout_.keep();
      } else {
        layout_.undo();
      }
      // Scarce moves get a price, or the first to come would use them all up.
      if (spent % (64 * evaluations_in_a_trial) == 0 && max_moves_ < board_.pods()) {
        toll_ = layout_.moves() >= max_moves_ ? std::min(1.0, 1.02 * toll_ + 1e-3 * temperature)
                                              : 0.98 * toll_;
        note_best(board_.pods() < 2000);
      }
    }
    note_best(true);
    return effort;
  }

  [[nodiscard]] const Seats& emigrant() const override { return best_; }
  [[nodiscard]] double cost() const override { return best_cost_; }
  [[nodiscard]] bool finished() const override { return seated_.empty(); }

  void welcome(const Seats& migrant) override {
    layout_.adopt(migrant);
    note_best(true);
  }

 private:
  [[nodiscard]] double current() const { return layout_.cost() + aims_.move * layout_.moves(); }
  [[nodiscard]] int workload_of(int pod) const {
    return board_.cluster.groups[board_.group[pod]].workload;
  }

  void note_best(bool now) {
    if (now && current() < best_cost_) {
      best_cost_ = current();
      best_ = layout_.seats();
    }
  }

  /// Sets the scale of temperatures, and has pods with more traffic at stake drawn more often.
  void weigh_pods() {
    const Weights& weights = aims_.weights;
    const double pods = std::max(1.0, static_cast<double>(seated_.size()));
    const double each_node = pods / std::max(1, board_.nodes);
    unit_ =
        aims_.move + 0.05 * weights.crowding / pods + 0.02 * weights.imbalance / (pods * each_node);
    std::vector<double> stakes;
    double total = 0;
    for (const int pod : weights.traffic > 0 ? seated_ : std::vector<int>()) {
      double stake = 0;
      for (const Board::Peer& peer : board_.peers[workload_of(pod)]) {
        stake += peer.weight / board_.replicas[workload_of(pod)];
      }
      total += stakes.emplace_back(std::pow(stake, skew));
    }
    double owed = 0;
    for (std::size_t i = 0; i < stakes.size() && total > 0; ++i) {
      for (owed += 4 * pods * stakes[i] / total; owed >= 1; --owed) {
        talkers_.push_back(seated_[i]);
      }
    }
    if (const auto count = std::ranges::count_if(stakes, [](double s) { return s > 0; });
        count > 0) {
      unit_ += weights.traffic / static_cast<double>(count);
    }
  }

  /// Drawn by their traffic, roughly.
  int peer_of(int pod, Random& random) const {
    const std::vector<Board::Peer>& peers = board_.peers[workload_of(pod)];
    const Board::Peer& one = peers[below(peers.size(), random)];
    const Board::Peer& other = peers[below(peers.size(), random)];
    return (one.weight > other.weight ? one : other).workload;
  }

  int target_for(int pod, bool talks, Random& random) const {
    const int way = below(16, random);
    const std::vector<int>& companions = board_.companions[board_.group[pod]];
    if (way < (talks ? 1 : 8) && board_.home[pod] != layout_.seats()[pod]) {
      return board_.home[pod];
    }
    if (talks && way < 13) {
      const std::vector<int>& groups = board_.groups_of[peer_of(pod, random)];
      return layout_.node_of_any(one_of(groups, random), random);
    }
    if (way == 15 && !companions.empty()) {
      return layout_.node_of_any(one_of(companions, random), random);
    }
    return one_of(layout_.open.all(), random);
  }

  bool attempt(double allowed, Random& random) {
    const bool talks = !talkers_.empty() && below(16, random) >= drift;
    const int pod = one_of(talks ? talkers_ : seated_, random);
    const int from = layout_.seats()[pod];
    const int to = target_for(pod, talks, random);
    if (to == nowhere || to == from || !layout_.may_go(pod, to)) {
      return false;
    }
    const bool paired = talks && below(16, random) < pairs;
    const double hope = allowed + 2 * (aims_.move + toll_);
    if (!paired && layout_.traffic_cost_of(pod, to) > hope) {
      return false;
    }
    const double before = layout_.cost();
    layout_.shift(pod, to);
    if (paired) {
      bring_peers(pod, from, to, random);
      if (layout_.cost() - before > hope) {
        return false;
      }
    }
    const bool swaps = aims_.weights.imbalance > 0 && below(2, random) == 0;
    for (int pushed = 0; layout_.overfull().contains(to) || (swaps && pushed == 0); ++pushed) {
      if (pushed == max_pushed || !push_out(pod, from, to, random)) {
        return false;
      }
    }
    return true;
  }

  /// Those on its old node that it talked to follow it, if that helps.
  void bring_peers(int pod, int from, int to, Random& random) {
    const std::vector<Board::Peer>& peers = board_.peers[workload_of(pod)];
    const std::vector<int>& left = layout_.pods_on(from);
    int wanted = 1 + below(3, random);
    for (std::size_t i = left.size(); i-- > 0 && wanted > 0;) {
      const int other = left[i];
      if (std::ranges::binary_search(peers, workload_of(other), {}, &Board::Peer::workload) &&
          layout_.traffic_cost_of(other, to) < 0 && layout_.may_go(other, to)) {
        layout_.shift(other, to);
        --wanted;
      }
    }
  }

  /// Of a few pods on the node, the one that it costs least to send where there is room.
  bool push_out(int pod, int from, int to, Random& random) {
    int victim = nowhere;
    int refuge = nowhere;
    double least = 0;
    for (int tries = 0; tries < 4; ++tries) {
      const int other = one_of(layout_.pods_on(to), random);
      if (board_.group[other] == board_.group[pod]) {
        continue;
      }
      const int home = board_.home[other];
      for (const int node :
           {home, from, one_of(layout_.open.all(), random), one_of(layout_.open.all(), random)}) {
        if (node != nowhere && node != to && layout_.fits(other, node) &&
            layout_.may_go(other, node)) {
          const int moves = (home == to ? 1 : 0) - (home == node ? 1 : 0);
          const double cost = layout_.traffic_cost_of(other, node) + (aims_.move + toll_) * moves;
          if (victim == nowhere || cost < least) {
            std::tie(victim, refuge, least) = std::tuple(other, node, cost);
          }
          break;
        }
      }
      if (victim != nowhere && least <= (talkers_.empty() ? 0 : aims_.move)) {
        break;
      }
    }
    if (victim != nowhere) {
      layout_.shift(victim, refuge);
    }
    return victim != nowhere;
  }

  const Board& board_;
  Aims aims_;
  int max_moves_;
  Layout layout_;
  std::vector<int> seated_;
  std::vector<int> talkers_;
  double unit_ = 0;
  double toll_ = 0;
  Seats best_;
  double best_cost_ = 0;
};

}  // namespace

std::unique_ptr<Improver> make_annealer(const Board& board, const Seats& start, const Aims& aims,
                                        int max_moves) {
  return std::make_unique<Annealer>(board, start, aims, max_moves);
}

}  // namespace skerry::placement
