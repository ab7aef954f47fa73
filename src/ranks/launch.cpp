#include "ranks/launch.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <thread>
#include <vector>

#include "io/nursery.hpp"
#include "skerry/error.hpp"

namespace skerry::ranks {
namespace {

struct Launcher {
  const char* ranks;
  const char* rank;
};

/// Open MPI's, MPICH's and Slurm's. Slurm is last, as the others may run within one of its steps.
constexpr std::array<Launcher, 3> launchers{{{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                                             {"PMI_SIZE", "PMI_RANK"},
                                             {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}}};

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

int number(const char* name) {
  const std::string_view text = variable(name);
  int value = 0;
  std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), value);
  return value;
}

const Launcher* launcher() {
  const auto* found =
      std::ranges::find_if(launchers, [](Launcher each) { return number(each.ranks) > 0; });
  return found == launchers.end() || variable("SKERRY_MPI") == "off" ? nullptr : found;
}

void forget_launcher() {
  constexpr std::array prefixes{"OMPI_", "ORTE_",  "PRTE_",     "PMIX_",
                                "PMI_",  "HYDRA_", "MPI_LOCAL", "SLURM_STEP_NUM_TASKS="};
  std::vector<std::string> names;
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (std::ranges::any_of(prefixes, [&](const char* start) { return text.starts_with(start); }) &&
        !text.starts_with("OMPI_ALLOW_RUN_AS_ROOT")) {
      names.emplace_back(text.substr(0, text.find('=')));
    }
  }
  for (const std::string& name : names) {
    unsetenv(name.c_str());
  }
}

std::unique_ptr<mpi::Wire> connect(int ranks) {
  std::filesystem::path path = variable("SKERRY_MPI");
  if (path.empty()) {
    path = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() /
           "lib/skerry/libskerry_mpi.so";
  }
  // Global, because the plug-ins of MPI look there for its symbols.
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* function = module != nullptr ? dlsym(module, mpi::connect_name) : nullptr;
  if (function == nullptr) {
    throw Error(fmt::format(
        "this is one of {} ranks, but skerry's MPI module does not load ({}). Install MPI, as in "
        "`apt install libopenmpi-dev`, and build skerry from source; the wheel has no such module. "
        "For copies that each work alone, set SKERRY_MPI=off",
        ranks, dlerror()));
  }
  std::unique_ptr<mpi::Wire> wire(reinterpret_cast<mpi::Connect*>(function)());
  if (!wire) {
    throw Error("this MPI lacks MPI_THREAD_SERIALIZED; build skerry with one that has it");
  }
  if (wire->ranks != ranks) {
    throw Error(fmt::format(
        "{} ranks were started, but MPI sees {}: use the mpirun of the MPI that skerry was built "
        "with, or srun --mpi=pmix. For copies that each work alone, set SKERRY_MPI=off",
        ranks, wire->ranks));
  }
  return wire;
}

}  // namespace

bool launched() { return launcher() != nullptr; }

std::unique_ptr<mpi::Wire> join() {
  const Launcher* found = launcher();
  if (found == nullptr) {
    return nullptr;
  }
  io::open_nursery(forget_launcher);
  try {
    const int ranks = number(found->ranks);
    return ranks > 1 ? connect(ranks) : nullptr;
  } catch (const Error&) {
    // If rank 0 has the same to say, the launcher ends the others before they repeat it.
    std::this_thread::sleep_for(std::chrono::seconds(number(found->rank) > 0 ? 5 : 0));
    throw;
  }
}

}  // namespace skerry::ranks
