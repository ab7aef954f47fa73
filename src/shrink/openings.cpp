// Searches what comes before the functions' turn: the module's passes, and what is inlined. A
// candidate's size is the sum of its functions' under the usual order, and only those that it
// changes are compiled. Choices of inlining that touch different functions are tried at once and
// judged apart.
#include <deque>
#include <ranges>

#include "shrink/search.hpp"

namespace skerry::shrinking {
namespace {

using Names = std::set<std::string>;
using Results = std::unordered_map<std::uint64_t, Champion>;

constexpr std::int64_t max_copied_instructions = 400;
constexpr double max_share_of_a_candidate = 0.07;

/// One function is to be inlined everywhere, or nowhere.
struct Flip {
  std::string name;
  bool inlined;
  Names region{};  ///< The functions that it may change.
};

struct Edit {
  std::optional<std::string> word{};
  std::vector<Flip> flips{};
};

struct Candidate {
  Recipe recipe;
  Reply survey{};
  std::map<std::string, std::int64_t> sizes{};
  std::int64_t total = 0;

  [[nodiscard]] std::int64_t size_of(const Names& region) const {
    std::int64_t size = 0;
    for (const std::string& name : region) {
      const auto found = sizes.find(name);
      size += found == sizes.end() ? 0 : found->second;
    }
    return size;
  }
};

Recipe edited(Recipe recipe, const Edit& edit) {
  if (edit.word) {
    Order front =
        toggled({recipe.front().begin(), recipe.front().end()}, *edit.word, recipe.front().size());
    front.emplace_back(functions_turn);
    front.insert(front.end(), recipe.back().begin(), recipe.back().end());
    recipe.module = std::move(front);
  }
  for (const auto& [name, inlined, region] : edit.flips) {
    (inlined ? recipe.inlined : recipe.not_inlined).insert(name);
    (inlined ? recipe.not_inlined : recipe.inlined).erase(name);
  }
  return recipe;
}

/// One unit's best opening, and what is left to try on it.
class Island {
 public:
  Island(Kingdom& kingdom, Candidate start) : kingdom(kingdom), best(std::move(start)) {}

  Kingdom& kingdom;
  Candidate best;
  std::deque<Edit> again;  ///< Those that gained, but less than another at the same time.
  int edits = 0;
  bool gained = false;

  std::optional<Edit> propose(double affordable) {
    if (!again.empty()) {
      Edit edit = again.front();
      again.pop_front();
      return edit;
    }
    const std::vector<Word>& words = kingdom.edits.lore.for_opening;
    // A word may change every function, so it costs as much as a whole compilation.
    const bool has_word = next_word_ < words.size() && cost_of_whole(kingdom.unit) < affordable / 2;
    if (!has_word || edits % 2 == 0) {
      if (Edit edit{.flips = next_flips()};
          !edit.flips.empty() && 2 * cost_of_opening(kingdom.unit) < affordable) {
        return edit;
      }
    }
    if (has_word) {
      return Edit{words[next_word_++].text};
    }
    if (!std::exchange(gained, false)) {
      return std::nullopt;
    }
    next_word_ = 0;
    flipped_.clear();
    return propose(affordable);
  }

 private:
  std::vector<Flip> next_flips() {
    std::map<std::string, const Symbol*> symbols;
    std::multimap<std::int64_t, Flip> flips;  // The likeliest first.
    for (const Symbol& symbol : best.survey.functions) {
      symbols[symbol.name] = &symbol;
      const std::int64_t calls = std::ssize(symbol.callers);
      if (!symbol.inlinable || calls == 0 || flipped_.contains(symbol.name)) {
        continue;
      }
      if (symbol.size == 0) {
        flips.emplace(calls == 1 ? max_copied_instructions / 2 : 120 / calls,
                      Flip{symbol.name, false});
      } else if (const std::int64_t copied = symbol.size * std::max<std::int64_t>(1, calls - 1);
                 copied <= max_copied_instructions) {
        flips.emplace(copied, Flip{symbol.name, true});
      }
    }
    std::vector<Flip> chosen;
    Names taken;
    for (auto& [rank, flip] : flips) {
      flip.region = region_of(flip.name, symbols);
      if (std::ranges::none_of(flip.region, [&](auto& name) { return taken.contains(name); })) {
        taken.insert(flip.region.begin(), flip.region.end());
        flipped_.insert(flip.name);
        chosen.push_back(std::move(flip));
      }
    }
    return chosen;
  }

