// Simulated annealing among sound layouts. For traffic, one slow cooling settles on the shapes that
// are likeliest when hot, however long it takes. So after it, the pods around one workload at a
// time are heated and cooled again, and the outcome is kept if it is better.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "place/islands.hpp"
#include "place/mover.hpp"

namespace skerry::placement {
namespace {

double knob(const char* name, double usual) {
  const char* v = getenv(name);
  return v ? atof(v) : usual;
}
// Temperatures are in what a typical pod has at stake.
const double hottest_for_traffic = knob("HOT", 30);
constexpr double hottest = 0.3;
const double coldest = knob("COLD", 0.003);
const double trials_to_cool_a_pod = knob("FULL", 1500);
const double trials_to_reheat_a_pod = knob("LEN", 200);
const int most_nodes_reheated = int(knob("NODES", 7));
const double warm = knob("WARM", 0.1);
const int spares = int(knob("SPARE", 2));
const double ban = knob("BAN", 0.5);

constexpr std::uint64_t evaluations_in_a_trial = 10;
constexpr int trials_in_a_burst = 64;

class Annealer final : public Improver {
 public:
  Annealer(const Board& board, const Seats& start, const Aims& aims, int max_moves)
      : board_(board),
        aims_(aims),
        max_moves_(max_moves),
        layout_(board, aims.weights, start),
        mover_(layout_, aims.weights.imbalance > 0),
        best_(start),
        best_cost_(current()) {
    for (int n = 0; aims.same_nodes && n < board.nodes; ++n) {
      layout_.open.set(n, layout_.in_use(n));
    }
    for (int p = 0; p < board.pods(); ++p) {
      if (start[p] != nowhere) {
        seated_.push_back(p);
      }
    }
    usable_ = layout_.open;
    weigh_pods();
  }

  std::uint64_t improve(std::uint64_t effort, double age, Random& random) override {
    // The last tenth is cold everywhere, to bring home the pods that were pushed about.
    const double cooled = std::max(age / 0.9, trials_ / (trials_to_cool_a_pod * board_.pods()));
    const bool reheats = !talkers_.empty() && cooled >= 1 && age < 0.95;
    const double start = talkers_.empty() ? hottest : hottest_for_traffic;
    const double progress = talkers_.empty() ? age : std::min(1.0, cooled);
    if (!reheats && !focus_.empty()) {
      end_round();
    }
    for (std::uint64_t spent = 0; spent < effort;
         spent += trials_in_a_burst * evaluations_in_a_trial) {
      if (reheats) {
        continue_round(random);
      } else {
        burst(start * std::pow(coldest / start, progress), talkers_, random);
      }
    }
    if (focus_.empty()) {
      note_best();
    }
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
      total += chances.emplace_back(std::cbrt(stake));
    }
    double owed = 0;
    for (std::size_t i = 0; i < chances.size() && total > 0; ++i) {
      for (owed += 4 * pods * chances[i] / total; owed >= 1; --owed) {
        talkers_.push_back(seated_[i]);
      }
    }
    if (!talkers_.empty()) {
      const auto count = std::ranges::count_if(seated_, [&](int pod) { return talks(pod); });
      unit_ += weights.traffic / static_cast<double>(count);
    }
  }

  int any_pod(Random& random) const {
    const bool tidies = aims_.same_nodes && talkers_.empty();
    int pod = one_of(seated_, random);
    // Where moves are all that matters, a pod that has not moved has little to offer.
    for (int tries = 0; tidies && tries < 8 && board_.home[pod] == layout_.seats()[pod]; ++tries) {
      pod = one_of(seated_, random);
    }
    return pod;
  }

  void burst(double temperature, const std::vector<int>& talkers, Random& random) {
    const double heat = temperature * unit_;
    for (int trial = 0; trial < trials_in_a_burst; ++trial) {
      const bool talker = !talkers.empty() && (!focus_.empty() || trial % 8 != 0);
      const int pod = talker ? one_of(talkers, random) : any_pod(random);
      const double before = current() + toll_ * layout_.moves();
      const double push = layout_.seats()[pod] == mover_.shunned ? 30 : 1;
      const double allowed = -push * heat * std::log((random() + 1.0) * 0x1p-32);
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

  void begin_round(Random& random) {
    note_best();
    layout_.adopt(best_);
    const int seed = one_of(talkers_, random);
    std::vector<int> nodes{layout_.seats()[seed]};
    const std::size_t wanted = 2 + below(most_nodes_reheated - 1, random);
    for (int pod = seed, tries = 0; nodes.size() < wanted && tries < 40; ++tries) {
      const int workload = tries % 2 == 0 ? board_.workload[pod] : mover_.peer_of(pod, random);
      const int node = layout_.node_of_any(one_of(board_.groups_of[workload], random), random);
      if (node != nowhere && std::ranges::count(nodes, node) == 0) {
        nodes.push_back(node);
      }
      const int next = one_of(layout_.pods_on(nodes.front()), random);
      pod = tries % 2 == 1 && talks(next) ? next : pod;
    }
    // With one node fewer, they may find a shape that they would not choose.
    mover_.shunned = random.chance(ban) ? one_of(nodes, random) : nowhere;
    // Nothing else is disturbed, but for a few nodes that lend their room.
    for (int spare = 0; spare < spares; ++spare) {
      nodes.push_back(one_of(usable_.all(), random));
    }
    layout_.open = Subset(board_.nodes);
    for (const int node : nodes) {
      layout_.open.set(node, usable_.contains(node));
    }
    for (const int node : layout_.open.all()) {
      std::ranges::copy_if(layout_.pods_on(node), std::back_inserter(focus_),
                           [&](int pod) { return talks(pod); });
    }
    round_heat_ = warm * std::pow(hottest_for_traffic / warm, random.uniform());
    round_bursts_ =
        1 + trials_to_reheat_a_pod * static_cast<double>(focus_.size()) / trials_in_a_burst;
    round_age_ = 0;
  }

  void continue_round(Random& random) {
    if (focus_.empty()) {
      begin_round(random);
    }
    round_age_ += 1 / round_bursts_;
    mover_.shunned = round_age_ < 0.5 ? mover_.shunned : nowhere;
    burst(round_heat_ * std::pow(coldest / round_heat_, round_age_), focus_, random);
    if (round_age_ >= 1) {
      end_round();
    }
  }

  void end_round() {
    note_best();
    layout_.adopt(best_);
    focus_.clear();
    layout_.open = usable_;
    mover_.shunned = nowhere;
  }

  const Board& board_;
  Aims aims_;
  int max_moves_;
  Layout layout_;
  Mover mover_;
  Subset usable_;
  Seats best_;
  double best_cost_;
  std::vector<int> seated_;
  std::vector<int> talkers_;  ///< Each about as often as it is to be drawn.
  double unit_ = 0;
  double toll_ = 0;
  double trials_ = 0;

  std::vector<int> focus_;  ///< The pods that are being reheated.
  double round_heat_ = 0;
  double round_bursts_ = 0;
  double round_age_ = 0;
};

}  // namespace

std::unique_ptr<Improver> make_annealer(const Board& board, const Seats& start, const Aims& aims,
                                        int max_moves) {
  return std::make_unique<Annealer>(board, start, aims, max_moves);
}

}  // namespace skerry::placement
