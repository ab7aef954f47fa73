// One call from Python into the engine, which works without the GIL.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "gil.hpp"

namespace skerry::python {

/// All Python code runs on the thread that made the call, as thread-local state and signals need.
/// Its first exception ends the search as Ctrl-C would, and so leaves the best so far.
class Call {
 public:
  using Task = std::function<void()>;

  /// Owns an object until `run` ends. A traceback may hold the call for longer, and the collector
  /// could not see a cycle that led through it.
  nb::handle keep(nb::object object) { return kept_.emplace_back(std::move(object)); }

  /// Does `work` with the GIL released.
  void run(const Task& work);
  /// For `work`: does `task` with the GIL, unless there has been an exception.
  void in_python(const Task& task);

  /// That exception, or None.
  nb::object take_error();

  std::atomic<bool> interrupt = false;
  /// Whether `work` is for ever calling Python, which then looks for signals by itself.
  bool evaluates_python = false;

 private:
  void attempt(const Task& task);
  void attend(const Task& work);

  std::thread::id caller_;
  WithoutGil* released_ = nullptr;
  std::vector<nb::object> kept_;
  nb::object error_;
  std::mutex mutex_;
  std::condition_variable changed_;
  const Task* waiting_ = nullptr;
};

void check_signals();

}  // namespace skerry::python
