#include "ranks/farm.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "ranks/packet.hpp"

namespace skerry::ranks {
namespace {

/// One core's work that repays a message, to a thread and to a GPU.
constexpr double nanoseconds_per_lot = 5e5;
constexpr double nanoseconds_per_gpu_lot = 1e7;

/// Heads an order and its answer.
struct Lot {
  Means means;
  int first = 0;
  int count = 0;
};

template <class Packet, class Value>
void carry_rows(Packet& packet, Value* rows, int height, std::size_t stride, int count) {
  for (int k = 0; k < height; ++k) {
    packet.raw(rows + k * stride, count * sizeof(double));
  }
}

/// The candidates in a lot: an even share, or less where that is much work.
int lot_size(const detail::Evaluator& evaluator, int count, int slots) {
  const auto enough = [&](double nanoseconds) {
    return static_cast<int>(std::min<double>(nanoseconds / evaluator.nanoseconds(), count)) + 1;
  };
  const int even = (count + slots - 1) / slots;
  if (evaluator.device() == Device::cuda) {
    return std::max(even, enough(nanoseconds_per_gpu_lot));
  }
  // A formula's widest block is two grains.
  const int grain = evaluator.grain(count, slots);
  return std::min(kernel::round_up(std::max(even, enough(nanoseconds_per_lot / 10)), grain),
                  kernel::round_up(enough(nanoseconds_per_lot), grain > 1 ? 2 * grain : 1));
}

/// Returns the candidates that were finished.
int accept(const Berth& berth, std::string_view answer, const detail::Trials<double>& trials,
           std::span<char> done) {
  Reader reader(answer);
  const auto lot = reader.next<Lot>();
  carry_rows(reader, trials.outputs + lot.first, berth.job.problem.goals().outputs(), trials.stride,
             lot.count);
  std::ranges::fill(done.subspan(lot.first, lot.count), 1);
  while (!reader.empty()) {
    std::vector<double> x;
    io::Reply reply;
    reader(x, reply.numbers, reply.failure, reply.seconds);
    berth.command->note(x, reply);
  }
  return lot.count;
}

}  // namespace

Hands::Hands(Berth& berth) : berth_(berth) {
  if (berth.command != nullptr && berth.post.wire().rank > 0) {
    berth.command->witness = [this](const std::vector<double>& x, const io::Reply& reply) {
      const std::scoped_lock lock(mutex_);
      runs_ += pack(x, reply.numbers, reply.failure, reply.seconds);
    };
  }
}

Hands::~Hands() {
  if (!idle()) {
    berth_.post.halted() = true;
  }
}

void Hands::take(std::string order) {
  const detail::Evaluator& evaluator = berth_.evaluator(Reader(order).next<Lot>().means);
  const std::scoped_lock lock(mutex_);
  if (std::ssize(threads_) < std::min(unfinished_ + 1, berth_.job.run.workers())) {
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }
  tasks_.push_back({&evaluator, std::move(order)});
  ++unfinished_;
  given_.notify_one();
}

void Hands::wait_for_room() {
  std::unique_lock lock(mutex_);
  finished_.wait(lock, [&] { return unfinished_ < berth_.job.run.workers(); });
}

bool Hands::idle() {
  const std::scoped_lock lock(mutex_);
  return unfinished_ == 0;
}

void Hands::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (given_.wait(lock, stop, [&] { return !tasks_.empty(); })) {
    const Task task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    berth_.post.answer([&] { return carry_out(task); });
    lock.lock();
    --unfinished_;
    finished_.notify_one();
  }
}

std::string Hands::carry_out(const Task& task) {
  const Problem& problem = berth_.job.problem;
  Reader reader(task.order);
  auto lot = reader.next<Lot>();
  const detail::Rows values(problem.size(), lot.count);
  const detail::Rows outputs(problem.goals().outputs(), lot.count);
  carry_rows(reader, values[0], values.rows(), values.stride(), lot.count);
  // A run that is called off at once still needs a result.
  if ((lot.first > 0 && berth_.job.run.must_halt()) ||
      !task.evaluator->here(trials_of(values, outputs, lot.count))) {
    lot.count = 0;
  }
  Writer answer;
  carry_rows(answer(lot), outputs[0], outputs.rows(), outputs.stride(), lot.count);
  const std::scoped_lock lock(mutex_);
  return answer.bytes + std::exchange(runs_, {});
}

bool farm_out(Berth& berth, Hands& hands, const detail::Evaluator& evaluator,
              const detail::Trials<double>& trials, std::span<char> done) {
  const bool on_gpu = evaluator.device() == Device::cuda;
  const std::vector<int> slots = on_gpu ? std::vector(berth.threads.size(), 1) : berth.threads;
  const int all_slots = std::reduce(slots.begin(), slots.end());
  const int size = lot_size(evaluator, trials.count, all_slots);
  if (evaluator.is_quick() || size >= trials.count) {
    return false;
  }
  const Means means = Means::of(evaluator.precision(), evaluator.device());
  std::vector<int> given(slots.size());
  int first = 0;
  int out = 0;
  // While there is plenty, a rank has a lot in hand, and so never waits for one.
  const auto give = [&](int rank) {
    while (first < trials.count && done[first] != 0) {
      first += size;
    }
    const bool plenty = !on_gpu && (trials.count - first) / size > all_slots;
    if (first >= trials.count || given[rank] >= slots[rank] + (plenty ? 1 : 0) ||
        (first > 0 && berth.job.run.must_halt())) {
      return false;
    }
    const Lot lot{means, first, std::min(size, trials.count - first)};
    Writer order;
    carry_rows(order(lot), trials.values + first, berth.job.problem.size(), trials.stride,
               lot.count);
    if (rank == 0) {
      hands.take(std::move(order.bytes));
    } else {
      berth.post.send(rank, Kind::evaluate, std::move(order.bytes));
    }
    first += size;
    ++given[rank];
    ++out;
    return true;
  };
  // Rank 0 is the last to be given any, as it has the others to see to.
  for (bool more = true; more;) {
    more = false;
    for (auto rank = std::ssize(slots); rank-- > 0;) {
      more = give(static_cast<int>(rank)) || more;
    }
  }
  while (out > 0) {
    const Letter letter = berth.post.receive(given[0] == 0);
    --given[letter.from];
    --out;
    give(letter.from);
    berth.made[letter.from] += accept(berth, letter.bytes, trials, done);
  }
  return true;
}

}  // namespace skerry::ranks
