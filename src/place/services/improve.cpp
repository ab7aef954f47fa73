// Local improvement: simulated annealing on replicas and on whole machines.
#include <algorithm>
#include <cmath>

#include "place/services/operators.hpp"

namespace skerry::placement {
namespace {

class Changes {
 public:
  Changes(Tally& tally, Random& random)
      : tally_(tally), model_(tally.model()), genome_(tally.genome()), random_(random) {}

  void make_one() {
    const int service = below(genome_.size(), random_);
    const int kind = below(16, random_);
    if (kind < 4) {
      exchange(service);
    } else if (kind < 8) {
      rescale(service, kind % 2 == 0);
    } else if (kind < 10 && below(genome_.size(), random_) < 16) {  // It looks at every service.
      merge(service, kind % 2 == 0);
    } else {
      move(service);
    }
  }

 private:
  int any_of(const std::vector<int>& some) { return one_of(some, random_); }
  int& any_in(std::vector<int>& some) { return some[below(some.size(), random_)]; }

  int machine_for(int service) {
    const std::vector<int>& peers = model_.services[service].peers;
    const int kind = below(8, random_);
    if (kind < 3) {
      return any_of(tally_.used());
    }
    if (kind == 3) {
      return model_.placed() && random_.chance(0.75) ? any_of(model_.home[service])
                                                     : below(model_.machines.size(), random_);
    }
    const int near = any_of(genome_[peers.empty() || kind == 4 ? service : any_of(peers)]);
    return kind < 6 ? near : any_of(model_.racks[model_.machines[near].rack]);
  }

  void move(int service) {
    const int machine = machine_for(service);
    any_in(tally_.draft(service)) = machine;
    tally_.apply();
  }

  void exchange(int service) {
    const int other = below(genome_.size(), random_);
    const int place = below(genome_[other].size(), random_);
    const int left = std::exchange(any_in(tally_.draft(service)), genome_[other][place]);
    tally_.apply();
    tally_.draft(other)[place] = left;
    tally_.apply();
  }

  void rescale(int service, bool up) {
    const ServiceModel::Service& own = model_.services[service];
    std::vector<int>& machines = tally_.draft(service);
    if (up && std::ssize(machines) < own.most) {
      machines.push_back(machine_for(service));
    } else if (std::ssize(machines) > own.least) {
      any_in(machines) = machines.back();
      machines.pop_back();
    }
    // The heavier or lighter replicas may fit only elsewhere.
    if (random_.chance(0.3)) {
      any_in(machines) = machine_for(service);
    }
    tally_.apply();
  }

  /// All that is on one machine, or on two, goes to another.
  void merge(int service, bool two) {
    const int first = any_of(genome_[service]);
    const int second = two ? any_of(tally_.used()) : first;
    const int target = machine_for(service);
    const auto leaves = [&](int machine) { return machine == first || machine == second; };
    for (int s = 0; s < std::ssize(genome_); ++s) {
      if (std::ranges::any_of(genome_[s], leaves)) {
        std::ranges::replace_if(tally_.draft(s), leaves, target);
        tally_.apply();
      }
    }
  }

  Tally& tally_;
  const ServiceModel& model_;
  const Assignment& genome_;
  Random& random_;
};

}  // namespace

std::uint64_t improve(Assignment& genome, Tally& tally, const Aim& aim, std::uint64_t steps,
                      const detail::Run& run, Random& random) {
  const Services& description = tally.model().description;
  tally.open(genome);
  Changes changes(tally, random);
  Rank now = aim.rank(tally.marks(), description);
  // No one heat suits objectives of such unlike sizes. This one is a random share of what some
  // change would cost, and selection keeps what a good one gives.
  double heat = 0;
  for (int tries = 0; tries < 16 && heat <= 0; ++tries) {
    changes.make_one();
    heat = aim.rank(tally.marks(), description).value - now.value;
    tally.undo();
  }
  heat *= std::pow(10, -random.uniform(0, 2.5));
  Assignment best = genome;
  Rank least = now;
  std::uint64_t step = 0;
  for (std::uint64_t next_copy = 0; step < steps && (step % 256 != 0 || !run.must_halt()); ++step) {
    changes.make_one();
    const Rank then = aim.rank(tally.marks(), description);
    const double left =
        std::max(0.0, 1 - 1.25 * static_cast<double>(step) / static_cast<double>(steps));
    const double rise = then.value - now.value;
    const double warmth = heat * left * left;
    const bool taken =
        then <= now || (then.violation == now.violation && rise > 0 && rise < 10 * warmth &&
                        random.chance(std::exp(-rise / warmth)));
    if (!taken) {
      tally.undo();
      continue;
    }
    tally.keep();
    now = then;
    if (now < least && step >= next_copy) {
      best = genome;
      least = now;
      next_copy = step + genome.size() / 8;  // So that copies cost no more than steps.
    }
  }
  if (least < now) {
    genome = std::move(best);
  }
  return step;
}

}  // namespace skerry::placement
