#include "place/services/tally.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace skerry::placement {
namespace {

/// To 12 digits, so that sums in another order tie.
double rounded(double value) {
  constexpr std::uint64_t last = std::uint64_t{1} << 12;
  return std::bit_cast<double>((std::bit_cast<std::uint64_t>(value) + last / 2) & ~(last - 1));
}

}  // namespace

Rank Aim::rank(const Marks& marks, const Services& description) const {
  const double value = std::inner_product(weights.begin(), weights.end(), marks.objectives.begin(),
                                          machines * marks.machines);
  return {marks.violation, rounded(value),
          rounded(description.weighted(marks.objectives) * (1 + 1e-9 * marks.moves))};
}

Tally::Tally(const ServiceModel& model)
    : model_(model),
      loads_(model.machines.size()),
      replicas_(model.machines.size()),
      used_(model.machines.size()),
      on_machine_(model.machines.size()),
      in_rack_(model.racks.size()) {}

void Tally::open(Assignment& genome) {
  while (!used().empty()) {
    const int machine = used().back();
    loads_[machine] = 0;
    replicas_[machine] = 0;
    used_.set(machine, false);
  }
  genome_ = &genome;
  totals_ = {};
  for (int s = 0; s < std::ssize(genome); ++s) {
    count_load(s, 1);
    count_own(s, 1);
    totals_.network += distance_to_peers(s) / 2;
  }
  keep();
}

Marks Tally::marks() const {
  const auto machines = static_cast<int>(used().size());
  const double mean = totals_.use / machines;
  const double variance = totals_.squares / machines - mean * mean;
  const bool even = machines == 1 || variance < 1e-13;  // What is left is rounding.
  const double overload =
      totals_.overloaded == 0 ? 0 : std::max(1e-12, totals_.overload / (1 + totals_.overload));
  return {{totals_.threshold, even ? 0 : std::sqrt(variance), totals_.failure, totals_.network},
          machines,
          totals_.moves,
          std::max(0, totals_.moves - model_.max_moves) + overload};
}

std::vector<int>& Tally::draft(int service) {
  if (applied_ == edits_.size()) {
    edits_.emplace_back();
  }
  Edit& edit = edits_[applied_];
  edit.service = service;
  return edit.machines = genome()[service];
}

void Tally::apply() {
  auto& [service, machines] = edits_[applied_++];
  for (const int sign : {-1, 1}) {
    if (sign > 0) {
      (*genome_)[service].swap(machines);
    }
    count_load(service, sign);
    count_own(service, sign);
    totals_.network += sign * distance_to_peers(service);
  }
}

void Tally::keep() {
  applied_ = 0;
  kept_ = totals_;
}

void Tally::undo() {
  while (applied_ > 0) {
    auto& [service, machines] = edits_[--applied_];
    count_load(service, -1);
    (*genome_)[service].swap(machines);
    count_load(service, 1);
  }
  totals_ = kept_;
}

void Tally::count_machine(int machine, int sign) {
  const double inverse = model_.machines[machine].inverse;
  const double use = loads_[machine] * inverse;
  totals_.use += sign * use;
  totals_.squares += sign * use * use;
  if (spare(machine) < 0) {
    totals_.overload -= sign * spare(machine) * inverse;
    totals_.overloaded += sign;
  }
}

void Tally::count_load(int service, int sign) {
  const std::vector<int>& machines = genome()[service];
  const double load = sign * model_.services[service].load / static_cast<double>(machines.size());
  for (const int machine : machines) {
    count_machine(machine, -1);
    replicas_[machine] += sign;
    loads_[machine] = replicas_[machine] > 0 ? loads_[machine] + load : 0;
    used_.set(machine, replicas_[machine] > 0);
    count_machine(machine, 1);
  }
}

void Tally::count_own(int service, int sign) {
  const ServiceModel::Service& own = model_.services[service];
  const std::vector<int>& machines = genome()[service];
  const std::vector<int>& home = model_.home[service];
  totals_.threshold +=
      sign * std::abs(own.load / static_cast<double>(machines.size()) - own.threshold);

  for (const int machine : machines) {
    ++on_machine_[machine];
  }
  int moves = static_cast<int>(std::min(home.size(), machines.size()));
  for (const int machine : home) {
    moves -= on_machine_[machine]-- > 0 ? 1 : 0;
  }
  for (const int machine : home) {
    ++on_machine_[machine];
  }
  totals_.moves += sign * moves;

  double lost = 1;
  for (const int machine : machines) {
    if (int count = std::exchange(on_machine_[machine], 0); count > 0) {
      double all_fail = own.failure;
      while (--count > 0) {
        all_fail *= own.failure;
      }
      lost *= model_.machines[machine].failure + all_fail;
    }
  }
  totals_.failure += sign * lost;
}

double Tally::distance_to_peers(int service) {
  const std::vector<int>& machines = genome()[service];
  const std::vector<int>& peers = model_.services[service].peers;
  for (const int machine : machines) {
    ++in_rack_[model_.machines[machine].rack];
  }
  double near = 0;  // Over the calls, the shares of pairs that are in one rack.
  for (const int peer : peers) {
    int pairs = 0;
    for (const int machine : genome()[peer]) {
      pairs += in_rack_[model_.machines[machine].rack];
    }
    near += pairs / static_cast<double>(machines.size() * genome()[peer].size());
  }
  for (const int machine : machines) {
    in_rack_[model_.machines[machine].rack] = 0;
  }
  const double far = static_cast<double>(peers.size()) - near;
  return near * model_.description.within_rack + far * model_.description.between_racks;
}

}  // namespace skerry::placement
