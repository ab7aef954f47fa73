// The objects that bear on placement, as they were read and before any refers to another.
#pragma once

#include <map>
#include <set>

#include "kubernetes/spec.hpp"
#include "skerry/place.hpp"

namespace skerry::kubernetes {

inline constexpr int max_pods = 1'000'000;
inline const std::string hostname_label = "kubernetes.io/hostname";

/// Whether they differ in case at most.
bool same_letters(std::string_view a, std::string_view b);

struct Name {
  std::string space;
  std::string name;

  [[nodiscard]] std::string text() const { return space + "/" + name; }
  auto operator<=>(const Name&) const = default;
};

struct Reference {
  Name name;
  std::string kind;

  auto operator<=>(const Reference&) const = default;
};

struct NodeObject {
  std::string name;
  Labels labels;
  Quantities allocatable;
  std::vector<Taint> taints{};  ///< Those that keep pods off.
  std::vector<Taint> soft_taints{};
  bool cordoned = false;
  bool ready = true;
  bool kept = false;
};

/// Pods that are alike share their spec and labels.
struct Template {
  const Spec* spec = nullptr;
  const Labels* labels = nullptr;
  std::vector<std::string> claims{};
  std::string node{};
};

struct PodObject : Template {
  std::optional<Reference> owner;
  bool admitted = false;  ///< It comes from a cluster, which has filled in its defaults.
  bool finished = false;
  bool terminating = false;
  bool mirror = false;
  bool ready = true;
};

struct Claim {
  std::string volume;
  std::optional<std::string> storage_class;
  bool one_node = false;
};

struct Controller {
  Template pod;
  std::optional<Reference> owner;
  Selector selector;
  std::map<std::string, Claim> claim_templates;
  int replicas = 1;
  int first_ordinal = 0;
  bool recreates = false;  ///< It never runs a pod beside its replacement.
};

struct Volume {
  std::vector<NodeSelector> nodes;
  std::string driver;
};

struct StorageClass {
  Volume volume;
  bool follows_pod = false;  ///< It makes a volume wherever the first pod goes.
  bool is_default = false;
};

struct Share {
  int amount = 0;
  bool percent = false;
};

struct BudgetObject {
  std::optional<Selector> selector;
  std::optional<Share> least_available;
  std::optional<Share> most_unavailable;
};

struct RuntimeClass {
  Quantities overhead;
  Wishes wishes;
};

struct Priority {
  int value = 0;
  bool preempts = true;
};

struct Objects {
  std::vector<NodeObject> nodes;
  std::map<std::string, int> node_index;
  std::map<Name, PodObject> pods;
  std::map<Reference, Controller> controllers;
  std::map<Name, BudgetObject> budgets;
  std::map<Name, Claim> claims;
  std::map<std::string, Volume> volumes;
  std::map<std::string, StorageClass> storage_classes;
  std::map<std::string, Quantities> attach_limits;  ///< By node, then driver.
  std::map<std::string, RuntimeClass> runtime_classes;
  std::map<std::string, Labels> spaces;
  std::map<std::string, Quantities> default_requests;  ///< By namespace.
  std::map<std::string, Priority> priorities;  ///< By class. The default one is also under "".
  std::map<std::string, bool> quotas;          ///< By namespace: whether one is exceeded.
  std::set<Spec> specs;
  std::set<Labels> label_sets;
  /// For each remark, the names that it is made of.
  std::map<std::string, std::set<std::string>> remarks;
};

/// Of two objects with one kind and name, the later holds.
void read_objects(const placement::Manifest& manifest, Objects& objects);

}  // namespace skerry::kubernetes
