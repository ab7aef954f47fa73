// Differential evolution down Rosenbrock's valley, in ten real variables.
#include <cstdio>
#include <skerry/skerry.hpp>
#include <vector>

int main() {
  const auto fitness = [] __host__ __device__(skerry::Island, skerry::Variables x,
                                              skerry::Random&) {
    double cost = 0;
    for (int k = 1; k < x.size(); ++k) {
      const double across = x[k] - x[k - 1] * x[k - 1];
      cost += 100 * across * across + (1 - x[k - 1]) * (1 - x[k - 1]);
    }
    return -cost;
  };
  const skerry::Options options{.population = 64,
                                .algorithm = skerry::Algorithm::differential,
                                .stop = {.generations = 20'000, .target = -1e-16}};

  const auto result =
      skerry::evolve_reals(options, std::vector<skerry::Bounds>(10, {-5, 5}), fitness);

  std::printf("x = (%.6f, ..., %.6f)\n", result.best().front(), result.best().back());
}
