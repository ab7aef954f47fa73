// Tries each word that may follow the functions' turn, such as the outliner's options.
#include <ranges>

#include "shrink/search.hpp"

namespace skerry::shrinking {
namespace {

struct Island {
  Kingdom* kingdom;
  std::optional<std::int64_t> size{};
  std::vector<std::string> words{};  ///< Still to try, the most promising last.
  std::size_t tried = 0;
};

struct Job {
  Island* island;
  std::string word;  ///< Empty for the recipe as it is.
  Recipe recipe{};
  std::optional<Reply> reply{};
};

Recipe edited(Recipe recipe, const std::string& word) {
  const Order back = toggled({recipe.back().begin(), recipe.back().end()}, word, 0);
  recipe.module.resize(recipe.front().size() + 1);
  recipe.module.insert(recipe.module.end(), back.begin(), back.end());
  return recipe;
}

std::vector<Job> plan(std::vector<Island>& islands, std::size_t count) {
  std::vector<Job> jobs;
  while (jobs.size() < count) {
    Island& next = *std::ranges::min_element(
        islands, {}, [](const Island& each) { return std::pair(each.words.empty(), each.tried); });
    if (next.words.empty()) {
      break;
    }
    if (next.tried++ == 0) {
      jobs.push_back({&next, "", next.kingdom->recipe});
    } else {
      jobs.push_back({&next, next.words.back(), edited(next.kingdom->recipe, next.words.back())});
      next.words.pop_back();
    }
  }
  return jobs;
}

void select(std::vector<Job>& jobs) {
  std::map<Island*, std::int64_t> before;
  for (const Job& job : jobs) {
    Island& island = *job.island;
    if (job.word.empty() && job.reply) {
      island.size = job.reply->size;
    }
    if (!job.reply || !island.size ||
        job.reply->size >= before.try_emplace(&island, *island.size).first->second) {
      continue;
    }
    if (*island.size < before[&island]) {
      island.words.push_back(job.word);  // It may gain on top of the one that came first.
    } else {
      island.size = job.reply->size;
      island.kingdom->recipe = job.recipe;
    }
  }
}

}  // namespace

void search_closings(Campaign& campaign, std::vector<Kingdom>& kingdoms) {
  std::vector<Island> islands;
  for (Kingdom& kingdom : kingdoms) {
    const std::vector<Word>& words = kingdom.edits.lore.for_closing;
    islands.push_back({&kingdom});
    std::ranges::transform(words | std::views::reverse, std::back_inserter(islands.back().words),
                           &Word::text);
  }
  campaign.evolve("whole modules", 1, [&] {
    std::vector<Job> jobs = plan(islands, campaign.islands);
    campaign.crew.each(jobs.size(), [&](std::size_t i, Worker& worker) {
      const Unit& unit = jobs[i].island->kingdom->unit;
      campaign.charge(cost_of_whole(unit));
      jobs[i].reply =
          campaign.ask(worker, unit, {Task::whole, {}, jobs[i].recipe}, cost_of_whole(unit));
    });
    select(jobs);
    return !jobs.empty();
  });
}

}  // namespace skerry::shrinking
