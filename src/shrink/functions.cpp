// Each function is an island that improves its own order. An epoch goes to those that promise most
// bytes for their cost. Winners migrate as orders to try, and as what the bandit learns.
#include <numeric>

#include "shrink/search.hpp"

namespace skerry::shrinking {
namespace {

constexpr double visit_cost = 0.05;
constexpr std::size_t visits_for_each_island = 8;
constexpr std::int64_t max_trials_in_vain = 800;
constexpr double cost_of_no_change = 0.25;  // Of a trial: the worker has seen the code before.
constexpr double share_for_minimising = 0.07;

struct Function {
  Kingdom* kingdom;
  std::string name;
  std::int64_t instructions;
  std::int64_t usual_size;
  Champion best;
  Champion untested = best;  ///< The best that needs no test.
  Edits::Tried tried{};
  int trials = 0;
  int wins = 0;
  int in_vain = 0;

  [[nodiscard]] double cost() const { return cost_of_trial(kingdom->unit, instructions); }
  [[nodiscard]] bool stalled() const {
    return in_vain > std::min<std::int64_t>(max_trials_in_vain, 20 * instructions);
  }
  [[nodiscard]] double promise() const {
    return static_cast<double>(best.size) / cost() * (2 + wins) / (8 + trials);
  }
};

struct Visit {
  std::size_t index;
  Function function;
  std::vector<Edits::Outcome> outcomes{};
};

class FunctionSearch {
 public:
  FunctionSearch(Campaign& campaign, std::vector<Kingdom>& kingdoms) : campaign_(campaign) {
    for (Kingdom& kingdom : kingdoms) {
      for (const Symbol& symbol : kingdom.survey.functions) {
        if (const auto usual = kingdom.usual.find(symbol.fingerprint);
            symbol.size > 0 && usual != kingdom.usual.end()) {
          functions_.push_back(
              {&kingdom, symbol.name, symbol.size, usual->second.size, usual->second});
        }
      }
    }
  }

  bool epoch() {
    std::vector<Visit> visits = plan();
    campaign_.crew.each(visits.size(), [&](std::size_t i, Worker& worker) {
      Random random = campaign_.random(i);
      const double slice = std::max(visit_cost, visits.front().function.cost() / 4);
      for (double spent = 0; spent < slice && !campaign_.late();) {
        spent += breed(visits[i], worker, random);
      }
    });
    for (const Visit* last = nullptr; const Visit& visit : visits) {
      for (const Edits::Outcome& outcome : visit.outcomes) {
        visit.function.kingdom->edits.learn(outcome);
      }
      // Visits to the same function stand together.
      Function& kept = functions_[visit.index];
      if (last == nullptr || last->index != visit.index ||
          visit.function.best.size < kept.best.size) {
        kept = visit.function;
      }
      last = &visit;
    }
    return !visits.empty();
  }

  /// Minimises the winners, the cheapest first, and gives them to their recipes.
  void finish(double until) {
    std::erase_if(functions_, [](const Function& f) { return f.best.size >= f.usual_size; });
    std::ranges::sort(functions_, {},
                      [](const Function& f) { return std::tie(f.instructions, f.name); });
    campaign_.evolve("minimising", campaign_.timed() ? until : HUGE_VAL, [&] {
      campaign_.crew.each(functions_.size(), [&](std::size_t i, Worker& worker) {
        Function& function = functions_[i];
        function.best.size = minimise(
            function.best.needed, function.best.size,
            [&](const Order& order) { return trial(function, order, worker); },
            [&] { return !campaign_.late(); });
      });
      return false;
    });
    for (const Function& function : functions_) {
      function.kingdom->recipe.functions[function.name] = function.best.needed;
      if (std::ranges::any_of(function.best.needed, needs_a_test)) {
        function.kingdom->untested[function.name] = function.untested.needed;
      }
    }
  }

