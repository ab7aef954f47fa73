// Letting go of the GIL and taking it back.
#pragma once

#include <cxxabi.h>
#include <unistd.h>

#include "module.hpp"

namespace skerry::python {

/// An interpreter that is shutting down ends any other thread that asks for the GIL, by unwinding
/// its stack, which would abort the process. Such a thread waits here for the end, as it does by
/// itself from Python 3.14 on.
template <class F>
auto unless_exiting(F may_take_gil) {
  try {
    return may_take_gil();
  } catch (const abi::__forced_unwind&) {
    for (;;) {
      pause();
    }
  }
}

class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() { take(); }

  /// On the thread that made it.
  template <class F>
  void briefly_with(F task) {
    take();
    const WithGil held{*this};
    task();
  }

 private:
  struct WithGil {
    WithoutGil& owner;

    ~WithGil() { owner.state_ = PyEval_SaveThread(); }
  };

  void take() {
    unless_exiting([&] { PyEval_RestoreThread(state_); });
  }

  PyThreadState* state_ = PyEval_SaveThread();
};

}  // namespace skerry::python
