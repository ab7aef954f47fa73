// Plans that move a cluster's pods to fewer nodes, or to better ones.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cluster.hpp"
#include "result.hpp"

namespace skerry::placement {

/// Kubernetes objects in JSON or YAML.
struct Manifest {
  std::string name;  ///< For errors.
  std::string text;

  static Manifest read(const std::filesystem::path& path);
};

/// Tables that add to what the objects say.
struct Tables {
  std::optional<std::filesystem::path> traffic{};  ///< from, to, traffic
  std::optional<std::filesystem::path> prices{};   ///< node, price
  std::optional<std::filesystem::path> loads{};    ///< workload, load, per_replica, min, max
};

/// An `Error` names the file, document and field of any fault. Workloads with a `demand` already
/// have the pods that it calls for: new ones on no node, or some marked as surplus.
Cluster cluster_of(std::vector<Manifest> manifests, const Tables& tables = {});

enum class Goal : unsigned char { nodes, traffic, balance, resilience };

std::string_view name(Goal goal);

struct PlaceOptions {
  std::uint64_t seed = 0;
  int threads = 0;
  std::optional<Goal> goal{};  ///< By default there is a plan for each that has something to gain.
  std::optional<int> max_moves{};
  double headroom = 0;  ///< The share of each node's CPU and memory to leave free.
  /// A plan must gain this share of today's cost, traffic and so on, and each move a pod's part of
  /// it.
  double min_gain = 0.01;
  std::optional<int> islands{};
  Stop stop{};  ///< Its time, evaluations and interrupt.
  /// Called now and then, on the thread that called `place`.
  std::function<void(std::string_view stage, double seconds)> progress{};
};

/// All shares are from 0 to 1.
struct Figures {
  int nodes_used = 0;
  double cost = 0;
  double node_traffic = 0;  ///< The share that is kept on a node,
  double zone_traffic = 0;  ///< and in a zone.
  /// The standard deviation of CPU and of memory use among the nodes that are not drained, as their
  /// mean.
  double imbalance = 0;
  double peak = 0;  ///< The fullest node's use of either.
  /// Over workloads with several replicas: the mean share that their worst node's loss takes,
  double node_loss = 0;
  double zone_loss = 0;  ///< and their worst zone's.
};

/// A pod stops on `from`, and its replacement starts on `to`. With no `to` it is surplus, or its
/// replacement waits for room and a later step starts it. With no `from` it had no node.
struct Step {
  int group = 0;
  int pod = 0;
  int from = nowhere;
  int to = nowhere;
  bool surge = false;  ///< The replacement starts first, as a budget allows no eviction.
};

struct Unplaced {
  int workload = 0;
  int pods = 0;
  std::string reason;
};

struct Plan {
  Goal goal = Goal::nodes;
  std::string title;  ///< Such as "fewest nodes".
  Assignment nodes;   ///< A surplus pod is nowhere.
  int moves = 0;      ///< The running pods that it stops, other than the surplus.
  std::vector<Step> steps;
  std::vector<int> drain;  ///< The nodes that a plan for fewer leaves unused.
  Figures figures;
  std::vector<Unplaced> unplaced;
};

struct PlaceResult : Summary {
  Figures today;
  std::vector<Plan> plans;     ///< At least one. The recommended one comes first.
  int least_nodes = 0;         ///< No plan that places as many pods can use fewer,
  double least_cost = 0;       ///< or cost less.
  double least_move_gain = 0;  ///< `min_gain` over the pods that may move.
  std::vector<std::string> notes;
};

/// Every plan has passed `fault_in`.
PlaceResult place(const Cluster& cluster, const PlaceOptions& options = {});

Assignment today(const Cluster& cluster);
/// Those that are not kept, and hold only residents. In order, as `drain` must be.
std::vector<int> unused_nodes(const Cluster& cluster, const Assignment& nodes);
Figures figures_of(const Cluster& cluster, const Assignment& nodes,
                   std::span<const int> drain = {});

/// Plays the steps by the plain rules, and says why the first that breaks one does.
std::optional<std::string> fault_in(const Cluster& cluster, std::span<const Step> steps);

/// For each node: why a further pod of the group cannot start there today, or nothing if it can.
std::vector<std::string> refusals_of(const Cluster& cluster, int group);

}  // namespace skerry::placement
