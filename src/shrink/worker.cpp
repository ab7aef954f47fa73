#include "shrink/worker.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>

#include "io/files.hpp"
#include "skerry/error.hpp"

namespace skerry::shrinking {
namespace {

namespace fs = std::filesystem;

constexpr int milliseconds_between_looks = 20;
constexpr double seconds_for_a_demand = 600;

Toolchain find_toolchain() {
  const char* given = std::getenv("SKERRY_LLVM");
  const fs::path folder = fs::absolute(
      given != nullptr
          ? fs::path(given)
          : fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/skerry");
  Toolchain found{folder / "skerry_llvm", folder / "libskerry_clang.so", folder / "clang"};
  for (const fs::path& part : {found.worker, found.plugin, found.clang}) {
    if (!fs::exists(part)) {
      throw Error(fmt::format(
          "this needs skerry's LLVM part, but there is no {}. Install LLVM 19, as in `apt install "
          "llvm-19-dev clang-19`, and build skerry from source; the wheel has no such part. If it "
          "is in another folder, name that in SKERRY_LLVM",
          part.string()));
    }
  }
  found.clang = fs::canonical(found.clang);
  return found;
}

bool send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = TEMP_FAILURE_RETRY(send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (sent < 0) {
      return false;
    }
    bytes.remove_prefix(sent);
  }
  return true;
}

}  // namespace

const Toolchain& Toolchain::get() {
  static const Toolchain toolchain = find_toolchain();
  return toolchain;
}

void Worker::start() {
  if (socket_) {
    return;
  }
  std::string program = Toolchain::get().worker;
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    io::fail_to("start", program);
  }
  io::Descriptor ours(ends[0]);
  const io::Descriptor theirs(ends[1]);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, theirs.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, theirs.get(), STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  // In a group of its own, so that it is there to finish the work after Ctrl-C.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const std::array<char*, 2> arguments{program.data(), nullptr};
  const int error =
      posix_spawn(&process_, program.c_str(), &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    io::fail_to("start", program, error);
  }
  socket_.emplace(std::move(ours));
}

void Worker::stop() {
  if (socket_) {
    socket_.reset();
    kill(-process_, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(process_, nullptr, 0));
  }
}

Reply Worker::ask(const Request& request, double timeout, const std::function<bool()>& halted) {
  start();
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(timeout);
  const auto lost = [&](std::string why) {
    stop();
    return Reply{.error = std::move(why)};
  };
  pollfd socket{socket_.value().get(), POLLIN, 0};  // NOLINT(*-optional-access): just started.
  if (!send_all(socket.fd, encode(request))) {
    return lost("LLVM crashed");
  }
  std::string line;
  while (!line.ends_with('\n')) {
    if (poll(&socket, 1, milliseconds_between_looks) > 0) {
      std::array<char, 1 << 16> chunk;  // NOLINT(*-member-init): written first.
      const ssize_t size = TEMP_FAILURE_RETRY(read(socket.fd, chunk.data(), chunk.size()));
      if (size <= 0) {
        return lost("LLVM crashed");
      }
      line.append(chunk.data(), size);
    } else if (std::chrono::steady_clock::now() > deadline || (halted && halted())) {
      return lost("LLVM took too long");
    }
  }
  return decode_reply(line);
}

Reply Worker::demand(const Request& request) {
  Reply reply = ask(request, seconds_for_a_demand);
  if (!reply.error.empty()) {
    throw Error(reply.error);
  }
  return reply;
}

void Crew::each(std::size_t jobs, const std::function<void(std::size_t, Worker&)>& work) {
  constexpr double nanoseconds_each = 1e9;  // Any job repays a thread.
  std::atomic<std::size_t> next = 0;
  run_.parallel(std::min(jobs, workers_.size()), nanoseconds_each,
                [&](std::size_t first, std::size_t /*end*/, int /*thread*/) {
                  for (std::size_t job = next++; job < jobs; job = next++) {
                    work(job, workers_[first]);
                  }
                });
}

}  // namespace skerry::shrinking
