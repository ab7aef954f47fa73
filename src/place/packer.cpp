// Proposes a cheaper set of nodes that could meet every need, empties the nodes that it drops onto
// the rest, and has the repairer make that fit. A failure is undone, and buys the next try more
// time.
#include <algorithm>
#include <cmath>
#include <limits>

#include "place/islands.hpp"
#include "place/repair.hpp"

namespace skerry::placement {
namespace {

constexpr double sharpness = 12;  ///< How far the scarcest need outweighs the others.
constexpr double first_patience = 100'000;
constexpr double patience_for_each_pod = 3000;

class Packer final : public Improver {
 public:
  Packer(const Board& board, const Seats& start, const std::vector<Need>& needs, double least_cost,
         int max_moves)
      : board_(board),
        needs_(needs),
        least_cost_(least_cost),
        max_moves_(max_moves),
        layout_(board, {}, start),
        repairer_(layout_, max_moves),
        failures_(board.nodes) {
    settle();
  }

  std::uint64_t improve(std::uint64_t effort, double /*age*/, Random& random) override {
    const std::uint64_t start = repairer_.evaluations;
    while (repairer_.evaluations < start + effort && !finished()) {
      const bool begun = !closing_.empty() || begin(random);
      if (begun && repairer_.mend(std::min(start + effort, deadline_), random)) {
        batch_ = misses_ == 0 && repairer_.evaluations < midway_ ? 2 * batch_ : batch_ / 2 + 1;
        misses_ = 0;
        settle();
      } else if (!begun || repairer_.evaluations >= deadline_ || layout_.sound()) {
        fail();
      }
    }
    return repairer_.evaluations - start;
  }

  [[nodiscard]] const Seats& emigrant() const override { return best_; }
  [[nodiscard]] double cost() const override { return cost_; }
  [[nodiscard]] bool finished() const override {
    return cost_ <= least_cost_ * (1 + 1e-8) || idle_ > max_idle;
  }

  void welcome(const Seats& migrant, double /*cost*/) override {
    layout_.adopt(migrant);
    misses_ = 0;
    settle();
  }

 private:
  static constexpr int max_idle = 3000;  ///< Proposals in a row that could not meet the needs.

  [[nodiscard]] double price_of(int node) const { return board_.cluster.nodes[node].price; }

  void reopen() {
    for (int n = 0; n < board_.nodes; ++n) {
      layout_.open.set(n, layout_.in_use(n));
    }
    closing_.clear();
    repairer_.forget();
  }

  void settle() {
    layout_.keep();
    reopen();
    double cost = 0;
    for (int n = 0; n < board_.nodes; ++n) {
      cost += layout_.in_use(n) ? price_of(n) : 0;
    }
    // A trade of nodes is worth its moves only once it has led to a saving.
    if (cost < cost_ * (1 - 1e-9)) {
      best_ = layout_.seats();
      cost_ = cost;
    }
    supplies_.assign(needs_.size(), 0);
    for (std::size_t k = 0; k < needs_.size(); ++k) {
      for (const int n : layout_.open.all()) {
        supplies_[k] += needs_[k][n];
      }
    }
    idle_ = 0;
  }

  void fail() {
    const bool tried = !closing_.empty();
    for (const int node : batch_ == 1 ? closing_ : std::vector<int>()) {
      ++failures_[node];
    }
    patience_ *= tried && batch_ == 1 && repairer_.evaluations >= deadline_ ? 1.12 : 1;
    misses_ += batch_ == 1 ? 1 : 0;
    idle_ = tried ? 0 : idle_ + 1;
    batch_ = batch_ / 4 + (batch_ < 4 ? 1 : 0);
    layout_.undo();
    reopen();
  }

  static double stress_of(const std::vector<double>& supplies) {
    double stress = 0;
    for (const double supply : supplies) {
      stress += std::pow(supply, -sharpness);
    }
    return stress;
  }

