#include "ranks/squadron.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "algorithms/algorithms.hpp"
#include "optimize/fused.hpp"
#include "skerry/kernel/judge.hpp"

namespace skerry::ranks {
namespace {

using namespace detail;
using cuda::Share;
using cuda::Store;

enum class Step : unsigned char { open, run, read, write };

constexpr std::array migrant_stores{Store::emigrants, Store::emigrant_fitness};

template <class T>
void copy_bytes(std::string_view bytes, T* to) {
  bytes.copy(reinterpret_cast<char*>(to), bytes.size());
}

class Squadron final : public GpuBackend {
 public:
  Squadron(Berth& berth, const Search& search, int ranks)
      : berth_(berth),
        own_(berth),
        plan_(search.plan),
        ranks_(ranks),
        records_(plan_.islands),
        champions_(Extents(plan_, false).champions),
        leaders_(ranks),
        fittest_(ranks) {
    const Means means = Means::of(berth.job.options.precision, Device::cuda);
    round(Step::open, [&](Writer& order, int rank) {
      carry_founding(order(means, plan_, share(rank)), berth.job.setting);
    });
    for (std::size_t k = 0; k < migrant_stores.size(); ++k) {
      migrants_.at(k).resize(plan_.islands * own_.layout(migrant_stores.at(k)).bytes);
    }
    world_.records = records_.data();
    world_.champions = champions_.data();
    world_.standings = &standing_;
    world_.verdict = &verdict_;
  }

  u64 advance(u64 first, u64 count) override {
    u64 epoch = first;
    for (run(epoch); epoch + 1 < first + count && !verdict_.stops();) {
      run(++epoch);
    }
    // All islands have the same counts, and only the best of a rank can be the best of all.
    for (int rank = 0; rank < ranks_; ++rank) {
      kernel::Record other = leaders_[rank];
      other.fitness = lost;
      std::fill_n(records_.begin() + share(rank).first, share(rank).count(), other);
      records_[fittest_[rank]] = leaders_[rank];
    }
    return epoch;
  }

  void exchange_state(const std::function<void(std::string_view, std::span<char>)>& visit,
                      bool loads) override {
    visit("standings", {reinterpret_cast<char*>(&standing_), sizeof(standing_)});
    for (const Store store : {Store::records, Store::champions, Store::emigrants,
                              Store::emigrant_fitness, Store::genes, Store::fitness}) {
      const cuda::Layout layout = own_.layout(store);
      std::string bytes =
          loads ? std::string(layout.bytes * layout.halves * plan_.islands, '\0') : gather(store);
      visit(layout.name, bytes);
      if (loads) {
        scatter(store, bytes);
      }
    }
  }

  [[nodiscard]] const kernel::World& world() const override { return world_; }
  [[nodiscard]] Device device() const override { return Device::cuda; }

 private:
  [[nodiscard]] Share share(int rank) const {
    return {first_island(rank, ranks_, plan_.islands),
            first_island(rank + 1, ranks_, plan_.islands)};
  }

  /// The islands of a rank whose migrants some other rank needs.
  [[nodiscard]] Share senders(int rank) const {
    const Share own = share(rank);
    const Topology topology = plan_.migration.within;
    return topology == Topology::full
               ? own
               : Share{own.end - (topology == Topology::ring ? 1 : 0), own.end};
  }
  [[nodiscard]] Share sources(int rank) const {
    return plan_.migration.within == Topology::full ? Share{0, plan_.islands}
                                                    : senders((rank + ranks_ - 1) % ranks_);
  }

  [[nodiscard]] std::string_view entries(Store store, std::string_view bytes, int half,
                                         Share islands) const {
    const std::size_t each = own_.layout(store).bytes;
    return bytes.substr(each * (half * plan_.islands + islands.first), each * islands.count());
  }

  std::vector<std::string> round(Step step, const std::function<void(Writer&, int rank)>& write) {
    std::vector<std::string> orders(ranks_);
    for (int rank = 0; rank < ranks_; ++rank) {
      Writer order;
      write(order(step), rank);
      orders[rank] = std::move(order.bytes);
    }
    return berth_.post.round(Kind::gpu, std::move(orders),
                             [&](std::string_view order) { return own_.answer(Reader(order)); });
  }

