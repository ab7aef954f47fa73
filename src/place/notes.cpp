#include "place/notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace skerry::placement {

std::vector<int> stranded_on(const Cluster& cluster, const Assignment& nodes) {
  std::set<int> found;
  for (std::size_t g = 0; g < nodes.size(); ++g) {
    const Group& group = cluster.groups[g];
    for (const int node : nodes[g]) {
      if (group.mobility == Mobility::free && node != nowhere &&
          !cluster.reaches[group.reach].allows(node)) {
        found.insert(node);
      }
    }
  }
  return {found.begin(), found.end()};
}

std::vector<std::string> notes_on(const Board& board, const std::vector<int>& excused,
                                  const Plan& plan) {
  const Cluster& cluster = board.cluster;
  std::vector<std::string> notes;
  const auto note = [&](std::string_view text, const std::vector<int>& some, auto name_of) {
    constexpr std::size_t max_names = 8;
    std::set<std::string_view> all;
    for (const int each : some) {
      all.insert(name_of(each));
    }
    if (!all.empty()) {
      const std::size_t shown = std::min(all.size(), max_names);
      notes.push_back(fmt::format(
          "{}: {}{}.", text,
          fmt::join(all.begin(), std::next(all.begin(), static_cast<std::ptrdiff_t>(shown)), ", "),
          shown < all.size() ? fmt::format(" and {} more", all.size() - shown) : ""));
    }
  };
  const auto node = [&](int n) -> std::string_view { return cluster.nodes[n].name; };
  const auto workload = [&](int g) -> std::string_view {
    return cluster.workloads[cluster.groups[g].workload].name;
  };
  note(
      "No way was found to bring these within their capacity or headroom, so they only get no "
      "fuller",
      excused, node);
  note("Pods stay on these, though they could not start there again",
       stranded_on(cluster, plan.nodes), node);
  note("These are blocked from moving, by a disruption budget or for want of a safe order",
       board.blocked, workload);
  if (const std::vector<int> idle = unused_nodes(cluster, today(cluster));
      idle.size() < cluster.nodes.size()) {
    note("These are idle already, and are not in today's count or cost", idle, node);
  }
  return notes;
}

}  // namespace skerry::placement
