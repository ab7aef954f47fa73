// `optimize` and `Optimizer`.
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <mutex>

#include "arrays.hpp"
#include "call.hpp"
#include "cuda/array_model.hpp"
#include "io/point_json.hpp"
#include "options.hpp"
#include "present/optimize.hpp"

namespace skerry::python {
namespace {

using detail::ProblemFile;

/// It has no model, so that a result keeps none of the caller's functions alive.
struct Setup {
  Setup(const ProblemFile& given, present::OptimizeRequest its_request)
      : request(std::move(its_request)), file(given) {
    file.problem = Problem(given.problem.variables(), given.problem.goals());
    file.problem.title = given.problem.title;
    file.problem.objectives = given.problem.objectives;
    if (cuda::ArrayModel::of(given.problem) != nullptr) {
      cuda::fill_the_gpu(given.problem, request.options);
    }
  }

  present::OptimizeRequest request;
  ProblemFile file;
};

struct Answer {
  std::shared_ptr<const Setup> setup;
  OptimizeResult result;
  std::vector<report::Point> history{};

  [[nodiscard]] present::OptimizeOutcome outcome() const {
    return {setup->request, setup->file, result};
  }

  [[nodiscard]] nb::object table(std::vector<double> Solution::* part, int width) const {
    const Numbers rows = Numbers::empty(result.solutions.size(), width);
    for (std::size_t i = 0; i < result.solutions.size(); ++i) {
      std::ranges::copy(result.solutions[i].*part, rows.row(i).begin());
    }
    return rows.array();
  }

  [[nodiscard]] nb::dict keys() const {
    const Problem& problem = setup->file.problem;
    const Goals& goals = problem.goals();
    nb::dict keys = summary_of(result, setup->request.options.seed);
    keys["x"] = table(&Solution::x, problem.size());
    keys["fun"] = table(&Solution::objectives, goals.objectives);
    keys["excess"] = table(&Solution::constraints, goals.inequalities + goals.equalities);
    keys["inequalities"] = goals.inequalities;
    keys["feasible"] = result.feasible();
    keys["knee"] = result.knee;
    keys["algorithm"] = name(result.algorithm);
    keys["resumed"] = result.resumed;
    keys["failures"] = result.failures;
    keys["failure"] = text_of(result.failure);
    return keys;
  }
};

/// `callback` gets an answer whenever there has been a generation, and returns whether to stop.
Answer search(Call& call, const ProblemFile& file, const nb::dict& keywords,
              const nb::object& callback) {
  Answer answer{std::make_shared<Setup>(file, optimize_request(keywords)), {}};
  OptimizeOptions options = answer.setup->request.options;
  options.stop.interrupt = &call.interrupt;
  const bool watched = !callback.is_none();
  std::uint64_t generations = 0;
  bool enough = false;
  options.progress = [&](const OptimizeProgress& now) {
    report::add_point(answer.history, {static_cast<double>(now.evaluations), now.objective});
    if (watched && std::exchange(generations, now.generations) < now.generations) {
      Answer so_far{answer.setup, now.result(), answer.history};
      call.in_python([&] { enough = nb::cast<bool>(callback(std::move(so_far))); });
    }
  };
  if (watched) {
    options.stop.callback = [&](const Progress& /*now*/) { return enough; };
  }
  call.run([&] { answer.result = optimize(file.problem, options); });
  return answer;
}

class AskTell {
 public:
  AskTell(const ProblemFile& file, const nb::dict& keywords)
      : setup_(std::make_shared<Setup>(file, optimize_request(keywords))),
        optimizer_(file.problem, setup_->request.options) {}

  nb::object ask() {
    const auto points = alone([&] { return optimizer_.ask(); });
    const Numbers rows = Numbers::empty(points.size(), setup_->file.problem.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      std::ranges::copy(points[i], rows.row(i).begin());
    }
    return rows.array();
  }

  void tell(nb::handle outputs) {
    const Numbers numbers(outputs);
    alone([&, all = numbers.all()] {
      optimizer_.tell(all);
      const OptimizeResult now = optimizer_.result();
      if (now.feasible()) {
        report::add_point(history_,
                          {static_cast<double>(now.evaluations), now.best().objectives[0]});
      }
    });
  }

  Answer answer() {
    return alone([&] { return Answer{setup_, optimizer_.result(), history_}; });
  }

  nb::bytes save() {
    const std::string bytes = alone([&] { return optimizer_.save(); });
    return nb::bytes(bytes.data(), bytes.size());
  }

  void load(const nb::bytes& bytes) {
    alone([&, all = std::string_view(bytes.c_str(), bytes.size())] { optimizer_.load(all); });
  }

 private:
  template <class F>
  std::invoke_result_t<F> alone(F work) {
    const WithoutGil release;
    const std::scoped_lock lock(mutex_);
    return work();
  }

  std::shared_ptr<const Setup> setup_;
  Optimizer optimizer_;
  std::vector<report::Point> history_;
  std::mutex mutex_;
};

}  // namespace

void bind_searches(nb::module_& module) {
  nb::class_<Answer>(module, "Answer")
      .def("keys", &Answer::keys)
      .def("point",
           [](const Answer& self, std::size_t i) {
             return io::point_as_json(self.setup->file.problem.variables(),
                                      self.result.solutions.at(i).x);
           })
      .def("message", [](const Answer& self) { return text_of(message_of(self.outcome())); })
      .def("text", [](const Answer& self) { return text_of(as_text(account_of(self.outcome()))); })
      .def("page",
           [](const Answer& self) { return text_of(as_page(self.outcome(), self.history)); });
  module.def("optimize", search, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  nb::class_<AskTell>(module, "Optimizer")
      .def(nb::init<const ProblemFile&, const nb::dict&>())
      .def("ask", &AskTell::ask)
      .def("tell", &AskTell::tell)
      .def("answer", &AskTell::answer)
      .def("save", &AskTell::save)
      .def("load", &AskTell::load);
}

}  // namespace skerry::python
