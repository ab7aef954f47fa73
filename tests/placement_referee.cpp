// Shows the tests what the checker makes of Kubernetes objects: placement_referee FILE...
// It prints each group's refusals. Standard input may hold steps, as lines of: pod from to surge.
#include <algorithm>
#include <iomanip>
#include <iostream>
#include <map>

#include "skerry/place.hpp"

namespace {

using namespace skerry::placement;

std::vector<Step> read_steps(const Cluster& cluster) {
  std::map<std::string, int> nodes{{"-", nowhere}};
  for (int n = 0; const Node& node : cluster.nodes) {
    nodes[node.name] = n++;
  }
  std::map<std::string, Step> pods;
  for (int g = 0; g < std::ssize(cluster.groups); ++g) {
    for (int p = 0; const Pod& pod : cluster.groups[g].pods) {
      pods[pod.name] = {g, p++};
    }
  }
  std::vector<Step> steps;
  bool surge = false;
  for (std::string pod, from, to; std::cin >> pod >> from >> to >> surge;) {
    steps.push_back({pods.at(pod).group, pods.at(pod).pod, nodes.at(from), nodes.at(to), surge});
  }
  return steps;
}

void print_group(const Cluster& cluster, int g) {
  const Group& group = cluster.groups[g];
  std::cout << R"({"workload": )" << std::quoted(cluster.workloads[group.workload].name)
            << R"(, "pod": )" << std::quoted(group.pods.front().name) << R"(, "pods": )"
            << group.pods.size() << R"(, "free": )" << (group.mobility == Mobility::free)
            << R"(, "surges": )" << group.surges << R"(, "why_pinned": )"
            << std::quoted(group.why_pinned) << R"(, "cpu": )" << group.requests[0]
            << R"(, "memory": )" << group.requests[1] << R"(, "refusals": {)";
  for (int n = 0; const std::string& reason : refusals_of(cluster, g)) {
    std::cout << (n > 0 ? ", " : "") << std::quoted(cluster.nodes[n].name) << ": "
              << std::quoted(reason);
    ++n;
  }
  std::cout << "}}";
}

}  // namespace

int main(int count, char** arguments) try {
  std::vector<Manifest> manifests;
  std::transform(arguments + 1, arguments + count, std::back_inserter(manifests), Manifest::read);
  const Cluster cluster = cluster_of(std::move(manifests));
  std::cout << std::boolalpha << R"({"fault": )"
            << std::quoted(fault_in(cluster, read_steps(cluster)).value_or(""))
            << R"(, "groups": [)";
  for (int g = 0; g < std::ssize(cluster.groups); ++g) {
    std::cout << (g > 0 ? ",\n" : "\n");
    print_group(cluster, g);
  }
  std::cout << "]}\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
