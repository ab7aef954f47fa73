// Two ways to carry out a plan: exactly, pod by pod, or by patches with the scheduler left free.
#include "kubernetes/kubectl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "io/source.hpp"
#include "kubernetes/draft.hpp"
#include "kubernetes/shell.hpp"
#include "kubernetes/yaml.hpp"

namespace skerry::kubernetes {
namespace {

using namespace placement;

/// One word to the shell, whatever is in it.
std::string word(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) {
    quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  }
  return quoted + "'";
}

/// Ours are known by their field and their odd weight, so that a later plan replaces them.
constexpr int our_weight = 99;

bool is_ours(const std::string& term) {
  return term.find(R"("matchFields")") != std::string::npos &&
         term.find(fmt::format(R"("weight":{})", our_weight)) != std::string::npos;
}

class Scribe {
 public:
  Scribe(const Cluster& cluster, const Plan& plan)
      : cluster_(cluster),
        plan_(plan),
        replicas_(cluster.workloads.size()),
        homes_(cluster.workloads.size()) {
    for (std::size_t g = 0; g < cluster.groups.size(); ++g) {
      const Group& group = cluster.groups[g];
      for (std::size_t p = 0; group.mobility != Mobility::resident && p < group.pods.size(); ++p) {
        replicas_[group.workload] += group.pods[p].surplus ? 0 : 1;
        if (plan.nodes[g][p] != nowhere) {
          homes_[group.workload].insert(plan.nodes[g][p]);
        }
      }
    }
  }

  Files run() {
    Files files;
    files["move.sh"] = opening(shell::move_intro, shell::move) + moves() + drains();
    std::string patches;
    std::string tidying;
    for (const auto& [w, moved] : changed()) {
      const Workload& workload = cluster_.workloads[w];
      const std::string file = file_for(files.size(), workload);
      files[file] = patch_of(w, moved);
      patches += fmt::format("patch {} {}\n", address_of(workload), file);
      const bool surges = workload.kind == "Deployment";
      if (moved && (surges || workload.kind == "StatefulSet")) {
        std::string seats;
        for (const int node : homes_[w]) {
          seats += (seats.empty() ? "" : " ") + cluster_.nodes[node].name;
        }
        patches += fmt::format("follow {} {}\n", pods_of(workload), surges ? replicas_[w] : 0);
        tidying += fmt::format("  tidy {} {}\n", pods_of(workload), word(seats));
      }
    }
    std::string nodes;
    for (const int node : plan_.drain) {
      nodes += " " + name_of(node);
    }
    int unplaced = 0;
    for (const Unplaced& each : plan_.unplaced) {
      unplaced += each.pods;
    }
    files["roll.sh"] = fmt::format("{}unplaced={}\ntidy_all() {{\n{}  true\n}}\n{}{}{}empty{}\n",
                                   opening(shell::roll_intro, shell::roll), unplaced, tidying,
                                   nodes.empty() ? "" : "kubectl cordon --" + nodes + "\n", patches,
                                   cluster_.traffic.empty() ? "" : "tidy_all\n", nodes);
    return files;
  }

 private:
  [[nodiscard]] std::string name_of(int node) const { return word(cluster_.nodes[node].name); }
  [[nodiscard]] int workload_of(const Step& step) const {
    return cluster_.groups[step.group].workload;
  }
  static std::string address_of(const Workload& workload) {
    return word(workload.object.space) + " " + word(workload.kind + "/" + workload.object.name);
  }

  static std::string pods_of(const Workload& workload) {
    return address_of(workload) + " " + word(workload.object.selector);
  }

  static std::string file_for(std::size_t number, const Workload& workload) {
    constexpr std::size_t max_length = 120;
    std::string stem = (workload.object.space + "." + workload.object.name).substr(0, max_length);
    std::ranges::replace_if(
        stem, [](unsigned char c) { return c > 'z' || (std::isalnum(c) == 0 && c != '.'); }, '-');
    return fmt::format("patches/{:03}-{}.json", number, stem);
  }

  [[nodiscard]] std::string opening(std::string_view intro, std::string_view functions) const {
    std::set<std::string> losers;
    for (const Step& step : plan_.steps) {
      const Workload& workload = cluster_.workloads[workload_of(step)];
      if (step.from != nowhere && workload.object.has_scratch) {
        losers.insert(io::printable(workload.name));
      }
    }
    const std::string names = word(fmt::format("{}", fmt::join(losers, ", ")));
    return fmt::format("{}{}{}\n# The plan: {}.\n{}", intro, shell::common, functions,
                       io::printable(plan_.title),
                       losers.empty() ? "" : "needs_consent " + names + "\n");
  }

  [[nodiscard]] std::string drains() const {
    std::string text;
    for (const int node : plan_.drain) {
      text += "drain " + name_of(node) + "\n";
    }
    return text;
  }

