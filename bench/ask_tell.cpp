// The default search for a function that only Python can call.
#include <cstdint>
#include <skerry/optimize.hpp>
#include <vector>

/// Takes points one after another, and gives their values. Returning false ends the search.
using Evaluate = bool (*)(const double* points, int count, double* values);

extern "C" void minimize(int size, double bound, std::uint64_t evaluations, std::uint64_t seed,
                         Evaluate evaluate) {
  using namespace skerry;
  Optimizer optimizer(Problem({Variable::real(-bound, bound, size)}),
                      {.seed = seed, .threads = 1, .stop = {.evaluations = evaluations}});
  for (bool going = true; going && !optimizer.ask().empty();) {
    std::vector<double> points;
    for (const auto& point : optimizer.ask()) {
      points.insert(points.end(), point.begin(), point.end());
    }
    std::vector<double> values(optimizer.ask().size());
    going = evaluate(points.data(), static_cast<int>(values.size()), values.data());
    optimizer.tell(values);
  }
}
