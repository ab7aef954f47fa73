#include "place/services/population.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fronts/survival.hpp"
#include "fronts/thinning.hpp"

namespace skerry::placement {
namespace {

constexpr int improved_for_a_front = 4;
constexpr std::uint64_t steps_for_a_replica = 40;
constexpr std::uint64_t least_steps = 1000;
constexpr std::uint64_t most_steps = 400'000;

}  // namespace

Population::Population(const ServiceModel& model, const Breeding& breeding, const detail::Run& run)
    : model_(model),
      breeding_(breeding),
      run_(run),
      tally_(model),
      pool_(breeding.population + 2 * breeding.crossovers + breeding.mutants +
            improved_for_a_front + 1) {}

void Population::found(Random& random) {
  if (model_.placed()) {
    Member& home = next_child();
    home.genome = model_.home;
    mark(home);
  }
  while (size_ == 0 || (std::cmp_less(size_, breeding_.population) && !run_.must_halt())) {
    Member& founder = next_child();
    if (breeding_.improves && size_ % 2 == 1) {
      pack(model_, breeding_.front ? any_aim(random) : breeding_.aim, founder.genome, random);
    } else {
      scatter(model_, founder.genome, random);
    }
    assess(founder, random);
  }
  survive();
}

void Population::breed(Random& random) {
  weigh_parents();
  for (int i = 0; i < breeding_.crossovers && !run_.must_halt(); ++i) {
    Member& first = child_of_one(random);
    Member& second = child_of_one(random);
    cross(first.genome, second.genome, random);
    for (Member* child : {&first, &second}) {
      if (breeding_.front && random.chance(0.25)) {
        mutate(model_, child->genome, random);
      }
      assess(*child, random);
    }
  }
  for (int i = 0; i < breeding_.mutants && !run_.must_halt(); ++i) {
    Member& mutant = child_of_one(random);
    mutate(model_, mutant.genome, random);
    assess(mutant, random);
  }
  for (int i = 0; breeding_.improves && i < (breeding_.front ? improved_for_a_front : 1); ++i) {
    add_improved(random);
  }
  survive();
}

/// A member's fitness is its lead over the worst of those that break no limit, so that the better
/// are drawn more often whatever the objective's offset.
void Population::weigh_parents() {
  const Rank& best = pool_.front().rank;
  double worst = best.value;
  for (const Member& member : members()) {
    worst = member.rank.violation == best.violation ? std::max(worst, member.rank.value) : worst;
  }
  const double least = worst > best.value ? (worst - best.value) / 100 : 1;
  wheel_.clear();
  for (double sum = 0; const Member& member : members()) {
    sum += least + (member.rank.violation == best.violation ? worst - member.rank.value : 0);
    wheel_.push_back(sum);
  }
}

Member& Population::child_of_one(Random& random) {
  std::size_t parent = 0;
  if (breeding_.front) {
    parent = below(alive_, random);
    parent = std::min<std::size_t>(parent, below(alive_, random));
  } else {
    const double spin = random.uniform() * wheel_.back();
    parent = std::ranges::lower_bound(wheel_, spin) - wheel_.begin();
  }
  return next_child() = pool_[parent];
}

void Population::mark(Member& member) {
  tally_.open(member.genome);
  member.marks = tally_.marks();
  member.rank = breeding_.aim.rank(member.marks, model_.description);
  ++evaluations_;
}

void Population::assess(Member& child, Random& random) {
  mark(child);
  if (child.marks.violation > 0) {
    relieve(tally_, random);
    mark(child);
  }
}

/// The weighted sum, one objective, or a random blend of them in the members' own scales.
Aim Population::any_aim(Random& random) const {
  const int kind = below(10, random);
  if (kind == 4) {
    return breeding_.aim;
  }
  Aim aim;
  for (int k = 0; double& weight : aim.weights) {
    double low = HUGE_VAL;
    double high = 0;
    for (const Member& member : members()) {
      low = std::min(low, member.marks.objectives[k]);
      high = std::max(high, member.marks.objectives[k]);
    }
    const double blended = -std::log(1 - random.uniform()) / (high > low ? high - low : 1);
    weight = kind > 4 ? blended : static_cast<double>(kind == k);
    ++k;
  }
  return aim;
}

/// It starts from the best, from any other member or child, or afresh, which pays only with few
/// services.
void Population::add_improved(Random& random) {
  const Aim aim = breeding_.front ? any_aim(random) : breeding_.aim;
  const auto rank_of = [&](const Member& m) { return aim.rank(m.marks, model_.description); };
  const Member& start = breeding_.front || random.chance(0.5)
                            ? *std::ranges::min_element(members(), {}, rank_of)
                            : pool_[below(size_, random)];
  Member& child = next_child() = start;
  std::uint64_t steps = 0;
  for (const std::vector<int>& machines : child.genome) {
    steps += steps_for_a_replica * machines.size();
  }
  steps = std::clamp(steps, least_steps, most_steps) / (breeding_.front ? improved_for_a_front : 1);
  if (!breeding_.front && below(std::max<std::size_t>(8, child.genome.size()), random) < 2) {
    scatter(model_, child.genome, random);
  }
  evaluations_ += improve(child.genome, tally_, aim, steps, run_, random);
  mark(child);
}

void Population::survive() {
  alive_ = std::min<std::size_t>(size_, breeding_.population);
  const std::span all(pool_.data(), size_);
  size_ = alive_;
  if (!breeding_.front) {
    std::ranges::sort(all, {}, &Member::rank);
    if (breeding_.improves) {
      // Copies of the best would soon leave local improvement nowhere else to start.
      std::size_t distinct = 1;
      for (Member& member : all.subspan(1)) {
        if (member.rank != all[distinct - 1].rank) {
          Member& place = all[distinct++];
          if (&place != &member) {
            std::swap(member, place);
          }
        }
      }
      size_ = alive_ = std::min(alive_, distinct);
    }
    return;
  }
  detail::Points points{std::tuple_size_v<Objectives>};
  std::vector<double> violations;
  for (const Member& member : all) {
    points.add(member.marks.objectives.data());
    violations.push_back(member.marks.violation);
  }
  const std::vector<double> merits = detail::merits(
      points, violations, breeding_.population,
      [](const detail::Points& front, int keep) { return detail::thin(front, keep); });
  // The best weighted sum is no corner of the front, and must not be thinned out.
  const Member* favourite = &*std::ranges::min_element(all, {}, &Member::rank);
  std::vector<std::pair<double, std::size_t>> order;
  order.reserve(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    order.emplace_back(&all[i] == favourite ? -HUGE_VAL : -merits[i], i);
  }
  std::ranges::sort(order);
  std::vector<Member> sorted;
  sorted.reserve(all.size());
  for (const auto& [merit, i] : order) {
    sorted.push_back(std::move(all[i]));
  }
  std::ranges::move(sorted, all.begin());
}

}  // namespace skerry::placement
