#include "place/services/operators.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

namespace skerry::placement {
namespace {

using Service = ServiceModel::Service;

/// The standard library's differs from one maker to another.
template <class T>
void shuffle(std::vector<T>& items, Random& random) {
  for (std::size_t left = items.size(); left > 1; --left) {
    std::swap(items[left - 1], items[below(left, random)]);
  }
}

/// Drops random replicas or adds random machines, until there are as near `count` as may be.
void resize(const ServiceModel& model, const Service& service, std::vector<int>& machines,
            int count, Random& random) {
  count = std::clamp(count, service.least, service.most);
  while (std::ssize(machines) > count) {
    machines[below(machines.size(), random)] = machines.back();
    machines.pop_back();
  }
  while (std::ssize(machines) < count) {
    machines.push_back(below(model.machines.size(), random));
  }
}

/// The count that is best for the service by itself, if its replicas share no machine.
int best_count(const Service& service, const Aim& aim, const ServiceModel::Machine& largest) {
  const auto [threshold, balance, failure, network] = aim.weights;
  int best = service.most;
  double least = HUGE_VAL;
  for (int count = service.least; count <= service.most; ++count) {
    const double load = service.load / count;
    const double value = threshold * std::abs(load - service.threshold) +
                         failure * std::pow(largest.failure + service.failure, count);
    if (load <= largest.room && value < least) {
      best = count;
      least = value;
    }
  }
  return best;
}

/// In breadth-first order of their calls, from random ones.
std::vector<int> by_calls(const ServiceModel& model, Random& random) {
  std::vector<int> roots(model.services.size());
  std::iota(roots.begin(), roots.end(), 0);
  shuffle(roots, random);
  std::vector<char> seen(roots.size());
  std::vector<int> order;
  const auto visit = [&](int service) {
    if (std::exchange(seen[service], 1) == 0) {
      order.push_back(service);
    }
  };
  for (std::size_t next = 0; const int root : roots) {
    for (visit(root); next < order.size(); ++next) {
      std::ranges::for_each(model.services[order[next]].peers, visit);
    }
  }
  return order;
}

}  // namespace

void scatter(const ServiceModel& model, Assignment& genome, Random& random) {
  genome.assign(model.services.size(), {});
  for (std::size_t s = 0; const Service& service : model.services) {
    const int count = service.least + below(service.most - service.least + 1, random);
    resize(model, service, genome[s++], count, random);
  }
}

void pack(const ServiceModel& model, const Aim& aim, Assignment& genome, Random& random) {
  constexpr std::size_t max_open = 64;  // Earlier machines count as full.
  std::vector<int> machines;
  const int first_rack = below(model.racks.size(), random);
  for (std::size_t r = 0; r < model.racks.size(); ++r) {
    const std::vector<int>& rack = model.racks[(first_rack + r) % model.racks.size()];
    machines.insert(machines.end(), rack.begin(), rack.end());
  }
  if (random.chance(0.25)) {
    std::ranges::sort(machines, {}, [&](int m) {
      return std::tuple(-model.machines[m].room, model.machines[m].rack, m);
    });
  }
  const auto largest = std::ranges::max(model.machines, {}, &ServiceModel::Machine::room);
  const bool apart = random.chance(0.5);  // Whether a service's replicas avoid each other.
  std::vector<double> loads(machines.size());
  std::size_t reached = 0;
  genome.assign(model.services.size(), {});
  for (const int s : by_calls(model, random)) {
    const int count = best_count(model.services[s], aim, largest);
    const double load = model.services[s].load / count;
    std::size_t at = reached - std::min(reached, max_open);
    while (std::ssize(genome[s]) < count) {
      while (at < machines.size() && loads[at] + load > model.machines[machines[at]].room) {
        ++at;
      }
      const std::size_t chosen = at < machines.size() ? at : below(machines.size(), random);
      genome[s].push_back(machines[chosen]);
      loads[chosen] += load;
      reached = at < machines.size() ? std::max(reached, at) : reached;
      at += apart ? 1 : 0;
    }
  }
}

void cross(Assignment& first, Assignment& second, Random& random) {
  for (std::size_t s = 0; s < first.size(); ++s) {
    const int cut = 1 + below(std::min(first[s].size(), second[s].size()), random);
    first[s].swap(second[s]);
    std::swap_ranges(first[s].begin(), first[s].begin() + cut, second[s].begin());
  }
}

void mutate(const ServiceModel& model, Assignment& genome, Random& random) {
  enum Kind : unsigned char { swap, shrink, growth };
  const int kind = below(3, random);
  if (kind == swap) {
    shuffle(genome, random);
  }
  for (std::size_t s = 0; s < genome.size(); ++s) {
    auto count = static_cast<int>(genome[s].size());
    if (kind == shrink) {
      count = 1 + below(count - 1, random);
    } else if (kind == growth) {
      count += 1 + below(3, random);
    }
    resize(model, model.services[s], genome[s], count, random);
  }
}

void relieve(Tally& tally, Random& random) {
  constexpr int max_tries = 8;
  const ServiceModel& model = tally.model();
  for (int s = 0; s < std::ssize(model.services); ++s) {
    const std::size_t count = tally.genome()[s].size();
    const double load = model.services[s].load / static_cast<double>(count);
    for (std::size_t i = 0; i < count; ++i) {
      for (int tries = 0; tries < max_tries && tally.spare(tally.genome()[s][i]) < 0; ++tries) {
        if (const int other = below(model.machines.size(), random); tally.spare(other) >= load) {
          tally.draft(s)[i] = other;
          tally.apply();
          tally.keep();
        }
      }
    }
  }
}

}  // namespace skerry::placement
