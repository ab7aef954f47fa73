// Reads a TOML description of services and machines.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "io/suggest.hpp"
#include "io/toml.hpp"
#include "skerry/services.hpp"

namespace skerry::placement {
namespace {

constexpr int max_machines = 100'000;
constexpr int max_workloads = 10'000;
constexpr int max_replicas = 1000;
constexpr int usual_replicas = 10;
constexpr double max_amount = 1e12;
constexpr double unit = 1e6;  // A capacity is kept to a millionth.

using Entry = io::TomlFile::Entry;

/// Numbers names in the order of their coming.
class Names {
 public:
  bool add(std::string_view name) { return places_.emplace(name, places_.size()).second; }
  [[nodiscard]] int size() const { return static_cast<int>(places_.size()); }

  [[nodiscard]] int find(std::string_view name, std::string_view kind) const {
    if (const auto found = places_.find(name); found != places_.end()) {
      return found->second;
    }
    std::vector<std::string_view> known;
    known.reserve(places_.size());
    for (const auto& [other, place] : places_) {
      known.push_back(other);
    }
    throw Error(fmt::format("there is no {} '{}'; {}", kind, io::printable(name),
                            io::printable(io::suggest(name, known))));
  }

 private:
  std::map<std::string, int, std::less<>> places_;
};

/// As the file gives it, for any application to run.
struct Service {
  std::string name;
  const toml::table* table;
  double load;  ///< At a rate of 1.
  double threshold;
  double failure;
  std::vector<int> calls{};
};

class Reader {
 public:
  Reader(std::string name, std::string text) : file_(std::move(name), std::move(text)) {}

