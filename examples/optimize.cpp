// A pressure vessel of least cost, whose plates come in sixteenths of an inch (Sandgren, 1990).
#include <array>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <skerry/skerry.hpp>
#include <vector>

using skerry::Variable;

void design_a_vessel() {
  const skerry::Problem vessel(
      {Variable::integer(1, 99, 2), Variable::real(10, 200, 2)},
      [](skerry::Point x) {
        const double shell = x[0] / 16;
        const double head = x[1] / 16;
        const double radius = x[2];
        const double length = x[3];
        const double cost = 0.6224 * shell * radius * length + 1.7781 * head * radius * radius +
                            shell * shell * (3.1661 * length + 19.84 * radius);
        const double volume = std::numbers::pi * radius * radius * (length + 4 * radius / 3);
        return std::array{cost, 0.0193 * radius - shell, 0.00954 * radius - head, 1296000 - volume};
      },
      {.inequalities = 3});
  const skerry::OptimizeResult result = skerry::optimize(vessel, {.seed = 1});
  std::printf("cost %.2f\n", result.best().objectives[0]);
}

void ask_and_tell() {
  skerry::Optimizer optimizer(skerry::Problem({Variable::logarithmic(1e-6, 1)}),
                              {.stop = {.evaluations = 100}});
  while (!optimizer.ask().empty()) {
    std::vector<double> losses;
    for (const std::vector<double>& x : optimizer.ask()) {
      losses.push_back(std::pow(std::log10(x[0]) + 2, 2));
    }
    optimizer.tell(losses);
  }
  std::printf("rate %.4f\n", optimizer.result().best().x[0]);
}

int main() {
  design_a_vessel();
  ask_and_tell();
}
