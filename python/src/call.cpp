#include "call.hpp"

#include <chrono>
#include <exception>
#include <utility>

namespace skerry::python {

void check_signals() {
  if (PyErr_CheckSignals() != 0) {
    throw nb::python_error();
  }
}

void Call::run(const Task& work) {
  caller_ = std::this_thread::get_id();
  const std::vector<nb::object> kept = std::move(kept_);
  WithoutGil released;
  released_ = &released;
  evaluates_python ? work() : attend(work);
}

/// The work gets a thread of its own, so that this one is free to run signal handlers.
void Call::attend(const Task& work) {
  constexpr std::chrono::milliseconds between_looks(20);
  bool finished = false;
  std::exception_ptr failure;
  std::thread worker([&] {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    finished = true;
    changed_.notify_all();
  });
  for (std::unique_lock lock(mutex_); !finished;) {
    if (!changed_.wait_for(lock, between_looks, [&] { return finished || waiting_ != nullptr; })) {
      attempt(check_signals);
    } else if (waiting_ != nullptr) {
      attempt(*std::exchange(waiting_, nullptr));
      changed_.notify_all();
    }
  }
  worker.join();
  if (failure) {
    std::rethrow_exception(failure);
  }
}

void Call::in_python(const Task& task) {
  if (std::this_thread::get_id() == caller_) {
    attempt(task);
    return;
  }
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return waiting_ == nullptr; });
  waiting_ = &task;
  changed_.notify_all();
  changed_.wait(lock, [&] { return waiting_ != &task; });
}

void Call::attempt(const Task& task) {
  if (interrupt) {
    return;
  }
  released_->briefly_with([&] {
    try {
      unless_exiting(std::cref(task));
    } catch (const nb::python_error& error) {
      error_ = nb::borrow(error.value());
      interrupt = true;
    }
  });
}

nb::object Call::take_error() { return error_.is_valid() ? std::move(error_) : nb::none(); }

}  // namespace skerry::python
