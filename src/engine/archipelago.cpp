#include "engine/archipelago.hpp"

#include <algorithm>
#include <utility>

#include "engine/founder.hpp"
#include "skerry/kernel/judge.hpp"

namespace skerry::detail {
namespace {

/// Epochs of nothing but remembered points, after which there is taken to be no other.
constexpr u64 max_barren_epochs = 200;

}  // namespace

Archipelago::Archipelago(Setting& setting, std::span<const Start> starts,
                         std::unique_ptr<Policy> policy, const Limits& limits, Run& run,
                         std::optional<Evaluator> evaluator, Fleet* fleet)
    : setting_(setting),
      policy_(std::move(policy)),
      limits_(limits),
      run_(run),
      evaluator_(std::move(evaluator)),
      fleet_(fleet),
      pool_(setting.space.size(), setting.rules.goals.outputs(), setting.costly) {
  if (limits.generation_size > 0 &&
      limits.generations < limits.evaluations / limits.generation_size) {
    limits_.evaluations = (limits.generations + 1) * limits.generation_size;
    when_spent_ = StopReason::generations;
  }
  for (const Start& start : starts) {
    if (!start.outputs.empty()) {
      pool_.remember(start.x, start.outputs);
    }
  }
  const std::optional<int> samples = policy_ ? policy_->samples() : 0;
  Isle& founder = isles_.emplace_back(
      setting, make_founder(setting, starts, setting.space.free.empty() ? std::nullopt : samples));
  founder.credit = founder.strategy->epoch_cost();
  take_stock();
}

const Candidate& Archipelago::fittest() const {
  return std::ranges::max_element(isles_, {}, [](const Isle& isle) { return isle.best.fitness; })
      ->best;
}

Stint Archipelago::stint() const {
  return {founded_ && limits_.generation_size == 0 ? limits_.generations : Limits::none,
          limits_.target, evaluations_ == 0};
}

std::vector<Isle> Archipelago::away() const {
  return outposts_ ? outposts_->fetch() : std::vector<Isle>();
}

std::optional<StopReason> Archipelago::rule_that_holds() const {
  if (std::cmp_greater_equal(failures_, failures_to_give_up) && setting_.costly &&
      !fittest().exists()) {
    return StopReason::failed;
  }
  if (ledger_.generations - ledger_.progress_generations >= limits_.stall ||
      ledger_.evaluations - ledger_.progress_evaluations >= limits_.patience) {
    return StopReason::stall;
  }
  if (founded_ && (!policy_ || ledger_.barren_epochs >= max_barren_epochs ||
                   ledger_.evaluations >= limits_.effort)) {
    return StopReason::exhausted;
  }
  const bool between_epochs = std::ranges::all_of(
      isles_, [&](const Isle& isle) { return isle.turn == 0 || &isle == isles_.data(); });
  if (ledger_.epochs > 0 && limits_.stretch > 0 && between_epochs &&
      policy_->content(std::span(isles_).subspan(1), ledger_, limits_.stretch)) {
    return StopReason::converged;
  }
  return std::nullopt;
}

void Archipelago::found() {
  founded_ = true;
  if (policy_) {
    for (auto& strategy : policy_->found()) {
      isles_.emplace_back(setting_, std::move(strategy));
    }
  }
}

void Archipelago::take_stock() {
  // An island that has not asked yet is left to do so on its own thread.
  const auto has_work = [](Isle& isle) {
    return isle.asked ? isle.ready() : !isle.idle && isle.credit > 0;
  };
  const bool over = std::ranges::none_of(active(), has_work);
  if (over) {
    if (founded_) {
      ++ledger_.epochs;
    } else {
      found();
    }
    // An epoch in which islands only save up for large broods is not barren.
    const bool saving =
        std::ranges::none_of(active(), &Isle::turn) && std::ranges::any_of(active(), &Isle::asked);
    ledger_.barren_epochs =
        evaluations_ == ledger_.evaluations ? ledger_.barren_epochs + (saving ? 0 : 1) : 0;
    ledger_.evaluations = evaluations_;
    ledger_.generations = status().generations;
    const Candidate& best = fittest();
    if (kernel::is_progress(best.fitness, ledger_.standing)) {
      ledger_.standing = best.fitness;
      ledger_.progress_generations = ledger_.generations;
      ledger_.progress_evaluations = ledger_.evaluations;
    }
    if (policy_) {
      policy_->prepare(active(), ledger_, best);
    }
    for (Isle& isle : active()) {
      isle.idle = false;
      isle.turn = 0;
    }
  }

  const bool blocked =
      std::ranges::any_of(active(), [&](Isle& isle) { return paused(isle); }) &&
      std::ranges::none_of(active(), [&](Isle& isle) { return has_work(isle) && !paused(isle); });
  const bool spent = evaluations_ >= limits_.evaluations;
  if (fittest().fitness >= limits_.target && (over || blocked || spent || setting_.costly)) {
    stop_ = StopReason::target;
  } else if (spent || blocked) {
    stop_ = spent ? when_spent_ : StopReason::generations;
  } else {
    stop_ = rule_that_holds();
  }
}

u64 Archipelago::credit() {
  u64 total = 0;
  for (const Isle& isle : active()) {
    total += isle.credit;
  }
  return total;
}

u64 Archipelago::choose_batch() {
  const u64 left = limits_.evaluations - evaluations_;
  if (pooled_.empty()) {
    return left;
  }
  const u64 threads = fleet_ != nullptr ? fleet_->threads() : run_.workers();
  const bool ends_whole = credit() <= left && limits_.target == -lost && fittest().exists();
  if (!ends_whole || threads == 1 || !evaluator_ || !evaluator_->is_dear()) {
    // Those who are behind go first, so that a limit falls at the same place after any pause.
    const u64 turn = std::ranges::min(pooled_, {}, &Isle::turn)->turn;
    std::erase_if(pooled_, [&](const Isle* isle) { return isle->turn > turn; });
    return left;
  }
  // No limit falls in this epoch, so any order gives the same bits. Those with the most turns to
  // come go first, and the others' work is spread over those turns, to keep every thread busy.
  const auto turns = [](const Isle* isle) { return isle->credit / isle->brood.count; };
  std::ranges::sort(pooled_, std::greater(), turns);
  u64 work = 0;
  for (const Isle* isle : pooled_) {
    work += turns(isle) * isle->brood.count;
  }
  return kernel::round_up(work / turns(pooled_.front()), threads);
}

Pool& Archipelago::ask() {
  while (!stop_ && pool_.count() == 0) {
    pooled_.clear();
    for (Isle& isle : active()) {
      if (!paused(isle) && isle.ready()) {
        pooled_.push_back(&isle);
      }
    }
    const u64 most = choose_batch();
    pool_.gather(pooled_, most);
    if (pool_.count() == 0) {
      tell();
    }
  }
  return pool_;
}

void Archipelago::tell() {
  evaluations_ += std::ranges::count(pool_.done, 1);
  failures_ += pool_.deliver();
  for (Isle* isle : std::exchange(pooled_, {})) {
    isle->grade();
    if (std::ranges::count(isle->known, 0) == 0) {
      isle->tell();
    }
  }
  take_stock();
}

void Archipelago::run_pooled(Evaluator& evaluator) {
  std::ranges::move_backward(away(), isles_.end());
  outposts_.reset();
  if (ask().count() > 0) {
    const auto trials = trials_of(pool_.values, pool_.outputs, pool_.count());
    if (fleet_ == nullptr || !fleet_->evaluate(evaluator, trials, pool_.done)) {
      evaluator.everywhere(trials, pool_.done);
    }
    tell();
  }
}

void Archipelago::advance(u64 /*epochs*/) {
  if (stop_ || !evaluator_) {
    return;
  }
  Evaluator& evaluator = *evaluator_;
  const u64 work = credit();
  const bool unhindered =
      work > 0 && work <= limits_.evaluations - evaluations_ &&
      std::ranges::all_of(active(), [](const Isle& isle) { return isle.known.empty(); });
  if (unhindered && fleet_ != nullptr && !outposts_) {
    outposts_ = fleet_->settle(active(), evaluator, work);
  }
  if (unhindered && (outposts_ || evaluator.is_quick())) {
    evaluations_ += outposts_ ? outposts_->spend(stint(), evaluator)
                              : spend(active(), stint(), setting_, evaluator, run_);
    take_stock();
  } else {
    run_pooled(evaluator);
  }
}

Status Archipelago::status() const {
  u64 broods = 1;
  for (const Isle& isle : std::span(isles_).subspan(1)) {
    broods = std::max(broods, isle.generation);
  }
  if (limits_.generation_size > 0) {
    broods = std::max<u64>(1, evaluations_ / limits_.generation_size);
  }
  return {evaluator_ ? evaluator_->device() : Device::cpu, broods - 1, evaluations_, stop_};
}

std::vector<Candidate> Archipelago::best() const {
  std::vector<Candidate> found{fittest()};
  if (setting_.rules.goals.objectives > 1) {
    found.insert(found.end(), setting_.starts.begin(), setting_.starts.end());
    const auto add = [&](const Isle& isle) {
      std::ranges::move(isle.strategy->front(), std::back_inserter(found));
      for (std::size_t i = 0; i < isle.known.size(); ++i) {
        if (isle.known[i] != 0) {
          found.push_back(isle.brood.candidate(static_cast<int>(i)));
        }
      }
    };
    const std::vector<Isle> far = away();
    std::ranges::for_each(std::span(isles_).first(isles_.size() - far.size()), add);
    std::ranges::for_each(far, add);
  }
  std::erase_if(found, [](const Candidate& candidate) { return !candidate.exists(); });
  return found;
}

void Archipelago::archive(Archive& archive) {
  bool founded = founded_;
  archive("founded", founded);
  archive("founder", isles_.front());
  if (archive.loading()) {
    isles_.erase(isles_.begin() + 1, isles_.end());
    pooled_.clear();
    founded_ = false;
    if (founded) {
      found();
    }
  }
  std::vector<Isle> far = away();
  const std::size_t near = isles_.size() - far.size();
  for (std::size_t i = 1; i < isles_.size(); ++i) {
    archive("island " + std::to_string(i), i < near ? isles_[i] : far[i - near]);
  }
  if (founded) {
    archive("policy", *policy_);
  }
  archive("pool", pool_);
  archive("ledger", ledger_);
  archive("evaluations", evaluations_);
  archive("failures", failures_);
  if (archive.loading()) {
    for (Isle& isle : isles_) {
      if (!isle.known.empty()) {
        isle.grade();
      }
    }
    take_stock();
  }
}

}  // namespace skerry::detail
