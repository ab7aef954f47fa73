#include "io/warden.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <csignal>
#include <string_view>

namespace skerry::io {
namespace {

constexpr int lifeline = 3;

/// Keeps only the streams and the lifeline, as 0 to 3. Another program's pipe must not stay open.
void keep_own_files(const Charge& charge) {
  std::array kept{charge.streams[0], charge.streams[1], charge.streams[2], charge.lifeline};
  for (int& file : kept) {
    // Only those in the way are copied, as there may be no number to spare.
    file = file > lifeline ? file : fcntl(file, F_DUPFD, lifeline + 1);
  }
  for (int number = 0; number <= lifeline; ++number) {
    dup2(kept[number], number);
  }
  closefrom(lifeline + 1);
  fcntl(lifeline, F_SETFD, FD_CLOEXEC);
}

[[noreturn]] void become_program(const Charge& charge) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  static_cast<void>(signal(SIGPIPE, SIG_DFL));
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (chdir(charge.folder) == 0) {
    execvp(charge.arguments[0], charge.arguments);
  }
  const Verdict verdict{errno};
  send(lifeline, &verdict, sizeof(verdict), MSG_NOSIGNAL);
  _exit(1);
}

/// Until the program ends or the lifeline does. It stays a zombie, so that its number stays its
/// own.
void watch(pid_t program) {
  sigset_t deaths;
  sigemptyset(&deaths);
  sigaddset(&deaths, SIGCHLD);
  std::array<pollfd, 2> files{
      {{lifeline, POLLIN, 0}, {signalfd(-1, &deaths, SFD_NONBLOCK), POLLIN, 0}}};
  while (files[0].revents == 0) {
    siginfo_t ended{};
    if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid == program) {
      return;
    }
    if (ended.si_pid != 0) {
      waitpid(ended.si_pid, nullptr, 0);
    } else if (signalfd_siginfo heard{}; read(files[1].fd, &heard, sizeof(heard)) < 0) {
      poll(files.data(), files.size(), -1);
    }
  }
}

pid_t number_in(std::string_view text) {
  pid_t number = 0;
  std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), number);
  return number;
}

/// Whether there was any that could be killed. `waitid` answers only for one's own children.
bool kill_children() {
  bool any = false;
  const int processes = open("/proc", O_RDONLY | O_DIRECTORY);
  alignas(dirent64) std::array<char, 1 << 13> entries{};
  for (ssize_t size = 0; (size = getdents64(processes, entries.data(), entries.size())) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(entries.data() + at);
      const pid_t process = number_in(entry->d_name);
      siginfo_t state{};
      if (process > 0 && waitid(P_PID, process, &state, WEXITED | WNOHANG | WNOWAIT) == 0) {
        any = kill(process, SIGKILL) == 0 || any;
      }
      at += entry->d_reclen;
    }
  }
  close(processes);
  return any;
}

/// Those that left the program's group come to the warden as their parents die.
void clear_up() {
  for (pid_t ended = 0; (ended = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (ended == 0 && !(kill_children() && wait(nullptr) > 0)) {
      return;
    }
  }
}

}  // namespace

void be_warden(const Charge& charge) {
  // Its own session and name, so that signals meant for this process, by group or name, miss it.
  setsid();
  prctl(PR_SET_NAME, "warden");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  static_cast<void>(signal(SIGCHLD, SIG_DFL));
  keep_own_files(charge);
  const pid_t program = _Fork();
  if (program == 0) {
    become_program(charge);
  }
  Verdict verdict{program < 0 ? errno : 0};
  if (program > 0) {
    watch(program);
    kill(program, SIGKILL);
    kill(-program, SIGKILL);
    waitpid(program, &verdict.status, 0);
    clear_up();
  }
  send(lifeline, &verdict, sizeof(verdict), MSG_NOSIGNAL);
  _exit(0);
}

}  // namespace skerry::io
