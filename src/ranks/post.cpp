#include "ranks/post.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <utility>

#include "skerry/error.hpp"

namespace skerry::ranks {
namespace {

using namespace std::chrono_literals;

// MPI itself would wait by spinning, on a core that an evaluation needs. Sleeps here are a small
// share of the wait so far.
constexpr std::chrono::nanoseconds longest_spin = 2ms;
constexpr std::chrono::nanoseconds shortest_sleep = 100us;
constexpr std::chrono::nanoseconds longest_sleep = 5ms;
constexpr int waits_per_sleep = 32;
constexpr auto between_looks = 20ms;

}  // namespace

Post::Post(std::unique_ptr<mpi::Wire> wire, std::atomic<bool>& halted)
    : wire_(std::move(wire)), halted_(halted), lookout_([this](const std::stop_token& stop) {
        std::condition_variable_any never;
        Lock lock(mutex_);
        while (!never.wait_for(lock, stop, between_looks, [&] { return stop.stop_requested(); })) {
          collect();
        }
      }) {}

Post::~Post() {
  lookout_ = {};
  out_of_time = nullptr;
  if (wire_->rank > 0) {
    spread_ = true;
    send(0, Kind::farewell);
  } else {
    spread_halt();
    for (int rank = 1; rank < wire_->ranks; ++rank) {
      send(rank, Kind::dismiss);
    }
    for (int left = wire_->ranks - 1; left > 0;) {
      left -= next(true).kind == Kind::farewell ? 1 : 0;
    }
  }
  Lock lock(mutex_);
  wait_until(lock, true, [&] { return !wire_->sending(); });
}

void Post::spread_halt() {
  if (std::exchange(spread_, true)) {
    return;
  }
  if (wire_->rank > 0) {
    wire_->send(0, static_cast<int>(Kind::halt), {});
  }
  for (int rank = 1; wire_->rank == 0 && rank < wire_->ranks; ++rank) {
    wire_->send(rank, static_cast<int>(Kind::halt), {});
  }
}

void Post::collect() {
  while (auto message = wire_->poll()) {
    const auto kind = static_cast<Kind>(message->tag);
    if (kind == Kind::halt) {
      halted_ = true;
      spread_ = spread_ || wire_->rank > 0;
    } else {
      inbox_.push_back({message->from, kind, std::move(message->bytes)});
      news_.notify_all();
    }
    active_at_ = Clock::now();
  }
  if (halted_) {
    spread_halt();
  }
}

void Post::wait_until(Lock& lock, bool idle, const std::function<bool()>& ready) {
  for (collect(); !ready(); collect()) {
    if (out_of_time && out_of_time()) {
      spread_halt();
    }
    const std::chrono::nanoseconds waited = Clock::now() - active_at_;
    if (idle && waited < longest_spin) {
      lock.unlock();
      std::this_thread::yield();
      lock.lock();
    } else {
      news_.wait_for(lock, std::clamp(waited / waits_per_sleep, shortest_sleep, longest_sleep));
    }
  }
}

void Post::send(int to, Kind kind, std::string bytes) {
  {
    const Lock lock(mutex_);
    if (to == wire_->rank) {
      inbox_.push_back({to, kind, std::move(bytes)});
    } else {
      wire_->send(to, static_cast<int>(kind), std::move(bytes));
    }
    active_at_ = Clock::now();
  }
  news_.notify_all();
}

void Post::answer(const std::function<std::string()>& work) {
  attempt([&] { send(0, Kind::answer, work()); });
}

void Post::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    send(0, Kind::failure, "out of memory: use fewer or smaller islands, or more machines");
  } catch (const std::exception& error) {
    send(0, Kind::failure, error.what());
  }
}

Letter Post::next(bool idle) {
  Lock lock(mutex_);
  if (inbox_.empty()) {
    wait_until(lock, idle, [&] { return !inbox_.empty(); });
  }
  Letter letter = std::move(inbox_.front());
  inbox_.pop_front();
  return letter;
}

Letter Post::receive(bool idle) {
  Letter letter = next(idle);
  if (letter.kind == Kind::failure) {
    throw Error(letter.from == 0 ? letter.bytes
                                 : fmt::format("rank {}: {}", letter.from, letter.bytes));
  }
  return letter;
}

std::vector<std::string> Post::round(Kind kind, std::vector<std::string> orders,
                                     const std::function<std::string(std::string_view)>& own) {
  const auto ranks = static_cast<int>(orders.size());
  for (int rank = 1; rank < ranks; ++rank) {
    send(rank, kind, std::move(orders[rank]));
  }
  {
    // A long message stands still while this rank is at its own work.
    Lock lock(mutex_);
    wait_until(lock, true, [&] { return !wire_->sending(); });
  }
  std::vector<std::string> answers(ranks);
  answers[0] = own(orders[0]);
  {
    const Lock lock(mutex_);
    active_at_ = Clock::now();
  }
  for (int left = ranks - 1; left > 0; --left) {
    Letter letter = receive(true);
    answers[letter.from] = std::move(letter.bytes);
  }
  return answers;
}

}  // namespace skerry::ranks
