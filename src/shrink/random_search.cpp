#include <cmath>

#include "shrink/search.hpp"

namespace skerry::shrinking {
namespace {

constexpr int steps_in_an_epoch = 64;
constexpr double seconds_in_a_timed_epoch = 0.25;
constexpr double share_for_minimising = 0.1;  // On top of the budget, which is the search's alone.
constexpr std::size_t finalists = 3;

struct Record {
  Order order;
  std::int64_t size;
};

/// It has a worker of its own, since that holds the module of its episode.
struct Agent {
  Worker worker;
  Order episode;
  int patience = 0;
  std::vector<Record> records;  ///< Each better than the one before.
};

class RandomSearch {
 public:
  RandomSearch(Campaign& campaign, const Unit& unit, bool tested)
      : campaign_(campaign),
        unit_(unit),
        actions_(Lore::of(unit, tested).actions),
        patience_(std::max(
            1, static_cast<int>(campaign.options.patience * static_cast<double>(actions_.size())))),
        agents_(campaign.islands) {}

  bool epoch() {
    campaign_.crew.each(agents_.size(), [&](std::size_t i, Worker& /*unused*/) {
      Random random = campaign_.random(i);
      // By the clock where there is one, so that no agent waits for another.
      const double end = campaign_.seconds() + seconds_in_a_timed_epoch;
      for (int steps = 0; !campaign_.late() && (campaign_.timed() ? campaign_.seconds() < end
                                                                  : steps < steps_in_an_epoch);
           ++steps) {
        step(agents_[i], random);
      }
    });
    return true;
  }

  Finding finish(double until) {
    std::vector<Record> records;
    for (const Agent& agent : agents_) {
      records.insert(records.end(), agent.records.begin(), agent.records.end());
    }
    std::ranges::sort(records, {}, [](const Record& r) { return std::tie(r.size, r.order); });
    if (records.empty()) {
      return {};
    }
    Finding finding{.size = records.front().size};
    for (std::size_t i = 0; i < std::min(finalists, records.size()); ++i) {
      finding.recipes.push_back({records[i].order});
    }
    campaign_.evolve("minimising", campaign_.timed() ? until : HUGE_VAL, [&] {
      const auto whole = [&](const Order& order) {
        return campaign_.ask(agents_.front().worker, unit_, {Task::whole, {}, {order}},
                             10 * cost_of_whole(unit_));
      };
      // The first try, without the last pass, also drops all those that did nothing.
      Order& order = finding.recipes.front().module;
      order.push_back(order.back());
      const std::size_t longer = order.size();
      minimise(order, records.front().size, whole, [&] { return !campaign_.late(); });
      order.resize(std::min(order.size(), longer - 1));
      return false;
    });
    return finding;
  }

 private:
  void step(Agent& agent, Random& random) {
    const bool fresh = agent.patience == 0;
    if (fresh) {
      agent.episode.clear();
      agent.patience = patience_;
    }
    agent.episode.push_back(actions_[random.below(actions_.size())]);
    const double cost = cost_of_opening(unit_) * (unit_.subject.instructions ? 0.03 : 1.2);
    campaign_.charge(cost);
    const auto reply = campaign_.ask(
        agent.worker, unit_,
        {.task = fresh ? Task::restart : Task::step, .order = {agent.episode.back()}}, cost);
    if (!reply) {
      agent.patience = 0;
    } else if (agent.records.empty() || reply->size < agent.records.back().size) {
      agent.records.push_back({agent.episode, reply->size});
      agent.patience = patience_;
    } else {
      --agent.patience;
    }
  }

  Campaign& campaign_;
  const Unit& unit_;
  Order actions_;
  int patience_;
  std::vector<Agent> agents_;
};

}  // namespace

Findings search_randomly(Campaign& campaign, bool tested) {
  double total = 0;
  for (const Unit& unit : campaign.units) {
    total += cost_of_opening(unit);
  }
  Findings findings;
  for (double until = 0; const Unit& unit : campaign.units) {
    const double share = cost_of_opening(unit) / total;
    until += share;
    RandomSearch search(campaign, unit, tested);
    campaign.evolve("random orders", until, [&] { return search.epoch(); });
    findings.units.push_back(search.finish(until + (share * share_for_minimising)));
  }
  return findings;
}

}  // namespace skerry::shrinking