  Services read() {
    const toml::table& root = file_.root();
    file_.allow_keys(root, {"title", "machines", "services", "applications", "placement", "weights",
                            "distance"});
    if (const toml::node* title = root.get("title")) {
      cluster_.title = file_.string(*title, "a title in quotes");
    }
    cluster_.resources = {{"load", unit}};
    for (const Entry& entry : section("machines", "big = { count = 4, capacity = 800 }")) {
      add_machines(entry);
    }
    cluster_.reaches = {{std::vector<std::uint8_t>(cluster_.nodes.size())}};
    read_services();
    read_applications();
    read_weights();
    read_placement();
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::vector<Entry> section(std::string_view key, std::string_view example) const {
    const toml::node* node = file_.root().get(key);
    const std::string wanted = fmt::format("a table [{}], with lines such as {}", key, example);
    if (node == nullptr || file_.table(*node, wanted).empty()) {
      file_.fail((node != nullptr ? *node : file_.root()).source(), "the file needs " + wanted);
    }
    return io::TomlFile::entries(*node->as_table());
  }

  [[nodiscard]] double number(const toml::node& node, std::string_view what, double least,
                              double most) const {
    const double value = node.is_number() ? node.value_or(NAN * 1.0) : NAN;
    if (std::isnan(value) || value < least || value > most) {
      file_.fail(node.source(), fmt::format("{} must be a number from {:g} to {:g}{}", what, least,
                                            most, node.is_string() ? ", with no quotes" : ""));
    }
    return value;
  }

  [[nodiscard]] int whole(const toml::node& node, std::string_view what, int least,
                          int most) const {
    const double value = number(node, what, least, most);
    if (value != std::floor(value)) {
      file_.fail(node.source(), fmt::format("{} must be a whole number", what));
    }
    return static_cast<int>(value);
  }

  [[nodiscard]] double number_or(const toml::table& table, std::string_view key, double otherwise,
                                 double most = max_amount) const {
    const toml::node* node = table.get(key);
    return node != nullptr ? number(*node, key, 0, most) : otherwise;
  }

  [[nodiscard]] const toml::node& needed(const Entry& entry, std::string_view key) const {
    const toml::node* node = entry.value->as_table()->get(key);
    if (node == nullptr || (node->is_array() && node->as_array()->empty())) {
      file_.fail(entry.key->source(),
                 fmt::format("'{}' needs a {}", io::printable(entry.key->str()), key));
    }
    return *node;
  }

  [[nodiscard]] int find(const Names& names, const toml::node& node, std::string_view kind) const {
    const std::string_view name = file_.string(node, fmt::format("a {}'s name in quotes", kind));
    return file_.at(node, [&] { return names.find(name, kind); });
  }

  /// The services that a list names, in order.
  [[nodiscard]] std::vector<int> services_in(const toml::node* list) const {
    std::vector<int> found;
    for (const toml::node* node : io::TomlFile::one_or_many(list)) {
      found.push_back(find(service_names_, *node, "service"));
    }
    std::ranges::sort(found);
    if (const auto twice = std::ranges::adjacent_find(found); twice != found.end()) {
      file_.fail(list->source(),
                 fmt::format("this names '{}' twice", io::printable(services_[*twice].name)));
    }
    return found;
  }

  int rack_of(const toml::node* node) {
    std::string name = "0";
    if (node != nullptr) {
      name = node->is_integer() ? std::to_string(node->as_integer()->get())
                                : file_.string(*node, "a rack's number, or its name in quotes");
    }
    if (racks_.add(name)) {
      cluster_.zones.push_back(name);
    }
    return racks_.find(name, "rack");
  }

  void add_machines(const Entry& entry) {
    const toml::table& table = file_.table(*entry.value, "a table such as { capacity = 800 }");
    file_.allow_keys(table, {"count", "capacity", "rack", "failure"});
    const auto capacities = io::TomlFile::one_or_many(&needed(entry, "capacity"));
    const toml::node* given = table.get("count");
    const int count = given != nullptr ? whole(*given, "count", 1, max_machines)
                                       : static_cast<int>(capacities.size());
    if (count > max_machines - machines_.size()) {
      file_.fail(entry.key->source(),
                 fmt::format("there are more machines than the limit of {}", max_machines));
    }
    const int rack = rack_of(table.get("rack"));
    const double failure = number_or(table, "failure", 0.025, 1);
    for (int i = 0; i < count; ++i) {
      std::string name(entry.key->str());
      name += given != nullptr || count > 1 ? fmt::format("-{}", i + 1) : "";
      if (!machines_.add(name)) {
        file_.fail(entry.key->source(),
                   fmt::format("two machines are called '{}'", io::printable(name)));
      }
      const double capacity =
          number(*capacities[i % capacities.size()], "capacity", 1e-3, max_amount);
      largest_ = std::max(largest_, capacity);
      cluster_.nodes.push_back({name, {std::llround(capacity * unit)}, rack, 1, failure});
    }
  }

  void read_services() {
    const std::string example = "{ requests = 3.2, cost = 40, threshold = 100 }";
    for (const Entry& entry : section("services", "cart = " + example)) {
      const toml::table& table = file_.table(*entry.value, "a table such as " + example);
      file_.allow_keys(table, {"requests", "cost", "threshold", "failure", "calls", "replicas"});
      const double cost = number(needed(entry, "cost"), "cost", 0, max_amount);
      const double threshold = number(needed(entry, "threshold"), "threshold", 0, max_amount);
      service_names_.add(entry.key->str());
      services_.push_back({std::string(entry.key->str()), &table,
                           number_or(table, "requests", 1) * cost, threshold,
                           number_or(table, "failure", 0, 1)});
    }
    for (int s = 0; Service & service : services_) {
      const toml::node* calls = service.table->get("calls");
      service.calls = services_in(calls);
      if (std::ranges::binary_search(service.calls, s++)) {
        file_.fail(calls->source(), "a service cannot call itself");
      }
    }
  }

  void read_applications() {
    if (!file_.root().contains("applications")) {
      add_application("", 1, nullptr, *file_.root().get("services"));
      return;
    }
    for (const Entry& entry : section("applications", "shop = { rate = 1.5 }")) {
      const std::string prefix = fmt::format("{}/", entry.key->str());
      if (const toml::table* table = entry.value->as_table()) {
        file_.allow_keys(*table, {"rate", "services"});
        add_application(prefix, number_or(*table, "rate", 1),
                        table->contains("services") ? &needed(entry, "services") : nullptr, *table);
      } else {
        add_application(prefix, number(*entry.value, "a rate", 0, max_amount), nullptr,
                        *entry.value);
      }
    }
  }

  /// With no `list` it runs every service.
  void add_application(const std::string& prefix, double rate, const toml::node* list,
                       const toml::node& where) {
    std::vector<int> own = services_in(list);
    for (int s = 0; list == nullptr && s < std::ssize(services_); ++s) {
      own.push_back(s);
    }
    const int first = workloads_.size();
    if (std::ssize(own) > max_workloads - first) {
      file_.fail(where.source(),
                 fmt::format("there are more services than the limit of {}", max_workloads));
    }
    for (const int s : own) {
      const Service& service = services_[s];
      const int workload = workloads_.size();
      const std::string name = prefix + service.name;
      if (!workloads_.add(name)) {
        file_.fail(where.source(),
                   fmt::format("two services are called '{}'", io::printable(name)));
      }
      for (const int callee : service.calls) {
        const auto found = std::ranges::lower_bound(own, callee);
        if (found == own.end() || *found != callee) {
          file_.fail(where.source(),
                     io::printable(fmt::format("'{}' calls '{}', which this application lacks",
                                               service.name, services_[callee].name)));
        }
        cluster_.traffic.push_back({workload, first + static_cast<int>(found - own.begin())});
      }
      cluster_.workloads.push_back({name, "Service", demand_of(service, rate), service.failure});
      cluster_.groups.push_back({workload, {0}});
      bounded_.push_back(service.table->contains("replicas") ? 1 : 0);
    }
  }

  [[nodiscard]] Demand demand_of(const Service& service, double rate) const {
    Demand demand{rate * service.load, service.threshold};
    if (demand.load > max_amount) {
      file_.fail(service.table->source(),
                 fmt::format("its load is {:g}, above the limit of {:g}", demand.load, max_amount));
    }
    const toml::node* given = service.table->get("replicas");
    if (given == nullptr) {
      const double ample = 2 * demand.load / std::clamp(demand.threshold, 1e-9, largest_);
      demand.most =
          static_cast<int>(std::clamp<double>(std::ceil(ample), usual_replicas, max_replicas));
      return demand;
    }
    const auto ends = io::TomlFile::one_or_many(given);
    if (ends.empty() || ends.size() > 2) {
      file_.fail(given->source(), "replicas must be a number, or [least, most]");
    }
    demand.least = whole(*ends.front(), "replicas", 1, max_replicas);
    demand.most = whole(*ends.back(), "the most replicas", demand.least, max_replicas);
    return demand;
  }

  void read_weights() {
    if (const toml::node* node = file_.root().get("weights")) {
      const toml::table& table = file_.table(*node, "a table [weights]");
      file_.allow_keys(table, {"threshold", "balance", "failure", "network"});
      for (int k = 0; double& weight : result_.weights) {
        weight = number_or(table, name(static_cast<Objective>(k++)), weight);
      }
      if (std::ranges::max(result_.weights) == 0) {
        file_.fail(table.source(), "at least one weight must be above 0");
      }
    }
    if (const toml::node* node = file_.root().get("distance")) {
      const toml::table& table = file_.table(*node, "a table [distance]");
      file_.allow_keys(table, {"within_rack", "between_racks"});
      result_.within_rack = number_or(table, "within_rack", result_.within_rack);
      result_.between_racks = number_or(table, "between_racks", result_.between_racks);
    }
  }

  [[nodiscard]] std::vector<Pod> pods_in(const toml::node& node) const {
    std::vector<Pod> pods;
    if (const toml::table* counts = node.as_table()) {
      for (const Entry& entry : io::TomlFile::entries(*counts)) {
        const int machine =
            file_.at(*entry.value, [&] { return machines_.find(entry.key->str(), "machine"); });
        const std::size_t count = whole(*entry.value, "a count of replicas", 0, max_replicas);
        pods.resize(std::min<std::size_t>(pods.size() + count, max_replicas + 1), {"", machine});
      }
      return pods;
    }
    for (const toml::node* machine : io::TomlFile::one_or_many(&node)) {
      pods.push_back({"", find(machines_, *machine, "machine")});
    }
    return pods;
  }

  void read_placement() {
    if (!file_.root().contains("placement")) {
      return;
    }
    for (const Entry& entry : section("placement", R"(cart = ["big-1", "big-2"])")) {
      const int w =
          file_.at(*entry.value, [&] { return workloads_.find(entry.key->str(), "service"); });
      Group& group = cluster_.groups[w];
      group.pods = pods_in(*entry.value);
      const auto count = static_cast<int>(group.pods.size());
      Demand& demand = *cluster_.workloads[w].demand;  // NOLINT(bugprone-unchecked-optional-access)
      const int most = bounded_[w] != 0 ? demand.most : max_replicas;
      if (count < demand.least || count > most) {
        file_.fail(
            entry.value->source(),
            fmt::format("this service must have from {} to {} replicas", demand.least, most));
      }
      demand.most = std::max(demand.most, count);
      group.requests = {std::llround(demand.load / count * unit)};
    }
    for (const Group& group : cluster_.groups) {
      if (group.pods.empty()) {
        file_.fail(file_.root().get("placement")->source(),
                   fmt::format("the placement lacks '{}'; give every service its machines",
                               io::printable(cluster_.workloads[group.workload].name)));
      }
    }
  }

  io::TomlFile file_;
  Services result_;
  Cluster& cluster_ = result_.cluster;
  Names machines_;
  Names racks_;
  Names service_names_;
  Names workloads_;
  std::vector<Service> services_;
  std::vector<char> bounded_;  ///< For each workload: whether the file bounds its replicas.
  double largest_ = 0;
};

}  // namespace

Services Services::parse(std::string text, std::string name) {
  return Reader(std::move(name), std::move(text)).read();
}

}  // namespace skerry::placement
