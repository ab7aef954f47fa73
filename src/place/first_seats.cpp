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

/// It spares the search a pod that the cluster as a whole has no room for.
bool might_fit(const Layout& layout, int pod) {
  const Board& board = layout.board;
  const double* size = board.size_of(board.group[pod]);
  std::vector<double> free(board.dims);
  bool somewhere = false;
  for (int n = 0; n < board.nodes; ++n) {
    bool here = layout.may_go(pod, n);
    for (int d = 0; d < board.dims; ++d) {
      free[d] += layout.free_on(n)[d];
      here = here && size[d] <= board.rooms[n * board.dims + d];
    }
    somewhere = somewhere || here;
  }
  return somewhere && std::equal(free.begin(), free.end(), size, std::greater_equal());
}

}  // namespace

std::optional<Seats> first_seats(const Board& board, Campaign& campaign) {
  Layout layout(board, {}, board.home);
  Repairer repairer(layout, campaign.max_moves());
  Random random = campaign.random(0, 0);
  if (!repairer.mend(effort_for_one + std::uint64_t{5000} * board.pods(), random)) {
    return std::nullopt;
  }
  layout.keep();

  std::vector<int> groups;
  for (int pod = 0; pod < board.pods(); ++pod) {
    if (board.home[pod] == nowhere && (groups.empty() || groups.back() != board.group[pod])) {
      groups.push_back(board.group[pod]);
    }
  }
  std::vector<std::ptrdiff_t> refusals;
  for (const Reach& reach : board.cluster.reaches) {
    refusals.push_back(std::ranges::count(reach.refusals, 0) * 4 / std::max(1, board.nodes));
  }
  std::ranges::sort(groups, {}, [&](int g) {
    return std::tuple(refusals[board.cluster.groups[g].reach], -board.bulk_of(g), g);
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
  campaign.summary.evaluations += repairer.evaluations;
  return layout.seats();
}

}  // namespace skerry::placement
