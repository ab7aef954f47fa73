// A pod in trouble moves, or swaps with another, wherever that lessens the weighted trouble.
// Trouble that stays put grows heavier until it is passed on, as in Morris's breakout method
// (1993), and so it wanders until it meets room. In this way scraps of room on many nodes add up to
// a whole pod.
#include "place/repair.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace skerry::placement {
namespace {

constexpr double infinite = std::numeric_limits<double>::infinity();
// In typical pods of overflow.
constexpr double least_overflow = 0.02;
constexpr double cost_of_a_move = 0.02;

constexpr int tries_before_pressing = 24;
constexpr double pressure = 1.15;
constexpr double max_weight = 1e6;

/// Amounts are whole numbers, so any that is over is at least 1.
double excess(double over, double scale) {
  const double twice = over + std::abs(over);
  return twice * (scale / 2) + least_overflow / 2 * (twice + 1 - std::abs(twice - 1));
}

}  // namespace

Repairer::Repairer(Layout& layout, int max_moves)
    : layout_(layout),
      board_(layout.board),
      max_moves_(max_moves),
      nothing_(board_.dims + 1),
      weights_(board_.limits.size(), 1),
      pressed_nodes_(board_.nodes),
      pressed_rules_(board_.cluster.rules.size()) {}

double Repairer::overflow(int node, const double* leaves, const double* arrives) const {
  const double* free = layout_.free_on(node);
  const double* weights = weights_.data() + static_cast<std::size_t>(node) * board_.dims;
  double sum = 0;
  for (int d = 0; d < board_.dims; ++d) {
    sum += weights[d] * excess(arrives[d] - leaves[d] - free[d], board_.scales[d]);
  }
  return sum;
}

int Repairer::target_for(int pod, Random& random) const {
  const std::vector<int>& companions = board_.companions[board_.group[pod]];
  const int way = below(16, random);
  int node = way == 0 ? board_.home[pod] : nowhere;
  if (way >= 10 && !companions.empty()) {
    node = layout_.node_of_any(one_of(companions, random), random);
  }
  for (int tries = 0; tries < 16; ++tries) {
    if (node != nowhere && node != layout_.seats()[pod] && layout_.may_go(pod, node)) {
      return node;
    }
    node = one_of(layout_.open.all(), random);
  }
  return nowhere;
}

bool Repairer::seat(int pod, Random& random) {
  constexpr int enough_tries = 48;
  const std::vector<int>& open = layout_.open.all();
  const double* size = board_.size_of(board_.group[pod]);
  const bool ruled = !board_.links[board_.group[pod]].empty();
  layout_.shift(pod, nowhere);
  double least = infinite;
  int best = nowhere;
  const auto consider = [&](int node) {
    ++evaluations;
    // Among nodes with room, the one whose room has the pod's own shape.
    double along = 0;
    double length = 1e-9;
    for (int d = 0; d < board_.dims && board_.resources[d] < 2; ++d) {
      const double free = std::max(0.0, layout_.free_on(node)[d]) * board_.scales[d];
      along += free * size[d] * board_.scales[d];
      length += free * free;
    }
    double harm = overflow(node, nothing_.data(), size) -
                  overflow(node, nothing_.data(), nothing_.data()) -
                  1e-4 * along / std::sqrt(length);
    if (ruled && harm < least + (board_.companions[board_.group[pod]].empty() ? 0 : 4)) {
      const double before = layout_.breaches.penalty();
      layout_.shift(pod, node);
      harm += layout_.breaches.penalty() - before;
      layout_.shift(pod, nowhere);
    }
    if (harm < least) {
      least = harm;
      best = node;
    }
  };
  for (int tries = 0; !open.empty() && tries < (least > 0 ? 4 : 1) * enough_tries; ++tries) {
    if (const int node = target_for(pod, random); node != nowhere) {
      consider(node);
    }
    if (tries > 2 * std::ssize(open)) {
      break;
    }
  }
  for (std::size_t i = 0; best == nowhere && i < open.size(); ++i) {
    if (layout_.may_go(pod, open[i])) {
      consider(open[i]);
    }
  }
  layout_.shift(pod, best);
  return best != nowhere;
}

Repairer::Trouble Repairer::find_trouble(Random& random) const {
  const std::vector<int>& nodes = layout_.overfull().all();
  const std::vector<int>& rules = layout_.breaches.broken();
  const std::size_t which = below(nodes.size() + rules.size(), random);
  if (which < nodes.size()) {
    return {one_of(layout_.pods_on(nodes[which]), random)};
  }
  Trouble trouble{nowhere, rules[which - nodes.size()]};
  const Rule& rule = board_.cluster.rules[trouble.rule];
  // Now and then any of its pods, as a member elsewhere may be the one to move.
  for (int tries = below(4, random) == 0 ? 1 : 64; tries > 0; --tries) {
    const std::vector<int>& groups =
        random() % 2 == 0 || rule.members.empty() ? rule.owners : rule.members;
    const int group = one_of(groups, random);
    const int first = board_.first_pod[group];
    if (const int count = board_.first_pod[group + 1] - first; count > 0) {
      const int pod = first + below(count, random);
      trouble.pod = layout_.seats()[pod] == nowhere ? trouble.pod : pod;
      if (layout_.breaches.involves(trouble.rule, layout_.seats()[pod])) {
        break;
      }
    }
  }
  return trouble;
}

