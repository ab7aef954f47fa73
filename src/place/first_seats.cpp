// Waiting pods take the first node that they fit, the largest first. For those that fit none, other
// pods make room if they can.
#include <algorithm>
#include <numeric>

#include "place/islands.hpp"
#include "place/repair.hpp"

namespace skerry::placement {
namespace {

constexpr std::uint64_t effort_for_one = 2'000'000;
constexpr std::uint64_t effort_in_vain = 60'000'000;

/// Those in use come first, and then those that give most for their price.
std::vector<int> nodes_in_order(const Layout& layout) {
  const Board& board = layout.board;
  std::vector<int> nodes(board.nodes);
  std::iota(nodes.begin(), nodes.end(), 0);
  std::ranges::sort(nodes, {}, [&](int n) {
    double room = 0;
    for (int d = 0; d < board.dims && board.resources[d] < 2; ++d) {
      room += board.rooms[n * board.dims + d] * board.scales[d];
    }
    return std::tuple(!layout.in_use(n), -room / (board.cluster.nodes[n].price + 1e-12), n);
  });
  return nodes;
}

/// Returns how many it seated.
int seat_group(Layout& layout, int group, const std::vector<int>& nodes) {
  const Board& board = layout.board;
  int seated = 0;
  auto next = nodes.begin();
  for (int pod = board.first_pod[group]; pod < board.first_pod[group + 1]; ++pod) {
    // A node that a spread refused may do once others have caught up.
    for (std::size_t left = nodes.size(); layout.seats()[pod] == nowhere; --left) {
      if (left == 0) {
        return seated;
      }
      if (layout.fits(pod, *next) && layout.may_go(pod, *next)) {
        layout.shift(pod, *next);
        if (layout.sound()) {
          layout.keep();
          ++seated;
          break;
        }
        layout.undo();
      }
      next = next + 1 == nodes.end() ? nodes.begin() : next + 1;
    }
  }
  return seated;
}

bool fits_an_empty_node(const Layout& layout, int pod) {
  const Board& board = layout.board;
  const double* size = board.size_of(board.group[pod]);
  for (int n = 0; n < board.nodes; ++n) {
    const auto room = board.rooms.begin() + std::ptrdiff_t{n} * board.dims;
    if (std::equal(size, size + board.dims, room, std::less_equal()) && layout.may_go(pod, n)) {
      return true;
    }
  }
  return false;
}

/// It spares the search a pod that the cluster as a whole has no room for.
bool might_fit(const Layout& layout, int pod) {
  const Board& board = layout.board;
  std::vector<double> free(board.dims);
  for (int n = 0; n < board.nodes; ++n) {
    std::ranges::transform(free, std::span(layout.free_on(n), free.size()), free.begin(),
                           std::plus());
  }
  return fits_an_empty_node(layout, pod) &&
         std::equal(free.begin(), free.end(), board.size_of(board.group[pod]),
                    std::greater_equal());
}

/// With an `order` of 1 the largest go first.
Seats seat_all(Layout& layout, Repairer& repairer, double order, const Campaign& campaign) {
  const Board& board = layout.board;
  Random random = campaign.random(0, 1);
  layout.keep();
  std::vector<int> groups;
  for (int pod = 0; pod < board.pods(); ++pod) {
    if (board.home[pod] == nowhere && (groups.empty() || groups.back() != board.group[pod])) {
      groups.push_back(board.group[pod]);
    }
  }
  std::vector<std::ptrdiff_t> refusals;
  refusals.reserve(board.cluster.reaches.size());
  for (const Reach& reach : board.cluster.reaches) {
    refusals.push_back(std::ranges::count(reach.refusals, 0) * 4 / std::max(1, board.nodes));
  }
  std::ranges::sort(groups, {}, [&](int g) {
    const Group& group = board.cluster.groups[g];
    return std::tuple(-std::int64_t{group.priority}, refusals[group.reach],
                      -order * board.bulk_of(g), g);
  });
  const std::vector<int> nodes = nodes_in_order(layout);
  std::vector<char> hopeless(board.links.size());
  std::uint64_t wasted = 0;
  // A pod may have had to wait for one that it must be near.
  for (int seated = 1; seated > 0;) {
    seated = 0;
    for (const int group : groups) {
      seated += seat_group(layout, group, nodes);
    }
    for (const int group : seated > 0 ? std::vector<int>() : groups) {
      for (int pod = board.first_pod[group]; pod < board.first_pod[group + 1]; ++pod) {
        if (layout.seats()[pod] != nowhere || hopeless[group] != 0 || wasted > effort_in_vain ||
            campaign.run.must_halt()) {
          continue;
        }
        const std::uint64_t before = repairer.evaluations;
        repairer.forget();
        if (might_fit(layout, pod) && repairer.seat(pod, random) &&
            repairer.mend(before + effort_for_one, random)) {
          layout.keep();
          ++seated;
        } else {
          layout.undo();
          hopeless[group] = 1;
          wasted += repairer.evaluations - before;
        }
      }
    }
  }
  return layout.seats();
}

}  // namespace

std::vector<int> overfull_today(const Board& board) {
  const Layout layout(board, {}, board.home);
  std::vector<std::pair<double, int>> ranked;
  for (const int node : layout.overfull().all()) {
    double excess = 0;
    for (int d = 0; d < board.dims; ++d) {
      excess += std::max(0.0, -layout.free_on(node)[d]) * board.scales[d];
    }
    const auto movable = [&](int pod) { return fits_an_empty_node(layout, pod); };
    ranked.emplace_back(std::ranges::all_of(layout.pods_on(node), movable) ? -excess : -1e300,
                        node);
  }
  std::ranges::sort(ranked);
  std::vector<int> nodes;
  std::ranges::transform(ranked, std::back_inserter(nodes), &std::pair<double, int>::second);
  return nodes;
}

std::optional<Seats> first_seats(const Board& board, Campaign& campaign) {
  Layout layout(board, {}, board.home);
  Repairer repairer(layout, campaign.max_moves());
  Random random = campaign.random(0, 0);
  const std::uint64_t effort =
      std::min(effort_in_vain, effort_for_one * (1 + layout.overfull().all().size() / 8));
  if (!repairer.mend(effort, random)) {
    return std::nullopt;
  }
  const Seats mended = layout.seats();
  const auto unseated = [](const Seats& seats) { return std::ranges::count(seats, nowhere); };
  Seats seats = seat_all(layout, repairer, 1, campaign);
  // Where not all fit, more may if the small go first.
  if (unseated(seats) > 1) {
    layout.adopt(mended);
    if (Seats other = seat_all(layout, repairer, -1, campaign); unseated(other) < unseated(seats)) {
      seats = std::move(other);
    }
  }
  campaign.summary.evaluations += repairer.evaluations;
  return seats;
}

}  // namespace skerry::placement
