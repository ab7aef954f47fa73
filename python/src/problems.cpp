// Problems: from text or from bounds, and with the caller's functions in place of formulas.
#include <fmt/core.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "engine/batch_model.hpp"
#include "engine/space.hpp"
#include "functions.hpp"
#include "optimize/problem_file.hpp"
#include "skerry/error.hpp"

namespace skerry::python {
namespace {

using detail::ProblemFile;
using detail::Trials;

class PythonModel final : public detail::BatchModel {
 public:
  PythonModel(const Functions& functions, int size, std::string name)
      : functions_(functions), size_(size), name_(std::move(name)) {}

  void evaluate_all(const Trials<double>& trials, const detail::Run& run,
                    std::span<char> done) const override {
    functions_.evaluate({trials.values, trials.stride, trials.count, size_}, trials.outputs, done,
                        &run);
  }
  /// Python is slow, and is often the way to something slower. A search that stops by itself waits
  /// for a second's worth of evaluations, so this sets how many that is.
  [[nodiscard]] std::optional<double> nanoseconds() const override {
    return 1e9 / (4000 + 1000.0 * size_);
  }
  [[nodiscard]] std::string identity() const override { return name_ + functions_.identity(); }

 private:
  const Functions& functions_;
  int size_;
  std::string name_;
};

class NativeModel final : public detail::Model {
 public:
  NativeModel(const Functions& functions, int size, const std::string& name)
      : model_(functions, size, name) {}

  [[nodiscard]] bool evaluate(const Trials<double>& trials, const detail::Run& run) const override {
    return model_.evaluate(trials, run);
  }
  [[nodiscard]] std::string identity() const override { return model_.identity(); }

 private:
  PythonModel model_;
};

/// The rows of `box` are lower bounds, upper bounds, and 1 for a whole number.
std::vector<Variable> variables_in(nb::handle box, int first_index) {
  const Numbers rows(box);
  std::vector<Variable> variables;
  for (int k = 0; k < rows.shape().back(); ++k) {
    variables.push_back({.kind = rows.row(2)[k] != 0 ? VariableKind::integer : VariableKind::real,
                         .bounds = {rows.row(0)[k], rows.row(1)[k]},
                         .name = fmt::format("x[{}]", first_index + k)});
  }
  return variables;
}

/// A file gives all entries of a list the same bounds.
void set_box(ProblemFile& file, nb::handle box) {
  Problem bounded(variables_in(box, 1), file.problem.goals(), file.problem.model());
  bounded.objectives = file.problem.objectives;
  file.problem = std::move(bounded);
}

void set_names(ProblemFile& file, const std::vector<std::string>& names) {
  std::vector<Variable> variables = file.problem.variables();
  for (std::size_t v = 0; v < variables.size(); ++v) {
    variables[v].name = names.at(v);
  }
  file.problem = Problem(std::move(variables));
}

void set_goals(ProblemFile& file, int objectives, int inequalities, int equalities,
               std::vector<std::string> constraints) {
  file.problem = Problem(file.problem.variables(), {objectives, inequalities, equalities});
  file.constraints = std::move(constraints);
}

void set_functions(ProblemFile& file, const Functions& functions, const std::string& name) {
  const Problem& old = file.problem;
  std::shared_ptr<const detail::Model> model;
  if (functions.has_python()) {
    model = std::make_shared<PythonModel>(functions, old.size(), name);
  } else {
    model = std::make_shared<NativeModel>(functions, old.size(), name);
  }
  file.problem = Problem(old.variables(), old.goals(), model);
}

void add_starts(ProblemFile& file, nb::handle points) {
  const Numbers rows(points);
  for (int i = 0; i < rows.shape().front(); ++i) {
    file.problem.starts.push_back({{rows.row(i).begin(), rows.row(i).end()}});
  }
}

/// A point with nothing special about it, as functions are often undefined at the very centre.
nb::object sample_of(const ProblemFile& file) {
  const detail::Space space(file.problem.variables());
  std::vector<double> genes = space.lowers;
  for (int k = 0; k < space.size(); ++k) {
    genes[k] += 0.5371 * space.range(k);
  }
  return array_of(space.decode(genes));
}

nb::list variables_of(const ProblemFile& file) {
  nb::list list;
  for (const Variable& variable : file.problem.variables()) {
    list.append(nb::make_tuple(variable.name, variable.size, variable.labels));
  }
  return list;
}

}  // namespace

void bind_problems(nb::module_& module) {
  nb::class_<ProblemFile>(module, "Problem")
      .def_static("read", &ProblemFile::read, nb::call_guard<WithoutGil>())
      .def_static("parse", &ProblemFile::parse, nb::call_guard<WithoutGil>())
      .def_static(
          "of_box",
          [](nb::handle box) { return ProblemFile{Problem(variables_in(box, 0)), {}, {}, {}}; })
      .def("set_box", set_box)
      .def("rename", set_names)
      .def("set_goals", set_goals)
      .def("set_functions", set_functions, nb::keep_alive<1, 2>())
      .def("set_costly", [](ProblemFile& file) { file.problem.costly = true; })
      .def("add_starts", add_starts)
      .def_prop_ro("sample", sample_of)
      .def_prop_ro("variables", variables_of)
      .def_prop_ro("size", [](const ProblemFile& file) { return file.problem.size(); })
      .def_ro("constraints", &ProblemFile::constraints)
      .def_prop_ro("goals", [](const ProblemFile& file) {
        const Goals& goals = file.problem.goals();
        return nb::make_tuple(goals.objectives, goals.inequalities, goals.equalities);
      });
}

}  // namespace skerry::python
