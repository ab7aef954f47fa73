// The plans for a cluster or for a description of services, as text, as JSON and as a page.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "report/account.hpp"
#include "skerry/services.hpp"

namespace skerry::present {

struct PlaceRequest : placement::PlaceOptions {
  Device device = Device::automatic;
  placement::Tables tables{};
  placement::ServiceSearch search{};
};

struct ClusterOutcome {
  PlaceRequest request;
  placement::Cluster cluster;
  placement::PlaceResult result;  ///< Its notes begin with the cluster's.

  /// Whether any pod has a node today, other than those that come with their nodes.
  [[nodiscard]] bool running() const;
  [[nodiscard]] const std::vector<placement::Unplaced>& unplaced() const {
    return result.plans.front().unplaced;
  }
};

struct ServicesOutcome {
  PlaceRequest request;
  placement::Services services;
  placement::ServicesResult result;

  [[nodiscard]] const std::vector<placement::Unplaced>& unplaced() const { return result.unplaced; }
};

using PlaceOutcome = std::variant<ClusterOutcome, ServicesOutcome>;

/// Whether it is TOML, and not Kubernetes objects.
bool describes_services(const placement::Manifest& input);

/// The inputs are Kubernetes objects, or one description of services.
PlaceOutcome answer(const PlaceRequest& request, std::vector<placement::Manifest> inputs);

report::Account account_of(const ClusterOutcome& outcome);
report::Account account_of(const ServicesOutcome& outcome);
std::string as_json(const ClusterOutcome& outcome);
std::string as_json(const ServicesOutcome& outcome);
std::string as_page(const ClusterOutcome& outcome);
std::string as_page(const ServicesOutcome& outcome);

/// A plan's first steps, as a table with a last row that counts any more.
report::Rows first_steps(const placement::Cluster& cluster, const placement::Plan& plan,
                         std::size_t most);
/// Such as "a, b and 3 more".
std::string some_nodes(const placement::Cluster& cluster, const std::vector<int>& nodes,
                       std::size_t most);

}  // namespace skerry::present