  /// The function, its callers, and theirs for as far as they have been inlined away.
  static Names region_of(const std::string& name,
                         const std::map<std::string, const Symbol*>& symbols) {
    Names region{name};
    for (std::vector<const Symbol*> open{symbols.at(name)}; !open.empty();) {
      const Symbol* callee = open.back();
      open.pop_back();
      for (const std::string& caller : callee->callers) {
        const auto found = symbols.find(caller);
        if (region.insert(caller).second && found != symbols.end() && found->second->size == 0) {
          open.push_back(found->second);
        }
      }
    }
    return region;
  }

  std::size_t next_word_ = 0;
  Names flipped_;
};

struct Job {
  Island* island;
  Edit edit;
  Results results{};
  std::optional<Candidate> outcome{};
};

class OpeningSearch {
 public:
  OpeningSearch(Campaign& campaign, std::vector<Kingdom>& kingdoms)
      : campaign_(campaign), kingdoms_(kingdoms) {}

  /// The functions of all units are shared among the workers, since there may be only one unit.
  void begin() {
    campaign_.crew.each(kingdoms_.size(), [&](std::size_t i, Worker& worker) {
      if (Kingdom& kingdom = kingdoms_[i]; !campaign_.late()) {
        kingdom.survey = survey(kingdom, kingdom.recipe, worker).value_or(Reply());
      }
    });
    std::vector<std::tuple<Kingdom*, const Symbol*, std::optional<Champion>>> trials;
    for (Kingdom& kingdom : kingdoms_) {
      for (const Symbol& symbol : kingdom.survey.functions) {
        trials.emplace_back(&kingdom, &symbol, std::nullopt);
      }
    }
    campaign_.crew.each(trials.size(), [&](std::size_t i, Worker& worker) {
      auto& [kingdom, symbol, result] = trials[i];
      if (symbol->size > 0 && !campaign_.late()) {
        result = trial(*kingdom, kingdom->recipe, *symbol, worker);
      }
    });
    for (const auto& [kingdom, symbol, result] : trials) {
      if (result) {
        kingdom->usual[symbol->fingerprint] = *result;
      }
    }
    for (Kingdom& kingdom : kingdoms_) {
      // One whose size is not known in full keeps its opening.
      if (Candidate start{kingdom.recipe, kingdom.survey}; add_up(start, kingdom.usual, {})) {
        islands_.emplace_back(kingdom, std::move(start));
      }
    }
  }

  bool epoch() {
    std::vector<Job> jobs = plan();
    campaign_.crew.each(jobs.size(), [&](std::size_t i, Worker& worker) { work(jobs[i], worker); });
    std::multimap<std::int64_t, std::pair<const Job*, const Candidate*>> gains;
    for (Job& job : jobs) {
      job.island->kingdom.usual.merge(job.results);
      if (job.outcome && job.outcome->total < job.island->best.total) {
        gains.emplace(job.outcome->total, std::pair(&job, &*job.outcome));
      }
    }
    for (std::set<Island*> changed; const auto& [job, outcome] : gains | std::views::values) {
      Island& island = *job->island;
      if (changed.insert(&island).second) {
        island.best = *outcome;
        island.gained = true;
        island.kingdom.recipe = island.best.recipe;
        island.kingdom.survey = island.best.survey;
      } else {
        island.again.push_back(job->edit);
      }
    }
    return !jobs.empty();
  }