/// The pod on `node` that it is best to swap with, if any beats `least`. Most of the time goes
/// here, so it has no branches that depend on sizes, and is compiled for the usual numbers of
/// dimensions.
template <int known_dims>
int Repairer::partner_for(int pod, int node, double& least, Random& random) const {
  const int dims = known_dims > 0 ? known_dims : board_.dims;
  const int from = layout_.seats()[pod];
  const int group = board_.group[pod];
  const double* size = board_.size_of(group);
  const double* scales = board_.scales.data();
  const std::array frees{layout_.free_on(from), layout_.free_on(node)};
  const std::array weights{weights_.data() + std::ptrdiff_t{from} * dims,
                           weights_.data() + std::ptrdiff_t{node} * dims};
  // The best by size may be barred by a rule each time, so some are passed over.
  std::uint32_t passed = random();
  passed &= random();
  double best = least;
  int partner = nowhere;
  for (const int other : layout_.pods_on(node)) {
    const double* its = board_.size_of(board_.group[other]);
    double after = moving(other, node, from);
    for (int d = 0; d < dims; ++d) {
      const double growth = its[d] - size[d];
      after += weights[0][d] * excess(growth - frees[0][d], scales[d]) +
               weights[1][d] * excess(-growth - frees[1][d], scales[d]);
    }
    passed = std::rotl(passed, 1);
    if (after < best && passed % 2 == 0 && board_.group[other] != group &&
        layout_.may_go(other, from)) {
      best = after;
      partner = other;
    }
  }
  least = best;
  return partner;
}

double Repairer::moving(int pod, int from, int to) const {
  const int home = board_.home[pod];
  return cost_of_a_move * (static_cast<int>(home == from) - static_cast<int>(home == to));
}

bool Repairer::relieve(int pod, int node, bool for_a_rule, Random& random) {
  const int from = layout_.seats()[pod];
  const double* size = board_.size_of(board_.group[pod]);
  const double* none = nothing_.data();
  const double before =
      overflow(from, none, none) + overflow(node, none, none) - moving(pod, from, node);
  const double alone = overflow(from, size, none) + overflow(node, none, size);
  double least = for_a_rule ? alone : std::min(alone, before);
  constexpr std::array finders{&Repairer::partner_for<0>, &Repairer::partner_for<0>,
                               &Repairer::partner_for<2>, &Repairer::partner_for<3>};
  const int partner = (this->*finders[board_.dims < 4 ? board_.dims : 0])(pod, node, least, random);
  evaluations += layout_.pods_on(node).size() + 8;
  const double gain = before - least;
  if (gain <= 0 && !for_a_rule) {
    return false;
  }
  evaluations += 16;
  const double penalty = layout_.breaches.penalty();
  const int moves = layout_.moves();
  const auto exchange = [&](int there, int here) {
    layout_.shift(pod, there);
    if (partner != nowhere) {
      layout_.shift(partner, here);
    }
  };
  exchange(node, from);
  if (gain + penalty - layout_.breaches.penalty() > 1e-9 &&
      layout_.moves() <= std::max(moves, max_moves_)) {
    return true;
  }
  exchange(from, node);
  return false;
}

void Repairer::press(const Trouble& trouble) {
  double weight = 0;
  if (trouble.rule != nowhere) {
    weight = pressure * layout_.breaches.weight(trouble.rule);
    layout_.breaches.weigh(trouble.rule, weight);
    pressed_rules_.set(trouble.rule, true);
  } else {
    const int node = layout_.seats()[trouble.pod];
    for (int d = 0; d < board_.dims; ++d) {
      if (layout_.free_on(node)[d] < 0) {
        weight = weights_[node * board_.dims + d] *= pressure;
      }
    }
    pressed_nodes_.set(node, true);
  }
  if (weight > max_weight) {
    forget();
  }
}

bool Repairer::mend(std::uint64_t limit, Random& random) {
  for (int failures = 0; !layout_.sound() && evaluations < limit; ++evaluations) {
    const Trouble trouble = find_trouble(random);
    const int node = trouble.pod == nowhere ? nowhere : target_for(trouble.pod, random);
    if (node != nowhere && relieve(trouble.pod, node, trouble.rule != nowhere, random)) {
      failures = 0;
    } else if (++failures % tries_before_pressing == 0) {
      press(trouble);
    }
    evaluations += node == nowhere ? 8 : 0;
  }
  return layout_.sound() && layout_.moves() <= max_moves_;
}

void Repairer::forget() {
  while (!pressed_nodes_.all().empty()) {
    const int node = pressed_nodes_.all().back();
    std::fill_n(weights_.begin() + std::ptrdiff_t{node} * board_.dims, board_.dims, 1);
    pressed_nodes_.set(node, false);
  }
  while (!pressed_rules_.all().empty()) {
    const int rule = pressed_rules_.all().back();
    layout_.breaches.weigh(rule, 1);
    pressed_rules_.set(rule, false);
  }
}

}  // namespace skerry::placement