  void run(u64 epoch) {
    const auto reports = round(Step::run, [&](Writer& order, int rank) {
      // Before the first epoch of this run, a GPU has all the migrants that there are.
      const Share from = under_way_ ? sources(rank) : Share{};
      order(epoch, from.first, senders(rank));
      for (std::size_t k = 0; k < migrant_stores.size(); ++k) {
        order(entries(migrant_stores.at(k), migrants_.at(k), 0, from));
      }
    });
    under_way_ = true;
    for (int rank = 0; rank < ranks_; ++rank) {
      Reader report(reports[rank]);
      report(fittest_[rank], leaders_[rank]);
      copy_bytes(report.next<std::string_view>(),
                 &champions_[champions_at(plan_, epoch, fittest_[rank])]);
      for (std::size_t k = 0; k < migrant_stores.size(); ++k) {
        const std::size_t each = own_.layout(migrant_stores.at(k)).bytes;
        copy_bytes(report.next<std::string_view>(), &migrants_.at(k)[each * senders(rank).first]);
      }
      const u64 before = plan_.generations_before(epoch);
      berth_.made[rank] += (plan_.generations_before(epoch + 1) + 1 -
                            std::max(plan_.first_generation, epoch == 0 ? 0 : before + 1)) *
                           plan_.population * share(rank).count();
    }
    if (plan_.judged) {
      kernel::Plan plan = plan_;
      kernel::World world = world_;
      plan.islands = ranks_;
      world.records = leaders_.data();
      kernel::judge<kernel::Serial<kernel::Scalar<double>>>(plan, world, epoch);
    }
  }

  std::string gather(Store store) {
    std::string bytes;
    for (int half = 0; half < own_.layout(store).halves; ++half) {
      for (const auto& part : round(Step::read, [&](Writer& order, int) { order(store, half); })) {
        bytes += part;
      }
    }
    return bytes;
  }

  void scatter(Store store, std::string_view bytes) {
    for (int half = 0; half < own_.layout(store).halves; ++half) {
      round(Step::write, [&](Writer& order, int rank) {
        const bool all = std::ranges::count(migrant_stores, store) > 0;
        const Share islands = all ? Share{0, plan_.islands} : share(rank);
        order(store, half, islands.first, entries(store, bytes, half, islands));
      });
    }
    if (store == Store::records) {
      copy_bytes(bytes, records_.data());
    } else if (store == Store::champions) {
      copy_bytes(bytes, champions_.data());
    }
  }

  Berth& berth_;
  Vessel own_;
  kernel::Plan plan_;
  int ranks_;
  std::vector<kernel::Record> records_;
  std::vector<double> champions_;
  std::vector<kernel::Record> leaders_;  ///< The record of each rank's best island,
  std::vector<int> fittest_;             ///< and its number.
  std::array<std::string, migrant_stores.size()> migrants_;
  bool under_way_ = false;
  kernel::Standing standing_;
  kernel::Verdict verdict_;
  kernel::World world_;
};

}  // namespace

std::unique_ptr<GpuBackend> make_squadron(Berth& berth, const Search& search) {
  const int ranks = std::min(berth.post.wire().ranks, search.plan.islands);
  return ranks > 1 ? std::make_unique<Squadron>(berth, search, ranks) : nullptr;
}

std::string Vessel::answer(Reader order) {
  const auto step = order.next<Step>();
  if (step == Step::open) {
    open(order);
    return {};
  }
  if (step == Step::run) {
    return run(order);
  }
  const auto store = order.next<Store>();
  const auto half = order.next<int>();
  if (step == Step::read) {
    return gpu_->read(store, half, share_);
  }
  const auto first = order.next<int>();
  gpu_->write(store, half, first, order.next<std::string_view>());
  return {};
}

void Vessel::open(Reader& order) {
  Job& job = berth_.job;
  order.next<Means>().check();
  Search search(engine_options(job.setting), {0, job.space.size()}, false);
  order(search.plan, share_);
  carry_founding(order, job.setting);
  const GpuModel model = job.problem.model()->gpu().value_or(GpuModel{});
  gpu_ = cuda::make_gpu_share(search, fused_job(job.setting, model, search.plan), share_, job.run);
}

std::string Vessel::run(Reader& order) {
  const auto epoch = order.next<u64>();
  const auto source = order.next<int>();
  const auto senders = order.next<Share>();
  for (const Store store : migrant_stores) {
    gpu_->write(store, epoch - 1, source, order.next<std::string_view>());
  }
  gpu_->run(epoch);
  std::vector<kernel::Record> records(share_.count());
  copy_bytes(gpu_->read(Store::records, epoch, share_), records.data());
  const auto leader = std::ranges::max_element(records, {}, &kernel::Record::fitness);
  const int fittest = share_.first + static_cast<int>(leader - records.begin());
  Writer report;
  report(fittest, *leader, gpu_->read(Store::champions, epoch, {fittest, fittest + 1}));
  for (const Store store : migrant_stores) {
    report(gpu_->read(store, epoch, senders));
  }
  return std::move(report.bytes);
}

}  // namespace skerry::ranks
