// Plans as JSON. Placements and steps are written straight out, as a tree of 150,000 steps would
// take many times their memory.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "present/json.hpp"
#include "present/place.hpp"

namespace skerry::present {
namespace {

using namespace placement;
using Json = nlohmann::ordered_json;

std::string written(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// An object's members, without its braces.
std::string members_of(const Json& object) {
  const std::string text = written(object);
  return text.substr(1, text.size() - 2);
}

class Writer {
 public:
  explicit Writer(const Cluster& cluster) : cluster_(cluster) {
    for (const Node& node : cluster.nodes) {
      nodes_.push_back(written(node.name));
    }
    for (const Workload& workload : cluster.workloads) {
      workloads_.push_back(written(workload.name));
    }
  }

  void begin_plan(const Json& keys, const Assignment& nodes) {
    std::vector<std::map<int, int>> counts(workloads_.size());
    for (std::size_t g = 0; g < nodes.size(); ++g) {
      for (const int node : nodes[g]) {
        ++counts[cluster_.groups[g].workload][node];
      }
    }
    item('[', R"({{{},"placement":{{)", members_of(keys));
    for (std::size_t w = 0; w < counts.size(); ++w) {
      item('{', "{}:{{", workloads_[w]);
      counts[w].erase(nowhere);
      for (const auto& [node, count] : counts[w]) {
        item('{', "{}:{}", nodes_[node], count);
      }
      text_ += '}';
    }
    text_ += '}';
  }

  void add_steps(const std::vector<Step>& steps) {
    text_ += R"(,"steps":[)";
    for (const Step& step : steps) {
      const Group& group = cluster_.groups[step.group];
      const std::string& pod = group.pods[step.pod].name;
      item('[', R"({{"workload":{},"pod":{},"from":{},"to":{},"surge":{}}})",
           workloads_[group.workload], pod.empty() ? "null" : written(pod), name_of(step.from),
           name_of(step.to), step.surge);
    }
    text_ += ']';
  }

  void end_plan() { text_ += '}'; }

  std::string finish(const Json& keys) {
    text_ += fmt::format("],{}}}\n", members_of(keys));
    return std::move(text_);
  }

 private:
  /// Adds to the list or object that began with `opening`.
  template <class... Values>
  void item(char opening, fmt::format_string<Values...> format, Values&&... values) {
    if (text_.back() != opening) {
      text_ += ',';
    }
    fmt::format_to(std::back_inserter(text_), format, std::forward<Values>(values)...);
  }

  [[nodiscard]] std::string_view name_of(int node) const {
    return node == nowhere ? std::string_view("null") : nodes_[node];
  }

  const Cluster& cluster_;
  std::vector<std::string> nodes_;
  std::vector<std::string> workloads_;
  std::string text_ = R"({"plans":[)";
};

Json names_of(const Cluster& cluster, const std::vector<int>& nodes) {
  Json names = Json::array();
  for (const int node : nodes) {
    names.push_back(cluster.nodes[node].name);
  }
  return names;
}

Json json_of(const Cluster& cluster, const std::vector<Unplaced>& unplaced) {
  Json list = Json::array();
  for (const auto& [workload, pods, reason] : unplaced) {
    list.push_back(
        {{"workload", cluster.workloads[workload].name}, {"pods", pods}, {"reason", reason}});
  }
  return list;
}

Json json_of(const Figures& figures) {
  return {{"nodes_used", figures.nodes_used},     {"cost", figures.cost},
          {"node_traffic", figures.node_traffic}, {"zone_traffic", figures.zone_traffic},
          {"imbalance", figures.imbalance},       {"peak", figures.peak},
          {"node_loss", figures.node_loss},       {"zone_loss", figures.zone_loss}};
}

Json json_of(const Services& services, const ServicePlan& plan) {
  Json json{{"nodes_used", plan.nodes_used}};
  for (int k = 0; const double value : plan.objectives) {
    json["objectives"][std::string(name(static_cast<Objective>(k++)))] = value;
  }
  json["weighted"] = services.weighted(plan.objectives);
  return json;
}

}  // namespace

std::string as_json(const ClusterOutcome& outcome) {
  const auto& [request, cluster, result] = outcome;
  Writer writer(cluster);
  for (const Plan& plan : result.plans) {
    Json keys{{"goal", name(plan.goal)}, {"title", plan.title}, {"moves", plan.moves}};
    keys.update(json_of(plan.figures));
    keys["drain"] = names_of(cluster, plan.drain);
    keys["unplaced"] = json_of(cluster, plan.unplaced);
    writer.begin_plan(keys, plan.nodes);
    writer.add_steps(plan.steps);
    writer.end_plan();
  }
  Json keys{{"unplaced", json_of(cluster, outcome.unplaced())},
            {"today", json_of(result.today)},
            {"least_nodes", result.least_nodes},
            {"least_cost", result.least_cost},
            {"notes", result.notes}};
  add_summary(keys, request.seed, result);
  return writer.finish(keys);
}

std::string as_json(const ServicesOutcome& outcome) {
  const auto& [request, services, result] = outcome;
  Writer writer(services.cluster);
  for (const ServicePlan& plan : result.plans) {
    Json keys = json_of(services, plan);
    keys["moves"] = plan.moves;
    writer.begin_plan(keys, plan.nodes);
    writer.end_plan();
  }
  Json keys{{"unplaced", json_of(services.cluster, result.unplaced)},
            {"objective", name(result.objective)},
            {"today", nullptr}};
  if (result.today) {
    keys["today"] = json_of(services, *result.today);
    keys["today"]["overloaded"] = names_of(services.cluster, result.today->overloaded);
  }
  add_summary(keys, request.seed, result);
  return writer.finish(keys);
}

}  // namespace skerry::present
