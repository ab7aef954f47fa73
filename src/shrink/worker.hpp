// The processes that run LLVM for skerry.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>

#include "io/descriptor.hpp"
#include "shrink/messages.hpp"
#include "skerry/detail/run.hpp"

namespace skerry::shrinking {

/// The optional part of skerry that is linked to LLVM.
struct Toolchain {
  std::filesystem::path worker;
  std::filesystem::path plugin;
  std::filesystem::path clang;  ///< The one compiler that can load the plug-in.

  /// Throws if it is not installed.
  static const Toolchain& get();
};

/// A process that lives from one request to the next, and is replaced if it dies.
class Worker {
 public:
  Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  void start();

  /// A crash, a time-out or a halt is a reply with an error.
  Reply ask(const Request& request, double timeout, const std::function<bool()>& halted = {});
  /// For work that cannot fail unless the input is bad. An error is thrown.
  Reply demand(const Request& request);

 private:
  void stop();

  pid_t process_ = 0;
  std::optional<io::Descriptor> socket_;
};

/// A worker for each thread.
class Crew {
 public:
  explicit Crew(detail::Run& run) : run_(run), workers_(run.workers()) {}

  [[nodiscard]] int size() const { return run_.workers(); }
  Worker& first() { return workers_.front(); }

  /// Jobs are taken in order, each by the next worker to be free.
  void each(std::size_t jobs, const std::function<void(std::size_t job, Worker& worker)>& work);

 private:
  detail::Run& run_;
  std::vector<Worker> workers_;
};

}  // namespace skerry::shrinking
