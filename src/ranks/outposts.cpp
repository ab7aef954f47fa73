#include "ranks/outposts.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace skerry::ranks {
namespace {

using namespace detail;

/// An epoch that is shorter than this on one core is over before messages would be.
constexpr double nanoseconds_to_repay_a_round = 5e4;
/// Evaluations dearer than this are better shared out by themselves, which evens the load.
constexpr double nanoseconds_to_farm = 2e4;

/// The search's islands from `first` to `end`, as they are founded.
std::vector<Isle> found(Job& job, std::size_t first, std::size_t end) {
  auto strategies = job.policy()->found();
  std::vector<Isle> isles;
  isles.reserve(end - first);
  for (std::size_t i = first; i < end; ++i) {
    isles.emplace_back(job.setting, std::move(strategies.at(i)));
  }
  return isles;
}

void transfer(Archive& archive, std::span<Isle> isles) {
  for (std::size_t i = 0; i < isles.size(); ++i) {
    archive(std::to_string(i), isles[i]);
  }
}

std::string save(std::span<Isle> isles) {
  Archive archive;
  transfer(archive, isles);
  return archive.bytes();
}

void load(std::span<Isle> isles, std::string_view bytes) {
  Archive archive(bytes);
  transfer(archive, isles);
}

/// What rank 0 changes of an island between epochs.
template <class Packet>
void carry_allowance(Packet& packet, Isle& isle) {
  packet(isle.credit, isle.idle, isle.turn);
}

template <class Packet>
void carry_standing(Packet& packet, Isle& isle) {
  carry_allowance(packet, isle);
  packet(isle.asked, isle.brood.count, isle.generation, isle.spent);
}

/// The migrants that are bound for one rank. Many of its islands may want the same one.
class Hold {
 public:
  int add(const Candidate& migrant) {
    const auto [entry, fresh] = places_.try_emplace(pack(migrant), places_.size());
    if (fresh) {
      bytes_ += entry->first;
    }
    return entry->second;
  }

  /// As a list of candidates.
  void unload(Writer& order) {
    order(places_.size()).bytes += std::exchange(bytes_, {});
    places_.clear();
  }

 private:
  std::unordered_map<std::string, int> places_;
  std::string bytes_;
};

/// Answers a policy from its island's latest report.
class StandIn final : public Strategy {
 public:
  explicit StandIn(Hold& hold) : hold_(hold) {}

  void ask(Brood& /*brood*/, u64 /*generation*/) override { away(); }
  void tell(Brood& /*brood*/, u64 /*generation*/) override { away(); }
  void archive(Archive& /*archive*/) override { away(); }

  [[nodiscard]] u64 epoch_cost() const override { return cost; }
  [[nodiscard]] bool settled() const override { return is_settled; }
  [[nodiscard]] std::vector<Candidate> emigrants(int /*count*/) const override { return leaving; }
  void welcome(const Candidate& migrant) override { arriving.push_back(hold_.add(migrant)); }

  u64 cost = 0;
  bool is_settled = false;
  std::vector<Candidate> leaving;
  std::vector<int> arriving;  ///< Places in the hold.

 private:
  static void away() { throw std::logic_error("this island is on another rank"); }

  Hold& hold_;
};

class Settled final : public Outposts {
 public:
  Settled(Berth& berth, std::span<Isle> isles, int ranks, Means means)
      : berth_(berth), isles_(isles), ranks_(ranks), holds_(ranks) {
    std::vector<std::string> orders(ranks);
    for (int rank = 1; rank < ranks; ++rank) {
      Writer order;
      carry_founding(order, berth.job.setting);
      orders[rank] = std::move(order(means, first(rank), first(rank + 1), save(of(rank))).bytes);
      for (Isle& isle : of(rank)) {
        isle.strategy = std::make_unique<StandIn>(holds_[rank]);
        isle.brood = Brood(berth.job.space, berth.job.setting.rules);
      }
    }
    berth.post.round(Kind::settle, std::move(orders), nothing);
  }

  u64 spend(const Stint& stint, Evaluator& evaluator) override {
    Job& job = berth_.job;
    u64 spent = 0;
    const auto answers = berth_.post.round(Kind::spend, orders(pack(stint)), [&](auto) {
      spent = detail::spend(of(0), stint, job.setting, evaluator, job.run);
      return "";
    });
    for (int rank = 1; rank < ranks_; ++rank) {
      Reader report(answers[rank]);
      const auto made = report.next<u64>();
      spent += made;
      berth_.made[rank] += made;
      for (Isle& isle : of(rank)) {
        StandIn& it = stand_in(isle);
        carry_standing(report, isle);
        report(it.cost, it.is_settled, it.leaving);
        if (report.next<bool>()) {
          report(isle.best);
        }
      }
    }
    return spent;
  }

