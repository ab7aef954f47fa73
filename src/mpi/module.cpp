// No result is checked, because MPI by default ends all ranks on any error of its own.
#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <list>
#include <vector>

#include "mpi/wire.hpp"

namespace skerry::mpi {
namespace {

/// MPI counts in `int`, so a long message goes in pieces. A full piece says that more follows.
constexpr int piece = 1 << 30;

class World final : public Wire {
 public:
  World() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    meet_neighbours();
  }
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() override { MPI_Finalize(); }

  void send(int to, int tag, std::string bytes) override {
    Parcel& parcel = outgoing_.emplace_back(Parcel{std::move(bytes), {}});
    for (std::size_t at = 0; at <= parcel.bytes.size(); at += piece) {
      const auto size = static_cast<int>(std::min<std::size_t>(piece, parcel.bytes.size() - at));
      MPI_Isend(parcel.bytes.data() + at, size, MPI_BYTE, to, tag, MPI_COMM_WORLD,
                &parcel.requests.emplace_back());
    }
  }

  bool sending() override {
    outgoing_.remove_if([](Parcel& parcel) {
      int gone = 0;
      MPI_Testall(static_cast<int>(parcel.requests.size()), parcel.requests.data(), &gone,
                  MPI_STATUSES_IGNORE);
      return gone != 0;
    });
    return !outgoing_.empty();
  }

  std::optional<Message> poll() override {
    int found = 0;
    MPI_Status status;
    // A probe that finds nothing may still fetch what the next one finds.
    for (int tries = 0; tries < 2 && found == 0; ++tries) {
      MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &status);
    }
    if (found == 0) {
      sending();
      return std::nullopt;
    }
    Message message{status.MPI_SOURCE, status.MPI_TAG, {}};
    for (int size = piece; size == piece;) {
      MPI_Probe(message.from, message.tag, MPI_COMM_WORLD, &status);
      MPI_Get_count(&status, MPI_BYTE, &size);
      const std::size_t at = message.bytes.size();
      message.bytes.resize(at + size);
      MPI_Recv(message.bytes.data() + at, size, MPI_BYTE, message.from, message.tag, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
    }
    return message;
  }

 private:
  struct Parcel {
    std::string bytes;
    std::vector<MPI_Request> requests;
  };

  /// A launcher may bind several ranks to the same cores, or none to any.
  void meet_neighbours() {
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &machine);
    int neighbours = 0;
    MPI_Comm_rank(machine, &seat);
    MPI_Comm_size(machine, &neighbours);
    cpu_set_t own{};
    sched_getaffinity(0, sizeof(own), &own);
    std::vector<cpu_set_t> sets(neighbours);
    MPI_Allgather(&own, sizeof(own), MPI_BYTE, sets.data(), sizeof(own), MPI_BYTE, machine);
    MPI_Comm_free(&machine);
    int rivals = 0;
    for (cpu_set_t& set : sets) {
      CPU_AND(&set, &set, &own);
      rivals += CPU_COUNT(&set) > 0 ? 1 : 0;
    }
    cores = std::max(1, CPU_COUNT(&own) / std::max(1, rivals));
  }

  std::list<Parcel> outgoing_;
};

}  // namespace
}  // namespace skerry::mpi

/// Null if this MPI cannot be called from several threads in turn.
extern "C" skerry::mpi::Wire* skerry_mpi_connect_1() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  return provided >= MPI_THREAD_SERIALIZED ? new skerry::mpi::World : nullptr;
}