 private:
  /// The dearest come first, so that the workers finish together.
  std::vector<Visit> plan() {
    std::vector<std::size_t> open(functions_.size());
    std::iota(open.begin(), open.end(), 0);
    std::erase_if(open, [&](std::size_t i) { return functions_[i].stalled(); });
    std::ranges::sort(open, {}, [&](auto i) { return std::pair(-functions_[i].promise(), i); });
    std::size_t count = std::min(open.size(), visits_for_each_island * campaign_.islands);
    while (count > campaign_.islands &&
           functions_[open[count - 1]].promise() < functions_[open.front()].promise() / 2) {
      --count;
    }
    std::vector<Visit> visits;
    for (std::size_t i = 0; count > 0 && i < std::max(count, campaign_.islands); ++i) {
      visits.push_back({open[i % count], functions_[open[i % count]]});
    }
    std::ranges::sort(visits, {},
                      [](const Visit& v) { return std::pair(-v.function.cost(), v.index); });
    return visits;
  }

  std::optional<Reply> trial(const Function& function, const Order& order, Worker& worker) {
    return campaign_.ask(worker, function.kingdom->unit,
                         {.task = Task::trial,
                          .recipe = function.kingdom->recipe.opening(),
                          .function = function.name,
                          .order = order},
                         function.cost());
  }

  /// From a function of the same target, the more improved of two.
  const Order& migrant_for(const Function& function, Random& random) const {
    const auto gain = [&](const Function& other) {
      return &other.kingdom->edits != &function.kingdom->edits || other.name == function.name
                 ? -1
                 : other.usual_size - other.best.size;
    };
    const Function& a = functions_[random.below(functions_.size())];
    const Function& b = functions_[random.below(functions_.size())];
    const Function& winner = gain(a) > gain(b) ? a : b;
    return gain(winner) < 0 ? function.best.order : winner.best.order;
  }

  /// One child. Returns its cost.
  double breed(Visit& visit, Worker& worker, Random& random) {
    Function& function = visit.function;
    const Edits& edits = function.kingdom->edits;
    const Champion& parent = function.best;
    std::vector<std::size_t> chosen;
    Order order = parent.order;
    // Where single edits have stopped paying, several at once may.
    const double again = std::min(0.6, function.in_vain / 70.0);
    do {
      chosen.push_back(edits.choose(function.tried, random));
      order = edits.apply(chosen.back(), std::move(order), parent.needed,
                          migrant_for(function, random), random);
    } while (random.chance(again));

    const auto reply = trial(function, order, worker);
    const bool same = reply && reply->fingerprint == parent.fingerprint;
    const auto options = [](const Order& of) {
      return std::ssize(of) - std::ranges::count_if(of, is_pass);
    };
    const double cost = same && options(order) == options(parent.order) ? cost_of_no_change : 1;
    const std::int64_t gain =
        reply ? std::max<std::int64_t>(0, function.best.size - reply->size) : 0;
    if (chosen.size() == 1 || !reply) {
      // An edit that brings a worker down costs a new opening, and is soon given up.
      for (const std::size_t edit : chosen) {
        visit.outcomes.push_back(
            {edit, static_cast<double>(gain) / static_cast<double>(function.best.size + 20),
             reply ? cost : 100});
      }
    }
    ++function.trials;
    function.wins += gain > 0 ? 1 : 0;
    function.in_vain = gain > 0 ? 0 : function.in_vain + 1;
    if (reply && (!same || order.size() < parent.order.size())) {
      select(function, {std::move(order), reply->needed, reply->size, reply->fingerprint});
    }
    campaign_.charge(cost * function.cost());
    return cost * function.cost();
  }

  static void select(Function& function, Champion child) {
    if (child.size < function.untested.size && std::ranges::none_of(child.needed, needs_a_test)) {
      function.untested = child;
    }
    // Other code of the same size is a step across a plateau.
    if (child.size <= function.best.size) {
      function.best = std::move(child);
    }
  }

  Campaign& campaign_;
  std::vector<Function> functions_;
};

}  // namespace

bool search_functions(Campaign& campaign, std::vector<Kingdom>& kingdoms, double until) {
  FunctionSearch search(campaign, kingdoms);
  const bool stalled =
      campaign.evolve("functions", until - share_for_minimising, [&] { return search.epoch(); });
  search.finish(until);
  return stalled;
}

}  // namespace skerry::shrinking