  [[nodiscard]] std::vector<Isle> fetch() const override {
    const auto answers = berth_.post.round(Kind::fetch, orders({}), nothing);
    std::vector<Isle> copies = found(berth_.job, first(1), isles_.size());
    for (int rank = 1; rank < ranks_; ++rank) {
      load(std::span(copies).subspan(first(rank) - first(1), of(rank).size()), answers[rank]);
    }
    return copies;
  }

 private:
  static std::string nothing(std::string_view /*order*/) { return {}; }
  static StandIn& stand_in(const Isle& isle) { return static_cast<StandIn&>(*isle.strategy); }

  [[nodiscard]] int first(int rank) const { return first_island(rank, ranks_, isles_.size()); }
  [[nodiscard]] std::span<Isle> of(int rank) const {
    return isles_.subspan(first(rank), first(rank + 1) - first(rank));
  }

  /// All that has happened to the stand-ins since the last orders, and then `more`.
  [[nodiscard]] std::vector<std::string> orders(std::string_view more) const {
    std::vector<std::string> all(ranks_);
    for (int rank = 1; rank < ranks_; ++rank) {
      Writer order;
      holds_[rank].unload(order);
      for (Isle& isle : of(rank)) {
        carry_allowance(order(stand_in(isle).arriving), isle);
        stand_in(isle).arriving.clear();
      }
      all[rank] = std::move(order.bytes.append(more));
    }
    return all;
  }

  Berth& berth_;
  std::span<Isle> isles_;
  int ranks_;
  mutable std::vector<Hold> holds_;
};

}  // namespace

std::unique_ptr<Outposts> settle(Berth& berth, std::span<Isle> isles, const Evaluator& evaluator,
                                 u64 credit) {
  const Setting& setting = berth.job.setting;
  const int all = berth.post.wire().ranks;
  const int ranks = std::min(all, static_cast<int>(isles.size()));
  const bool dear =
      evaluator.device() == Device::cpu && evaluator.nanoseconds() > nanoseconds_to_farm;
  const double work = static_cast<double>(credit) * nanoseconds_with_breeding(evaluator, setting);
  if (ranks < 2 || dear || (ranks < all && !evaluator.is_quick()) ||
      work < nanoseconds_to_repay_a_round) {
    return nullptr;
  }
  return std::make_unique<Settled>(berth, isles, ranks,
                                   Means::of(evaluator.precision(), evaluator.device()));
}

std::string Outpost::settle(Reader order) {
  carry_founding(order, berth_.job.setting);
  evaluator_ = &berth_.evaluator(order.next<Means>());
  const auto first = order.next<int>();
  isles_ = found(berth_.job, first, order.next<int>());
  load(isles_, order.next<std::string_view>());
  return {};
}

void Outpost::catch_up(Reader& order) {
  const auto migrants = order.next<std::vector<Candidate>>();
  for (Isle& isle : isles_) {
    for (const int place : order.next<std::vector<int>>()) {
      isle.strategy->welcome(migrants.at(place));
    }
    carry_allowance(order, isle);
  }
}

std::string Outpost::spend(Reader order) {
  Job& job = berth_.job;
  catch_up(order);
  std::vector<double> before(isles_.size());
  std::ranges::transform(isles_, before.begin(),
                         [](const Isle& isle) { return isle.best.fitness; });
  Writer report;
  report(detail::spend(isles_, order.next<Stint>(), job.setting, *evaluator_, job.run));
  const Migration& migration = job.options.migration;
  const int migrants = migration.within == Topology::none ? 0 : migration.migrants;
  for (std::size_t i = 0; i < isles_.size(); ++i) {
    Isle& isle = isles_[i];
    const Strategy& strategy = *isle.strategy;
    const bool improved = isle.best.fitness > before[i];
    carry_standing(report, isle);
    report(strategy.epoch_cost(), strategy.settled(), strategy.emigrants(migrants), improved);
    if (improved) {
      report(isle.best);
    }
  }
  return std::move(report.bytes);
}

std::string Outpost::fetch(Reader order) {
  catch_up(order);
  return save(isles_);
}

}  // namespace skerry::ranks
