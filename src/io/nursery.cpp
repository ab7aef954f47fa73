#include "io/nursery.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <string>
#include <system_error>
#include <vector>

#include "io/descriptor.hpp"
#include "skerry/error.hpp"

namespace skerry::io {
namespace {

int door = -1;

/// The three streams, the lifeline, and a file of the folder and arguments, each ended by a 0.
using Files = std::array<int, 5>;

/// A message that carries open files.
struct Parcel {
  Parcel() = default;
  Parcel(const Parcel&) = delete;
  Parcel& operator=(const Parcel&) = delete;
  ~Parcel() = default;

  struct Rights {
    std::size_t length = CMSG_LEN(sizeof(Files));
    int level = SOL_SOCKET;
    int type = SCM_RIGHTS;
    Files files{};
  } rights;
  char byte = 0;
  iovec body{&byte, 1};
  msghdr header{nullptr, 0, &body, 1, &rights, sizeof(rights), 0};
};
static_assert(offsetof(Parcel::Rights, files) == CMSG_LEN(0) &&
              sizeof(Parcel::Rights) == CMSG_SPACE(sizeof(Files)));

[[noreturn]] void raise_warden(const Files& files) {
  std::string text(lseek(files[4], 0, SEEK_END), '\0');
  if (pread(files[4], text.data(), text.size(), 0) != std::ssize(text)) {
    _exit(1);
  }
  std::vector<char*> words;
  for (std::size_t at = 0; at < text.size(); at = text.find('\0', at) + 1) {
    words.push_back(&text[at]);
  }
  words.push_back(nullptr);
  be_warden({&words[1], words[0], {files[0], files[1], files[2]}, files[3]});
}

[[noreturn]] void be_nursery(int socket) {
  prctl(PR_SET_NAME, "nursery");
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  static_cast<void>(signal(SIGCHLD, SIG_IGN));
  // A launcher waits for a rank's streams to close.
  dup2(socket, 0);
  closefrom(1);
  for (;;) {
    Parcel parcel;
    if (TEMP_FAILURE_RETRY(recvmsg(0, &parcel.header, 0)) <= 0) {
      _exit(0);
    }
    const Files& files = parcel.rights.files;
    const pid_t warden = fork();
    if (warden == 0) {
      raise_warden(files);
    }
    if (const Verdict verdict{errno}; warden < 0) {
      send(files[3], &verdict, sizeof(verdict), MSG_NOSIGNAL);
    }
    std::ranges::for_each(files, close);
  }
}

}  // namespace

void open_nursery(const std::function<void()>& prepare) {
  std::array<int, 2> ends{};
  const pid_t nursery =
      socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) == 0 ? fork() : -1;
  if (nursery < 0) {
    throw Error("cannot start a process: " + std::generic_category().message(errno));
  }
  if (nursery == 0) {
    prepare();
    be_nursery(ends[1]);
  }
  close(ends[1]);
  door = ends[0];
}

bool has_nursery() { return door >= 0; }

bool hand_to_nursery(const Charge& charge) {
  std::string text = std::string(charge.folder) + '\0';
  for (char* const* argument = charge.arguments; *argument != nullptr; ++argument) {
    text.append(*argument).push_back('\0');
  }
  const Descriptor words(memfd_create("arguments", MFD_CLOEXEC));
  Parcel parcel;
  const auto [input, output, errors] = charge.streams;
  parcel.rights.files = {input, output, errors, charge.lifeline, words.get()};
  return words.get() >= 0 && words.write(text) &&
         TEMP_FAILURE_RETRY(sendmsg(door, &parcel.header, MSG_NOSIGNAL)) > 0;
}

}  // namespace skerry::io