  /// Surplus pods go first, and then replicas are set, which takes away their held replacements.
  [[nodiscard]] std::string scaling() const {
    std::string text;
    for (const Step& step : plan_.steps) {
      const Workload& workload = cluster_.workloads[workload_of(step)];
      if (const Pod& pod = cluster_.groups[step.group].pods[step.pod];
          pod.surplus && !pod.name.empty()) {
        text += fmt::format("remove {} {} {}\n", word(workload.object.space), word(pod.name),
                            name_of(step.from));
      }
    }
    for (int w = 0; const Workload& workload : cluster_.workloads) {
      if (workload.demand) {
        text +=
            fmt::format("kubectl scale --replicas={} -n {}\n", replicas_[w], address_of(workload));
      }
      ++w;
    }
    return text;
  }

  [[nodiscard]] std::string moves() const {
    std::map<int, int> targets;
    std::map<std::pair<int, int>, int> stops_left;
    for (const Step& step : plan_.steps) {
      targets.emplace(step.to, targets.size());
      stops_left[{step.group, step.pod}] += step.from == nowhere ? 0 : 1;
    }
    targets.erase(nowhere);
    std::string text = plan_.steps.empty() ? "" : "hold_all\n";
    for (const auto& [node, number] : targets) {
      text += fmt::format("hold {} {}\n", name_of(node), number);
    }
    text += scaling();
    std::map<std::pair<int, int>, std::string> renamed;
    for (const auto& [group, index, from, to, surge] : plan_.steps) {
      const Pod& pod = cluster_.groups[group].pods[index];
      const Workload& workload = cluster_.workloads[cluster_.groups[group].workload];
      if (pod.surplus) {
        continue;
      }
      const std::string space = word(workload.object.space);
      const std::string& name = renamed.try_emplace({group, index}, word(pod.name)).first->second;
      const std::string old =
          from == nowhere ? "" : fmt::format("{} {} {}\n", space, name, name_of(from));
      text += surge ? "resize " + address_of(workload) + " 1\n" : "";
      text += surge || old.empty() ? "" : "evict " + old;
      if (to != nowhere) {
        const bool same_name = workload.kind == "StatefulSet" || workload.kind == "Pod";
        text += fmt::format("start {} {} {} {} {}\n", pods_of(workload),
                            word(same_name ? pod.name : ""), name_of(to), targets.at(to),
                            pod.ready || pod.node == nowhere ? "Ready" : "PodScheduled");
      }
      text += surge ? "remove " + old + "resize " + address_of(workload) + " -1\n" : "";
      stops_left[{group, index}] -= old.empty() ? 0 : 1;
      if (stops_left[{group, index}] > 0 && to != nowhere) {
        text += fmt::format("pod_{}_{}=$new\n", group, index);
        renamed[{group, index}] = fmt::format("\"$pod_{}_{}\"", group, index);
      }
    }
    return text;
  }

  /// The workloads to patch, in the order of their first steps, and whether any of their pods gets
  /// a new node. One with a pinned pod is only scaled, as a rollout would restart that too.
  [[nodiscard]] std::vector<std::pair<int, bool>> changed() const {
    std::vector<char> moved(cluster_.workloads.size());
    std::vector<int> order;
    for (const Step& step : plan_.steps) {
      order.push_back(workload_of(step));
      moved[order.back()] = moved[order.back()] != 0 || step.to != nowhere ? 1 : 0;
    }
    for (const Group& group : cluster_.groups) {
      order.push_back(group.workload);
      moved[group.workload] = group.mobility == Mobility::pinned ? 0 : moved[group.workload];
    }
    std::vector<std::pair<int, bool>> found;
    for (std::set<int> seen; const int w : order) {
      const Workload& workload = cluster_.workloads[w];
      if (scales(workload) && (moved[w] != 0 || workload.demand) && seen.insert(w).second) {
        found.emplace_back(w, moved[w] != 0);
      }
    }
    return found;
  }

  /// A preference, unlike a requirement, strands no pod when a node is lost.
  [[nodiscard]] std::string patch_of(int w, bool moved) const {
    const Workload& workload = cluster_.workloads[w];
    std::vector<std::string> fields;
    if (workload.demand) {
      fields.push_back(fmt::format(R"("replicas": {})", replicas_[w]));
    }
    if (moved) {
      std::vector<std::string> terms = workload.object.preferences;
      std::erase_if(terms, is_ours);
      for (const int node : std::set(homes_[w].begin(), homes_[w].end())) {
        terms.push_back(
            fmt::format(R"({{"weight": {}, "preference": {{"matchFields": )"
                        R"([{{"key": "metadata.name", "operator": "In", "values": [{}]}}]}}}})",
                        our_weight, json_text(cluster_.nodes[node].name)));
      }
      fields.push_back(fmt::format(R"("template": {{"spec": {{"affinity": {{"nodeAffinity": {{
  "preferredDuringSchedulingIgnoredDuringExecution": [
    {}
  ]
}}}}}}}})",
                                   fmt::join(terms, ",\n    ")));
    }
    return fmt::format("{{\"spec\": {{{}}}}}\n", fmt::join(fields, ", "));
  }

  const Cluster& cluster_;
  const Plan& plan_;
  std::vector<int> replicas_;
  std::vector<std::multiset<int>> homes_;  ///< The node of each replica.
};

}  // namespace

Files kubectl_files(const Cluster& cluster, const Plan& plan) {
  return Scribe(cluster, plan).run();
}

}  // namespace skerry::kubernetes
