#include "engine/stint.hpp"

#include <algorithm>
#include <vector>

#include "engine/pool.hpp"

namespace skerry::detail {
namespace {

void spend_apart(std::span<Isle* const> isles, const Stint& stint, double nanoseconds_each,
                 Evaluator& evaluator, Run& run) {
  run.parallel(isles.size(), nanoseconds_each, [&](std::size_t begin, std::size_t end, int) {
    for (Isle* isle : isles.subspan(begin, end - begin)) {
      while (!stint.pauses(*isle) && ((stint.first && isle->spent == 0) || !run.must_halt()) &&
             isle->ready()) {
        const auto trials = trials_of(isle->brood.values(), isle->brood.outputs, isle->brood.count);
        if (!(isles.size() == 1 ? evaluator.everywhere(trials) : evaluator.here(trials))) {
          break;
        }
        isle->grade();
        isle->tell();
      }
    }
  });
}

void spend_pooled(std::vector<Isle*> isles, const Stint& stint, const Setting& setting,
                  Evaluator& evaluator, const Run& run) {
  Pool pool(setting.space.size(), setting.rules.goals.outputs(), false);
  for (bool first = stint.first; first || !run.must_halt(); first = false) {
    std::erase_if(isles, [&](Isle* isle) { return stint.pauses(*isle) || !isle->ready(); });
    pool.gather(isles, ~u64{0});
    if (isles.empty() ||
        !evaluator.everywhere(trials_of(pool.values, pool.outputs, pool.count()))) {
      std::ranges::for_each(isles, [](Isle* isle) { isle->known.clear(); });
      return;
    }
    std::ranges::fill(pool.done, 1);
    pool.deliver();
    for (Isle* isle : isles) {
      isle->grade();
      isle->tell();
    }
  }
}

}  // namespace

u64 spend(std::span<Isle> isles, const Stint& stint, const Setting& setting, Evaluator& evaluator,
          Run& run) {
  std::vector<Isle*> working;
  u64 credit = 0;
  for (Isle& isle : isles) {
    if (isle.credit > 0) {
      working.push_back(&isle);
      credit += isle.credit;
    }
  }
  if (working.empty()) {
    return 0;
  }
  if (evaluator.is_quick()) {
    const double share = static_cast<double>(credit) / static_cast<double>(working.size());
    spend_apart(working, stint, share * nanoseconds_with_breeding(evaluator, setting), evaluator,
                run);
  } else {
    spend_pooled(working, stint, setting, evaluator, run);
  }
  for (const Isle* isle : working) {
    credit -= isle->credit;
  }
  return credit;
}

}  // namespace skerry::detail
