// The functions that run without Python, and how all results become outputs.
#include "functions.hpp"

#include <fmt/format.h>
#include <nanobind/stl/string.h>

#include <algorithm>
#include <limits>

#include "arrays.hpp"
#include "engine/evaluator.hpp"
#include "optimize/problem_file.hpp"

namespace skerry::python {
namespace {

using Native = std::function<double(double* x, int size)>;

template <class... Parameters>
double invoke(std::uintptr_t address, Parameters... arguments) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how Python holds a pointer.
  return reinterpret_cast<double (*)(Parameters...)>(address)(arguments...);
}

template <class Size, class... Data>
Native native_of(std::uintptr_t address, std::string_view form, Data... data) {
  if (form.size() == 1 + sizeof...(Data)) {
    return [=](double* x, int /*size*/) { return invoke(address, x, data...); };
  }
  if (form.starts_with('x')) {
    return [=](double* x, int size) { return invoke(address, x, Size{size}, data...); };
  }
  return [=](double* x, int size) { return invoke(address, Size{size}, x, data...); };
}

template <class... Data>
Native native_with(std::uintptr_t address, std::string_view form, Data... data) {
  return form.find('l') == std::string_view::npos ? native_of<int>(address, form, data...)
                                                  : native_of<long>(address, form, data...);
}

}  // namespace

void Points::copy_point(int i, double* x) const {
  std::ranges::copy(profile, x);
  const kernel::Column<const double> own{values + i, stride};
  for (int k = 0; k < width; ++k) {
    x[first + k] = own[k];
  }
}

void Points::copy_row(int k, double* row) const {
  if (k < first || k >= first + width) {
    std::fill_n(row, count, profile[k]);
  } else {
    std::copy_n(values + static_cast<std::ptrdiff_t>(k - first) * stride, count, row);
  }
}

int Functions::add(int width, std::function<void(const Points&, double*)> fill) {
  const int first = std::exchange(results_, results_ + width);
  natives_.emplace_back([first, fill = std::move(fill)](const Points& points, Results& results) {
    fill(points, results[first]);
  });
  return first;
}

int Functions::add_formulas(std::shared_ptr<const detail::Model> model, int width) {
  identity_ += model->identity();
  const auto run = std::make_shared<detail::Run>(1, Stop{});
  return add(width, [=, model = std::move(model)](const Points& points, double* out) {
    const detail::Rows values(points.size(), points.count);
    const detail::Rows outputs(width, points.count);
    for (int k = 0; k < points.size(); ++k) {
      points.copy_row(k, values[k]);
    }
    static_cast<void>(model->evaluate(trials_of(values, outputs, points.count), *run));
    for (int j = 0; j < width; ++j) {
      out = std::copy_n(outputs[j], points.count, out);
    }
  });
}

int Functions::add_matrix(nb::handle matrix) {
  struct Entry {
    std::ptrdiff_t row;
    double factor;
  };
  const Numbers numbers(matrix);
  const auto width = static_cast<int>(numbers.shape().front());
  std::vector<std::vector<Entry>> columns(numbers.shape().back());
  for (int j = 0; j < width; ++j) {
    for (std::size_t k = 0; k < columns.size(); ++k) {
      if (const double factor = numbers.row(j)[k]; factor != 0) {
        columns[k].push_back({j, factor});
        identity_ += fmt::format(" {},{}:{}", j, k, factor);
      }
    }
  }
  return add(width, [columns = std::move(columns)](const Points& points, double* out) {
    std::vector<double> x(points.count);
    for (int k = 0; k < points.size(); ++k) {
      points.copy_row(k, x.data());
      for (const auto [row, factor] : columns[k]) {
        for (int i = 0; i < points.count; ++i) {
          out[row * points.count + i] += factor * x[i];
        }
      }
    }
  });
}

int Functions::add_native(std::uintptr_t address, const std::string& form, std::uintptr_t data) {
  void* pointer = reinterpret_cast<void*>(data);  // NOLINT(performance-no-int-to-ptr)
  const auto native =
      form.ends_with('d') ? native_with(address, form, pointer) : native_with(address, form);
  return add(1, [native](const Points& points, double* out) {
    std::vector<double> x(points.size());
    for (int i = 0; i < points.count; ++i) {
      points.copy_point(i, x.data());
      out[i] = native(x.data(), points.size());
    }
  });
}

void Functions::add_output(int result, double sign, double bound) {
  outputs_.push_back({result, sign, bound});
  identity_ += fmt::format(" {}*({}-{})", sign, result, bound);
}

void Functions::evaluate(const Points& points, double* out, std::span<char> done,
                         const detail::Run* run) const {
  const std::size_t count = points.count;
  Results results{std::vector<double>(results_ * count), count};
  const std::vector<char> known(done.begin(), done.end());
  for (const auto& native : natives_) {
    native(points, results);
  }
  if (pythons_.empty()) {
    std::ranges::fill(done, 1);
  } else if (pythons_.front().manner == Manner::farmed) {
    call_.in_python([&] { call_farm(points, results, done, run); });
  } else {
    call_.in_python([&] {
      call_together(points, results);
      call_each(points, results, done, run);
    });
  }
  for (const auto [result, sign, bound] : outputs_) {
    for (std::size_t i = 0; i < count; ++i) {
      if (known[i] == 0) {
        out[i] = done[i] != 0 ? sign * (results[result][i] - bound)
                              : std::numeric_limits<double>::quiet_NaN();
      }
    }
    out += points.stride;
  }
}

void bind_functions(nb::module_& module) {
  nb::enum_<Functions::Manner>(module, "Manner")
      .value("each", Functions::Manner::each)
      .value("together", Functions::Manner::together)
      .value("farmed", Functions::Manner::farmed);
  nb::class_<Functions>(module, "Functions")
      .def(nb::init<Call&>(), nb::keep_alive<1, 2>())
      .def("add_formulas",
           [](Functions& self, const detail::ProblemFile& file) {
             return self.add_formulas(file.problem.model(), file.problem.goals().outputs());
           })
      .def("add_matrix", &Functions::add_matrix)
      .def("add_native", &Functions::add_native)
      .def("add_python", &Functions::add_python)
      .def("add_output", &Functions::add_output);
  module.def("open_capsule", [](const nb::capsule& capsule) {
    return nb::make_tuple(reinterpret_cast<std::uintptr_t>(capsule.data()),
                          reinterpret_cast<std::uintptr_t>(PyCapsule_GetContext(capsule.ptr())));
  });
}

}  // namespace skerry::python
