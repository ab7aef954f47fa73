// The long co-evolution of the tariff game, through each of the two C++ interfaces.
// usage: bench_lambdas game|genome cpu|cuda
#include <cmath>
#include <cstdio>
#include <skerry/skerry.hpp>
#include <string_view>

namespace bench {

using namespace skerry;

constexpr int islands = 10;
constexpr int population = 500;
constexpr int generations = 100'000;

void print(const Summary& summary, double first, double second) {
  std::printf(R"({"seconds": %g, "startup_seconds": %g, "error": %g})"
              "\n",
              summary.seconds, summary.startup_seconds,
              std::fmax(std::fabs(first - 4), std::fabs(second - 6)));
}

void as_game(Device device) {
  const Game tariff(
      Player({0, 20}, [] __host__ __device__(Variables t) { return -t[0] * (t[0] - t[1] - 2); }),
      Player({0, 20}, [] __host__ __device__(Variables t) { return -t[1] * (t[1] - t[0] - 8); }));
  const NashResult result = nash(tariff, {.device = device,
                                          .method = Method::coevolution,
                                          .islands = islands,
                                          .population = population,
                                          .stop = {.generations = generations}});
  print(result, result.profile[0], result.profile[1]);
}

void as_genome(Device device) {
  const auto result = evolve(
      {.device = device,
       .kingdoms = 2,
       .islands = islands,
       .population = population,
       .stop = {.generations = generations}},
      [] __host__ __device__(Island, Random & random) { return random.uniform(0, 20); },
      [] __host__ __device__(Island at, const double& t, Rivals<double> rivals, Random&) {
        return -t * (t - rivals[1 - at.kingdom] - (at.kingdom == 0 ? 2 : 8));
      },
      [] __host__ __device__(Island, double& t, Random& random) {
        const double step = random.uniform(-1, 1);
        t += step * (1U << random.below(30)) * 0x1p-28;
      },
      [] __host__ __device__(Island, const double& a, const double& b, Random&) {
        return (a + b) / 2;
      });
  print(result, result.best(0), result.best(1));
}

}  // namespace bench

int main(int argc, char** argv) {
  if (argc != 3) {
    return 2;
  }
  const auto device =
      std::string_view(argv[2]) == "cuda" ? skerry::Device::cuda : skerry::Device::cpu;
  (std::string_view(argv[1]) == "game" ? bench::as_game : bench::as_genome)(device);
}
