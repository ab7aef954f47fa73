// The tariff game as two payoff lambdas. nvcc builds the same file for the GPU.
#include <cstdio>
#include <skerry/skerry.hpp>

int main() {
  using skerry::Player;
  using skerry::Variables;
  const skerry::Game tariff(
      Player({0, 20}, [] __host__ __device__(Variables t) { return -t[0] * (t[0] - t[1] - 2); }),
      Player({0, 20}, [] __host__ __device__(Variables t) { return -t[1] * (t[1] - t[0] - 8); }));
  const skerry::NashResult result = skerry::nash(tariff);

  std::printf("tariffs (%.6g, %.6g)\n", result.profile[0], result.profile[1]);
  return result.equilibrium ? 0 : 1;
}