  /// All nodes, those first that do least for the scarce needs, at their price.
  std::vector<int> by_worth(Random& random) {
    std::vector<double> worth(board_.nodes);
    const double stress = stress_of(supplies_);
    for (std::size_t k = 0; k < needs_.size(); ++k) {
      const double weight = std::pow(supplies_[k], -sharpness) / stress;
      for (int n = 0; weight > 1e-3 && n < board_.nodes; ++n) {
        worth[n] += weight * needs_[k][n] / supplies_[k];
      }
    }
    const auto open = static_cast<double>(layout_.open.all().size());
    const double thrift = max_moves_ < board_.pods() / 2 && misses_ % 2 == 0 ? 5 : 0.1;
    const double noise = std::min(1.0, 0.02 + 0.1 * misses_) * random.uniform();
    std::vector<int> nodes;
    for (int n = 0; n < board_.nodes; ++n) {
      const double pods = static_cast<double>(layout_.pods_on(n).size()) / board_.pods();
      worth[n] = open * (worth[n] + thrift * pods) * (1 + noise * random.uniform());
      worth[n] =
          (layout_.in_use(n) ? worth[n] + 0.3 * failures_[n] : worth[n]) / (price_of(n) + 1e-12);
      if (board_.forced[n] == 0) {
        nodes.push_back(n);
      }
    }
    std::ranges::sort(nodes, {}, [&](int n) { return std::pair(worth[n], n); });
    repairer_.evaluations += 8 * nodes.size() + 20;
    return nodes;
  }

  /// Changes `layout_.open`, and returns the nodes that it closed. The new set is cheaper, or as
  /// dear and roomier.
  std::vector<int> propose(Random& random) {
    const std::vector<int> nodes = by_worth(random);
    std::vector<double> supplies = supplies_;
    double saved = 0;
    const auto set = [&](int node, bool open) {
      layout_.open.set(node, open);
      saved += open ? -price_of(node) : price_of(node);
      for (std::size_t k = 0; k < needs_.size(); ++k) {
        supplies[k] += open ? needs_[k][node] : -needs_[k][node];
      }
    };
    int openings = misses_ == 0 ? 0 : below(4, random);
    for (auto node = nodes.rbegin(); node != nodes.rend() && openings > 0; ++node) {
      if (!layout_.in_use(*node) && board_.sealed[*node] == 0 && below(4, random) > 0) {
        set(*node, true);
        --openings;
      }
    }
    const double tiny = 1e-9 * cost_;
    const bool trade = saved < 0 && below(2, random) == 0;
    std::vector<int> closed;
    int moves = layout_.moves();
    for (const int node : nodes) {
      const auto stayers =
          std::ranges::count(layout_.pods_on(node), node, [&](int p) { return board_.home[p]; });
      if (!layout_.in_use(node) || moves + stayers > max_moves_) {
        continue;
      }
      set(node, false);
      if (std::ranges::any_of(supplies, [](double supply) { return supply < need_met; })) {
        set(node, true);
        continue;
      }
      closed.push_back(node);
      moves += static_cast<int>(stayers);
      const bool roomier = saved > -tiny && stress_of(supplies) < (1 - 1e-6) * stress_of(supplies_);
      if ((saved > tiny && std::ssize(closed) >= batch_) || (trade && roomier)) {
        return closed;
      }
    }
    const bool roomier = saved > -tiny && stress_of(supplies) < (1 - 1e-6) * stress_of(supplies_);
    return saved > tiny || roomier ? closed : std::vector<int>();
  }

  bool begin(Random& random) {
    closing_ = propose(random);
    std::vector<int> pods;
    for (const int node : closing_) {
      pods.insert(pods.end(), layout_.pods_on(node).begin(), layout_.pods_on(node).end());
    }
    std::ranges::sort(pods, {},
                      [&](int p) { return std::pair(-board_.bulk_of(board_.group[p]), p); });
    const bool seated = std::ranges::all_of(pods, [&](int p) { return repairer_.seat(p, random); });
    const double allowed = patience_ + patience_for_each_pod * static_cast<double>(pods.size());
    deadline_ = repairer_.evaluations + static_cast<std::uint64_t>(allowed);
    midway_ = repairer_.evaluations + static_cast<std::uint64_t>(allowed / 8);
    return !closing_.empty() && seated;
  }

  const Board& board_;
  const std::vector<Need>& needs_;
  double least_cost_;
  int max_moves_;
  Layout layout_;
  Repairer repairer_;

  Seats best_;
  double cost_ = std::numeric_limits<double>::infinity();
  std::vector<double> supplies_;  ///< By the nodes in use between tries.

  std::vector<int> closing_;  ///< Empty between tries.
  std::uint64_t deadline_ = 0;
  std::uint64_t midway_ = 0;
  double patience_ = first_patience;
  int batch_ = 1;
  int misses_ = 0;
  int idle_ = 0;
  std::vector<int> failures_;
};

}  // namespace

std::unique_ptr<Improver> make_packer(const Board& board, const Seats& start,
                                      const std::vector<Need>& needs, double least_cost,
                                      int max_moves) {
  return std::make_unique<Packer>(board, start, needs, least_cost, max_moves);
}

}  // namespace skerry::placement
