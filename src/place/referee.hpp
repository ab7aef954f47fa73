// The scheduler's and the budgets' rules, as plainly as they can be put. It shares nothing with the
// search, whose plans it judges.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "skerry/place.hpp"

namespace skerry::placement {

struct Refusal {
  enum class Cause : unsigned char { reach, resource, rule };

  Cause cause;
  int which;  ///< The reach's reason, the resource or the rule.

  auto operator<=>(const Refusal&) const = default;
};

class Referee {
 public:
  /// It starts from today's placement.
  explicit Referee(const Cluster& cluster);

  [[nodiscard]] const Assignment& nodes() const { return nodes_; }
  [[nodiscard]] std::optional<Refusal> refusal(int group, int node) const;
  /// It completes "3 nodes ...".
  [[nodiscard]] std::string reason(int group, Refusal refusal) const;
  /// By the rules among the group's own pods alone.
  [[nodiscard]] bool allows_sibling(int group, int node) const;
  /// Whether its pods must be near each other, and a budget keeps some running.
  [[nodiscard]] bool clings(int group) const;
  [[nodiscard]] bool may_evict(int group, int pod) const;

  /// Takes the step, unless it breaks a rule.
  [[nodiscard]] bool take(const Step& step);
  /// What is in a step's way at its target, once its own pod has stopped if it does so first.
  [[nodiscard]] std::optional<Refusal> obstacle(const Step& step);

 private:
  using Counts = std::unordered_map<int, int>;  ///< By domain, with no zeros.
  struct Tally {
    Counts owners;
    Counts members;
  };
  struct Part {
    int rule;
    bool owner;
    bool member;
  };

  [[nodiscard]] bool allows(const Part& part, int node) const;
  void count(int group, int node, int change);
  void set_ready(int group, int pod, bool ready);

  const Cluster& cluster_;
  Assignment nodes_;
  std::vector<std::vector<char>> ready_;
  std::vector<Amounts> used_;
  std::vector<Tally> tallies_;
  std::vector<int> ready_in_budget_;
  std::vector<std::vector<Part>> parts_;  ///< For each group.
  std::vector<std::vector<int>> budgets_;
};

}  // namespace skerry::placement
