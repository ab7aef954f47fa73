#include "engine/pool.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

namespace skerry::detail {

void Pool::remember(const std::vector<double>& point, const std::vector<double>& its_outputs) {
  if (remembers_) {
    memory_[point] = its_outputs;
  }
}

void Pool::gather(std::span<Isle* const> isles, u64 limit) {
  seats_.clear();
  std::set<std::vector<double>> listed;
  for (Isle* isle : isles) {
    Brood& brood = isle->brood;
    if (isle->known.empty()) {
      isle->known.resize(brood.count);
      // Until it is known, a candidate is lost.
      for (int j = 0; j < outputs_; ++j) {
        std::fill_n(brood.outputs[j], brood.count, std::numeric_limits<double>::quiet_NaN());
      }
    }
    for (int i = 0; i < brood.count && seats_.size() < limit; ++i) {
      if (isle->known[i] != 0) {
        continue;
      }
      if (remembers_) {
        auto point = brood.values().column(i);
        if (const auto found = memory_.find(point); found != memory_.end()) {
          brood.outputs.set_column(i, found->second);
          isle->known[i] = 1;
          continue;
        }
        // A twin waits for the next batch, and is then remembered.
        if (!listed.insert(std::move(point)).second) {
          continue;
        }
      }
      seats_.push_back({isle, i});
    }
  }
  values.resize(inputs_, count());
  outputs.resize(outputs_, count());
  done.assign(count(), 0);
  for (int k = 0; k < inputs_; ++k) {
    std::ranges::transform(seats_, values[k],
                           [k](Seat seat) { return seat.isle->brood.values()[k][seat.i]; });
  }
  for (int at = 0; !answers_.empty() && at < count(); ++at) {
    if (const auto found = answers_.find(values.column(at)); found != answers_.end()) {
      outputs.set_column(at, found->second);
      done[at] = 1;
    }
  }
}

u64 Pool::deliver() {
  u64 failures = 0;
  for (int at = 0; at < count(); ++at) {
    if (done[at] == 0) {
      continue;
    }
    const auto [isle, i] = seats_[at];
    bool failed = false;
    for (int j = 0; j < outputs_; ++j) {
      isle->brood.outputs[j][i] = outputs[j][at];
      failed = failed || std::isnan(outputs[j][at]);
    }
    isle->known[i] = 1;
    failures += failed ? 1 : 0;
    if (remembers_) {
      memory_[values.column(at)] = outputs.column(at);
    }
  }
  seats_.clear();
  return failures;
}

void Pool::archive(Archive& archive) {
  std::vector<double> rows;
  for (const auto& [point, its_outputs] : memory_) {
    rows.insert(rows.end(), point.begin(), point.end());
    rows.insert(rows.end(), its_outputs.begin(), its_outputs.end());
  }
  archive("memory", rows);
  if (archive.loading()) {
    const int length = inputs_ + outputs_;
    Archive::require(rows.size() % length == 0);
    seats_.clear();
    answers_ = std::exchange(memory_, {});
    for (auto row = rows.begin(); row != rows.end(); row += length) {
      memory_[{row, row + inputs_}] = {row + inputs_, row + length};
    }
  }
}

}  // namespace skerry::detail
