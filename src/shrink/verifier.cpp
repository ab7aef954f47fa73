#include "shrink/verifier.hpp"

#include <fmt/core.h>

#include "io/files.hpp"
#include "skerry/error.hpp"

namespace skerry::shrinking {
namespace {

constexpr std::size_t max_object_bytes = std::size_t{2} << 30;
constexpr double replay_over_baseline = 1.25;

/// The entries of the lock file that is to be replaced, for sources that still exist.
std::vector<Locked> earlier_entries(const ShrinkOptions& options) {
  const auto lock = options.lock_file();
  if (!lock || !std::filesystem::is_regular_file(*lock)) {
    return {};
  }
  try {
    std::vector<Locked> entries = read_lock(*lock);
    std::erase_if(entries, [&](const Locked& entry) {
      return !std::filesystem::exists(lock->parent_path() / entry.source);
    });
    return entries;
  } catch (const Error& error) {
    throw Error(fmt::format("{} is no sound lock file; delete it, or give another name. {}",
                            lock->string(), error.what()));
  }
}

}  // namespace

Verifier::Verifier(const ShrinkOptions& options, const std::vector<Unit>& units, detail::Run& run,
                   Builder& builder, Crew& crew, std::vector<std::string>& notes)
    : options_(options),
      units_(units),
      builder_(builder),
      crew_(crew),
      notes_(notes),
      baselines_(units.size()),
      earlier_(earlier_entries(options)) {
  crew.each(units.size(), [&](std::size_t i, Worker& worker) {
    const Unit& unit = units[i];
    baselines_[i] = {{},
                     unit.baseline.facts.size,
                     unit.subject.instructions && makes_objects()
                         ? builder.must_build(unit, Form::object, worker)
                         : unit.baseline};
  });
  if (options.test) {
    if (!tester_.emplace(options, run, builder.scratch, product_of(baselines_)).discerns()) {
      notes.push_back(fmt::format(
          "The test passes even if the {} is broken, so the search kept to LLVM's usual passes.",
          options.lock_file() ? "lock file" : "object"));
    }
  }
}

bool Verifier::makes_objects() const {
  return options_.objective == ShrinkOptions::Objective::bytes || options_.object ||
         options_.lock_file() || options_.test;
}

double Verifier::seconds() const {
  double all = 0;
  double longest = 0;
  for (std::size_t i = 0; i < units_.size(); ++i) {
    all += units_[i].baseline.seconds + baselines_[i].object.seconds;
    longest = std::max(longest, baselines_[i].object.seconds);
  }
  return (replay_over_baseline * std::max(all / crew_.size(), longest)) +
         (tester_ ? tester_->seconds() : 0);
}

std::vector<std::optional<Winner>> Verifier::replay(const std::vector<const Recipe*>& recipes) {
  const bool counts = options_.objective == ShrinkOptions::Objective::instructions;
  std::vector<Form> forms(2, counts ? Form::bitcode : Form::object);
  if (counts && makes_objects()) {
    forms.push_back(Form::object);
  }
  std::vector<std::vector<Build>> builds(units_.size(), std::vector<Build>(forms.size()));
  crew_.each(units_.size() * forms.size(), [&](std::size_t job, Worker& worker) {
    const std::size_t unit = job / forms.size();
    const std::size_t form = job % forms.size();
    if (recipes[unit] != nullptr) {
      builds[unit][form] = builder_.build(units_[unit], forms[form], *recipes[unit], worker);
    }
  });

  std::vector<std::optional<Winner>> winners(units_.size());
  for (std::size_t i = 0; i < units_.size(); ++i) {
    const Reply& first = builds[i].front().facts;
    const auto failed =
        std::ranges::find_if(builds[i], [](auto& b) { return !b.facts.error.empty(); });
    if (failed != builds[i].end()) {
      notes_.push_back(fmt::format("An order for {} is dropped, since it did not compile: {}",
                                   units_[i].name, failed->facts.error.substr(0, 300)));
    } else if (first.fingerprint != builds[i][1].facts.fingerprint) {
      notes_.push_back(fmt::format(
          "An order for {} is dropped, since it did not replay to the same code.", units_[i].name));
    } else if (recipes[i] != nullptr && first.size < baselines_[i].size) {
      winners[i] = {*recipes[i], first.size, builds[i].back()};
    }
  }
  return winners;
}

std::vector<Winner> Verifier::winners(const Findings& findings) {
  std::vector<std::vector<Recipe>> left;
  for (const Finding& finding : findings.units) {
    std::ranges::unique_copy(finding.recipes, std::back_inserter(left.emplace_back()));
  }
  std::vector<Winner> chosen = baselines_;
  const auto has_won = [](const Winner& winner) { return !winner.recipe.module.empty(); };
  while (true) {
    std::vector<const Recipe*> next(units_.size());
    for (std::size_t i = 0; i < units_.size(); ++i) {
      next[i] = has_won(chosen[i]) || left[i].empty() ? nullptr : left[i].data();
    }
    if (std::ranges::count(next, nullptr) < std::ssize(next)) {
      const auto replayed = replay(next);
      for (std::size_t i = 0; i < units_.size(); ++i) {
        chosen[i] = replayed[i].value_or(chosen[i]);
        left[i].erase(left[i].begin(), left[i].begin() + (next[i] != nullptr ? 1 : 0));
      }
    } else if (!tester_ || std::ranges::none_of(chosen, has_won) ||
               tester_->passes(product_of(chosen))) {
      return chosen;
    } else {
      notes_.emplace_back("A winner failed the test, and is dropped.");
      chosen = baselines_;
    }
  }
}

std::string Verifier::product_of(const std::vector<Winner>& winners) const {
  return options_.lock_file() ? lock_of(winners) : object_of(winners);
}

std::string Verifier::object_of(const std::vector<Winner>& winners) {
  return io::read_file(winners.front().object.file, max_object_bytes);
}

std::string Verifier::lock_of(const std::vector<Winner>& winners) const {
  std::vector<Locked> entries;
  for (std::size_t i = 0; i < units_.size(); ++i) {
    const Command& command = units_[i].command;
    const Reply& facts = winners[i].object.facts;
    entries.push_back(
        {name_in_lock(command.folder / command.sources.front(), options_.lock_file().value_or("")),
         command.object, units_[i].start.triple, command.level(), baselines_[i].object.facts.size,
         facts.size, facts.fingerprint, winners[i].recipe});
  }
  std::ranges::copy_if(
      earlier_, std::back_inserter(entries), [&, ours = entries](const Locked& entry) {
        return std::ranges::find(ours, entry.source, &Locked::source) == ours.end();
      });
  return lock_text(entries);
}

}  // namespace skerry::shrinking
