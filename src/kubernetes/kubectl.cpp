// Two ways to carry out a plan: exactly, pod by pod, or by patches with the scheduler left free.
#include "kubernetes/kubectl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "io/source.hpp"
#include "kubernetes/draft.hpp"
#include "kubernetes/patches.hpp"
#include "kubernetes/shell.hpp"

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

class Scribe {
 public:
  Scribe(const Cluster& cluster, const Plan& plan)
      : cluster_(cluster), plan_(plan), seats_(seats_of(cluster, plan)) {}

  Files run() {
    Files files;
    std::string rollouts;
    const std::vector<Patch> patches = patches_of(cluster_, plan_, seats_);
    for (const auto& [w, restarts, json] : patches) {
      const Workload& workload = cluster_.workloads[w];
      const std::string file = file_for(files.size() + 1, patches.size(), workload);
      files[file] = json;
      rollouts += fmt::format("patch {} {}\n", address_of(workload), file);
      if (restarts && (workload.kind == "Deployment" || workload.kind == "StatefulSet")) {
        rollouts += fmt::format("follow {}\n", pods_of(workload));
      }
    }
    int unplaced = 0;
    for (const Unplaced& each : plan_.unplaced) {
      unplaced += each.pods;
    }
    std::ptrdiff_t waiting = 0;
    for (const Group& group : cluster_.groups) {
      waiting += std::ranges::count_if(
          group.pods, [](const Pod& pod) { return pod.node == nowhere && !pod.name.empty(); });
    }
    std::string& listed = files["drain.txt"];
    std::string nodes;
    for (const int node : plan_.drain) {
      listed += cluster_.nodes[node].name + "\n";
      nodes += " " + name_of(node);
    }
    files["move.sh"] = opening(shell::move_intro, shell::move) + moves() + drains();
    files["roll.sh"] = fmt::format("{}may_wait {} {}\ntidy_all() {{\n{}  true\n}}\n{}{}finish{}\n",
                                   opening(shell::roll_intro, shell::roll), unplaced, waiting,
                                   tidying(), write_offs(), rollouts, nodes);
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

  static std::string file_for(std::size_t number, std::size_t count, const Workload& workload) {
    constexpr std::size_t max_length = 120;
    std::string stem = (workload.object.space + "." + workload.object.name).substr(0, max_length);
    std::ranges::replace_if(
        stem, [](unsigned char c) { return c > 'z' || (std::isalnum(c) == 0 && c != '.'); }, '-');
    return fmt::format("patches/{:0{}}-{}.json", number, std::to_string(count).size(), stem);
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
    std::string dead = " ";
    for (const Node& node : cluster_.nodes) {
      dead += node.ready ? "" : node.name + " ";
    }
    return fmt::format("{}{}{}\n# The plan: {}.\ndead={}\n{}", intro, shell::common, functions,
                       io::printable(plan_.title), word(dead),
                       losers.empty() ? "" : "needs_consent " + names + "\n");
  }

  [[nodiscard]] std::string write_offs() const {
    std::string text;
    for (const Workload& workload : cluster_.workloads) {
      for (const std::string& pod : workload.object.lost) {
        text += fmt::format("write_off {} {}\n", word(workload.object.space), word(pod));
      }
    }
    return text;
  }

  /// In the order of the steps. A pinned pod might be taken for a stray, so its workload is left.
  [[nodiscard]] std::string tidying() const {
    std::string text;
    for (std::set<int> seen; const Step& step : plan_.steps) {
      const int w = workload_of(step);
      const Seating& seating = seats_[w];
      if (seating.moved && !seating.pinned && scales(cluster_.workloads[w]) &&
          seen.insert(w).second) {
        std::string seats;
        for (const auto& [node, count] : seating.planned) {
          seats +=
              fmt::format("{}{} {}", seats.empty() ? "" : " ", cluster_.nodes[node].name, count);
        }
        const char* way = seating.surges ? "surge" : "evict";
        text += fmt::format("  tidy {} {} {}\n", pods_of(cluster_.workloads[w]), word(seats),
                            seating.clings && !seating.surges ? "together" : way);
      }
    }
    return text;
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
        text += fmt::format("kubectl scale --replicas={} -n {}\n", seats_[w].replicas,
                            address_of(workload));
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
    text += write_offs() + scaling();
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

  const Cluster& cluster_;
  const Plan& plan_;
  std::vector<Seating> seats_;
};

}  // namespace

Files kubectl_files(const Cluster& cluster, const Plan& plan) {
  return Scribe(cluster, plan).run();
}

}  // namespace skerry::kubernetes
