// All that skerry needs of MPI. It is in a module of its own, so that nothing else links to MPI.
#pragma once

#include <optional>
#include <string>

namespace skerry::mpi {

struct Message {
  int from = 0;
  int tag = 0;
  std::string bytes;
};

/// For one thread at a time. Messages from one rank to another keep their order.
class Wire {
 public:
  virtual ~Wire() = default;

  /// Returns at once. The message moves on while `poll` or `sending` is called.
  virtual void send(int to, int tag, std::string bytes) = 0;
  virtual bool sending() = 0;
  virtual std::optional<Message> poll() = 0;

  int rank = 0;
  int ranks = 1;
  int seat = 0;   ///< Its place among the ranks of its machine.
  int cores = 1;  ///< Its share of those that it may run on.
};

/// The module's one function, which starts MPI. Its name changes whenever this file does.
using Connect = Wire*();
inline constexpr const char* connect_name = "skerry_mpi_connect_1";

}  // namespace skerry::mpi
