#include "io/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <system_error>
#include <vector>

#include "io/descriptor.hpp"
#include "io/nursery.hpp"
#include "io/warden.hpp"
#include "skerry/error.hpp"

namespace skerry::io {
namespace {

using End = Finished::End;

constexpr int milliseconds_between_looks = 20;
constexpr std::size_t kept_bytes = std::size_t{1} << 20;

/// Running out of files or processes is no fault of the candidate's, so it ends the search.
void require(bool done) {
  if (!done) {
    throw Error("cannot start the command: " + std::generic_category().message(errno) +
                "; try fewer threads");
  }
}

struct Channel {
  Descriptor ours;
  Descriptor theirs;
};

Channel open_channel(bool both_ways) {
  std::array<int, 2> ends{};
  require((both_ways ? socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data())
                     : pipe2(ends.data(), O_CLOEXEC)) == 0);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

/// Adds what is there to the end of `text`, and drops its start if it is long. 0 is the end.
std::size_t read_some(int file, std::string& text) {
  std::array<char, 1 << 16> chunk;  // NOLINT(*-member-init): written first.
  const ssize_t size =
      std::max<ssize_t>(0, TEMP_FAILURE_RETRY(read(file, chunk.data(), chunk.size())));
  text.append(chunk.data(), size);
  if (text.size() > 2 * kept_bytes) {
    text.erase(0, text.size() - kept_bytes);
  }
  return size;
}

pid_t fork_warden(const Charge& charge) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t warden = _Fork();
  if (warden == 0) {
    be_warden(charge);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  require(warden > 0);
  return warden;
}

/// A program under its warden. Both are gone when this ends.
class Process {
 public:
  Process(std::span<const std::string> arguments, const std::filesystem::path& folder,
          std::string_view input) {
    // A file and not a pipe, so that it does not matter whether or when the program reads it.
    const Descriptor given(memfd_create("candidate", MFD_CLOEXEC));
    require(given.get() >= 0 && given.write(input) && lseek(given.get(), 0, SEEK_SET) == 0);
    std::vector<char*> pointers(arguments.size() + 1);
    std::ranges::transform(arguments, pointers.begin(),
                           [](const std::string& text) { return const_cast<char*>(text.c_str()); });
    const Charge charge{pointers.data(),
                        folder.c_str(),
                        {given.get(), output_.theirs.get(), errors_.theirs.get()},
                        lifeline_.theirs.get()};
    if (has_nursery()) {
      require(hand_to_nursery(charge));
    } else {
      warden_ = fork_warden(charge);
    }
    for (Channel* channel : {&output_, &errors_, &lifeline_}) {
      channel->theirs.close();
    }
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  ~Process() {
    shutdown(lifeline_.ours.get(), SHUT_WR);
    if (warden_ > 0) {
      TEMP_FAILURE_RETRY(waitpid(warden_, nullptr, 0));
    } else {
      for (std::string rest; read_some(lifeline_.ours.get(), rest) > 0;) {
      }
    }
  }

  /// Collects what it prints for a moment. True once it has ended and there is nothing more.
  bool listen(Finished& so_far) {
    std::array<pollfd, 3> files{{{output_.ours.get(), POLLIN, 0},
                                 {errors_.ours.get(), POLLIN, 0},
                                 {lifeline_.ours.get(), POLLIN, 0}}};
    poll(files.data(), files.size(), milliseconds_between_looks);
    const std::size_t before = printed_;
    printed_ += files[0].revents != 0 ? read_some(files[0].fd, so_far.output) : 0;
    printed_ += files[1].revents != 0 ? read_some(files[1].fd, so_far.errors) : 0;
    over_ = files[2].revents != 0;
    // The last words may have come between the looks at the pipes and at the lifeline.
    return printed_ == before && over_ && std::exchange(drained_, true);
  }

  [[nodiscard]] std::size_t printed() const { return printed_; }
  [[nodiscard]] bool over() const { return over_; }

  [[nodiscard]] Verdict verdict() const {
    Verdict verdict{.status = SIGKILL};  // Unless the warden lived to say otherwise.
    recv(lifeline_.ours.get(), &verdict, sizeof(verdict), MSG_DONTWAIT);
    return verdict;
  }

 private:
  Channel output_ = open_channel(false);
  Channel errors_ = open_channel(false);
  Channel lifeline_ = open_channel(true);
  pid_t warden_ = 0;
  std::size_t printed_ = 0;
  bool over_ = false;
  bool drained_ = false;
};

}  // namespace

Finished run_process(std::span<const std::string> arguments, const std::filesystem::path& folder,
                     std::string_view input, double timeout, const std::function<bool()>& halted) {
  const auto start = std::chrono::steady_clock::now();
  Finished finished;
  const auto ended = [&](End end, int code = 0) {
    finished.end = end;
    finished.code = code;
    return std::move(finished);
  };
  Process process(arguments, folder, input);
  while (!process.listen(finished)) {
    if (process.printed() > max_printed_bytes) {
      return ended(End::flooded);
    }
    if (!process.over() && halted()) {
      return ended(End::halted);
    }
    if (!process.over() &&
        std::chrono::steady_clock::now() - start > std::chrono::duration<double>(timeout)) {
      return ended(End::timed_out);
    }
  }
  const auto [error, status] = process.verdict();
  if (error != 0) {
    return ended(End::unstarted, error);
  }
  return WIFEXITED(status) ? ended(End::exited, WEXITSTATUS(status))
                           : ended(End::killed, WTERMSIG(status));
}

}  // namespace skerry::io
