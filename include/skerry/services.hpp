// Replica counts and placement for services that a TOML file describes, in the model of Guerrero,
// Lera and Juiz, "Genetic algorithm for multi-objective optimization of container allocation in
// cloud architecture" (2018).
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "place.hpp"

namespace skerry::placement {

/// The first four are the model's own, and index `Objectives`. All are minimised.
enum class Objective : unsigned char {
  threshold,  ///< The sum over services of a replica's distance from its threshold.
  balance,    ///< The standard deviation of use among the machines that are not empty.
  failure,    ///< The sum over services of the chance that every replica is lost.
  network,    ///< The sum over calls of the mean distance between their replicas.
  machines,   ///< How many are not empty.
  weighted,   ///< The weighted sum of the four.
  front,      ///< All the best trade-offs among the four.
};

std::string_view name(Objective objective);

using Objectives = std::array<double, 4>;

struct Services {
  /// It has one resource, and for each workload a demand and the group of the same number. Zones
  /// are racks, and traffic is calls.
  Cluster cluster;
  Objectives weights{0.35, 0.15, 0.25, 0.25};
  double within_rack = 1;  ///< A distance, on one machine too.
  double between_racks = 4;

  /// Errors call the text `name`.
  static Services parse(std::string text, std::string name);

  [[nodiscard]] double capacity(int machine) const {
    return static_cast<double>(cluster.nodes[machine].capacity[0]) / cluster.resources[0].unit;
  }
  [[nodiscard]] double weighted(const Objectives& objectives) const;
};

enum class ServiceMethod : unsigned char {
  automatic,  ///< The genetic algorithm, with packed founders and local improvement.
  genetic,    ///< Without either.
};

/// The settings that `PlaceOptions` lacks.
struct ServiceSearch {
  std::optional<Objective> objective{};  ///< By default the goal's like, or else the weighted sum.
  ServiceMethod method = ServiceMethod::automatic;
  std::optional<int> population{};  ///< On each island.
  std::optional<int> crossovers{};  ///< In each generation. Each has two children.
  std::optional<int> mutants{};
};

struct ServicePlan {
  Assignment nodes;  ///< For each service, the machine of each replica.
  int nodes_used = 0;
  int moves = 0;  ///< Today's replicas that change machine. A service's shrinking is no move.
  Objectives objectives{};
  std::vector<int> overloaded;  ///< Machines, in order.
};

struct ServicesResult : Summary {
  Objective objective = Objective::weighted;
  std::optional<ServicePlan> today;  ///< If the description gives a placement.
  /// One, or else the front, with its best compromise first. None overloads a machine.
  std::vector<ServicePlan> plans;
  /// The replicas that the one plan leaves out, if no plan was found with room for all.
  std::vector<Unplaced> unplaced;
};

/// It also stops at the `generations` of `options.stop`, or once the objective is at most its
/// `target`.
ServicesResult place(const Services& services, const PlaceOptions& options = {},
                     const ServiceSearch& search = {});

/// By the plain formulas. A machine is overloaded if it lacks its `headroom`.
ServicePlan score(const Services& services, Assignment nodes, double headroom = 0);

}  // namespace skerry::placement