 private:
  /// Each unit gets as many edits as any other, and so time in proportion to its size.
  std::vector<Job> plan() {
    std::vector<Job> jobs;
    std::vector<Island*> open;
    open.reserve(islands_.size());
    for (Island& island : islands_) {
      open.push_back(&island);
    }
    const double affordable =
        max_share_of_a_candidate * campaign_.total_work() / static_cast<double>(campaign_.islands);
    while (jobs.size() < campaign_.islands && !open.empty()) {
      const auto next = std::ranges::min_element(open, {}, &Island::edits);
      if (const auto edit = (*next)->propose(affordable)) {
        jobs.push_back({*next, *edit});
        ++(*next)->edits;
      } else {
        open.erase(next);
      }
    }
    return jobs;
  }

  void work(Job& job, Worker& worker) {
    const Candidate& best = job.island->best;
    job.outcome = evaluate(job, worker);
    const auto in_vain = [&](const Flip& flip) {
      return job.outcome->size_of(flip.region) >= best.size_of(flip.region);
    };
    if (job.outcome && job.edit.flips.size() > 1 && std::erase_if(job.edit.flips, in_vain) > 0) {
      job.outcome = job.edit.flips.empty() ? std::nullopt : evaluate(job, worker);
    }
  }

  std::optional<Candidate> evaluate(Job& job, Worker& worker) {
    const Kingdom& kingdom = job.island->kingdom;
    Candidate candidate{edited(job.island->best.recipe, job.edit)};
    const auto reply = survey(kingdom, candidate.recipe, worker);
    if (!reply) {
      return std::nullopt;
    }
    candidate.survey = *reply;
    for (const Symbol& symbol : reply->functions) {
      if (symbol.size > 0 && !kingdom.usual.contains(symbol.fingerprint) &&
          !job.results.contains(symbol.fingerprint)) {
        if (const auto result = trial(kingdom, candidate.recipe, symbol, worker)) {
          job.results[symbol.fingerprint] = *result;
        } else {
          return std::nullopt;
        }
      }
    }
    add_up(candidate, kingdom.usual, job.results);
    return candidate;
  }

  /// False if a function has no result.
  static bool add_up(Candidate& candidate, const Results& old, const Results& fresh) {
    candidate.total = candidate.survey.size;
    for (const Symbol& symbol : candidate.survey.functions) {
      const Results& results = old.contains(symbol.fingerprint) ? old : fresh;
      if (symbol.size > 0 && !results.contains(symbol.fingerprint)) {
        return false;
      }
      if (symbol.size > 0) {
        candidate.total += candidate.sizes[symbol.name] = results.at(symbol.fingerprint).size;
      }
    }
    return !candidate.sizes.empty();
  }

  std::optional<Reply> survey(const Kingdom& kingdom, const Recipe& recipe, Worker& worker) {
    const double cost = cost_of_opening(kingdom.unit);
    campaign_.charge(cost);
    return campaign_.ask(worker, kingdom.unit, {Task::survey, {}, recipe.opening()}, cost);
  }

  std::optional<Champion> trial(const Kingdom& kingdom, const Recipe& recipe, const Symbol& symbol,
                                Worker& worker) {
    const double cost = cost_of_trial(kingdom.unit, symbol.size);
    campaign_.charge(1.5 * cost);  // None of its passes has been run before.
    const auto reply = campaign_.ask(
        worker, kingdom.unit, {Task::trial, {}, recipe.opening(), symbol.name, recipe.usual}, cost);
    if (!reply) {
      return std::nullopt;
    }
    return Champion{recipe.usual, reply->needed, reply->size, reply->fingerprint};
  }

  Campaign& campaign_;
  std::vector<Kingdom>& kingdoms_;
  std::vector<Island> islands_;
};

}  // namespace

void search_openings(Campaign& campaign, std::vector<Kingdom>& kingdoms, double until) {
  OpeningSearch search(campaign, kingdoms);
  campaign.evolve("first orders", 1, [&] {
    search.begin();
    return false;
  });
  campaign.evolve("inlining", until, [&] { return search.epoch(); });
}

}  // namespace skerry::shrinking
