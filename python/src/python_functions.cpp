// Calls to functions written in Python. Each gets arrays of its own, which it may change or keep.
#include <algorithm>
#include <array>
#include <limits>

#include "arrays.hpp"
#include "functions.hpp"

namespace skerry::python {
namespace {

/// Any of Python's or NumPy's real scalars.
std::optional<double> number_in(nb::handle value) {
  PyObject* object = value.ptr();
  if (!PyFloat_Check(object) && (PySequence_Check(object) != 0 || PyComplex_Check(object))) {
    return std::nullopt;
  }
  const double number = PyFloat_AsDouble(object);
  if (number == -1 && PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    return std::nullopt;
  }
  return number;
}

void fill_with_points(const Numbers& array, const Points& points) {
  for (int i = 0; i < points.count; ++i) {
    points.copy_point(i, array.row(i).data());
  }
}

}  // namespace

int Functions::add_python(nb::object function, nb::tuple args, int width, Manner manner,
                          nb::object callee) {
  call_.evaluates_python = true;
  pythons_.push_back({call_.keep(std::move(function)), call_.keep(std::move(args)), results_, width,
                      manner, call_.keep(std::move(callee))});
  return std::exchange(results_, results_ + width);
}

nb::object Functions::Python::operator()(nb::handle x, const Points& points) const {
  // A function written in C would not look for itself.
  check_signals();
  return unless_exiting([&] {
    if (points.member) {
      return function(x, *points.member, *args);
    }
    return PyTuple_Size(args.ptr()) == 0 ? function(x) : function(x, *args);
  });
}

void Functions::Python::evaluate(nb::handle x, const Points& points, Results& results,
                                 int i) const {
  nb::object value;
  try {
    value = (*this)(nb::object(x[i]), points);
  } catch (const nb::python_error& error) {
    const nb::object excuses = callee.attr("excuses");
    std::vector<double> point(points.size());
    points.copy_point(i, point.data());
    if (excuses.is_none() ||
        !(error.matches(PyExc_ArithmeticError) || error.matches(PyExc_ValueError)) ||
        !nb::cast<bool>(excuses(array_of(point), error.value()))) {
      throw;
    }
    for (int j = 0; j < width; ++j) {
      results[first + j][i] = std::numeric_limits<double>::quiet_NaN();
    }
    return;
  }
  store_one(value, results, i);
}

void Functions::Python::store_one(nb::handle value, Results& results, int i) const {
  if (const auto number = width == 1 ? number_in(value) : std::nullopt) {
    results[first][i] = *number;
    return;
  }
  if ((nb::isinstance<nb::tuple>(value) || nb::isinstance<nb::list>(value)) &&
      std::cmp_equal(nb::len(value), width)) {
    int j = 0;
    for (const nb::handle entry : value) {
      if (const auto number = number_in(entry)) {
        results[first + j++][i] = *number;
      }
    }
    if (j == width) {
      return;
    }
  }
  const auto store = [&](const Numbers& numbers) {
    for (int j = 0; j < width; ++j) {
      results[first + j][i] = numbers.all()[j];
    }
  };
  const Numbers given(value);
  if (given && is_plain_array(value) && std::cmp_equal(given.all().size(), width)) {
    store(given);
  } else {
    store(Numbers(callee.attr("coerce")(value, nb::make_tuple(width))));
  }
}

void Functions::Python::store_all(nb::handle value, Results& results) const {
  const std::array<Py_ssize_t, 2> shape{width, static_cast<Py_ssize_t>(results.count)};
  const Numbers given(value);
  if (given && is_plain_array(value) &&
      std::ranges::equal(given.shape(), std::span(shape).subspan(width == 1 ? 1 : 0))) {
    std::ranges::copy(given.all(), results[first]);
  } else {
    const Numbers coerced(callee.attr("coerce")(value, nb::make_tuple(width, results.count)));
    std::ranges::copy(coerced.all(), results[first]);
  }
}

void Functions::call_together(const Points& points, Results& results) const {
  for (const Python& python : pythons_) {
    if (python.manner == Manner::together) {
      const Numbers x = Numbers::empty(points.size(), points.count);
      for (int k = 0; k < points.size(); ++k) {
        points.copy_row(k, x.row(k).data());
      }
      python.store_all(python(x.array(), points), results);
    }
  }
}

/// A point goes to all functions before the next one does, as they may share a simulation's result.
void Functions::call_each(const Points& points, Results& results, std::span<char> done,
                          const detail::Run* run) const {
  std::vector<std::pair<const Python*, nb::object>> callees;
  for (const Python& python : pythons_) {
    if (python.manner == Manner::each) {
      const Numbers x = Numbers::empty(points.count, points.size());
      fill_with_points(x, points);
      callees.emplace_back(&python, x.array());
    }
  }
  for (int i = 0; i < points.count; ++i) {
    // A run that is called off at once still needs a result.
    if (i > 0 && !callees.empty() && run != nullptr && run->must_halt()) {
      return;
    }
    if (done[i] == 0) {
      for (const auto& [python, x] : callees) {
        python->evaluate(x, points, results, i);
      }
      done[i] = 1;
    }
  }
}

void Functions::call_farm(const Points& points, Results& results, std::span<char> done,
                          const detail::Run* run) const {
  const Python& farm = pythons_.front();
  const Numbers x = Numbers::empty(points.count, points.size());
  const Numbers given = Numbers::empty(points.count, farm.width);
  const Numbers finished = Numbers::empty(1, points.count);
  fill_with_points(x, points);
  std::ranges::copy(done, finished.all().begin());
  // After an exception too, what was finished is kept.
  const auto collect = [&] {
    for (int i = 0; i < points.count; ++i) {
      done[i] = finished.all()[i] != 0 ? 1 : 0;
      for (int j = 0; j < farm.width; ++j) {
        results[farm.first + j][i] = given.row(i)[j];
      }
    }
  };
  try {
    farm.function(x.array(), given.array(), nb::object(finished.array()[0]),
                  nb::cpp_function([run] { return run->must_halt(); }));
  } catch (const nb::python_error&) {
    collect();
    throw;
  }
  collect();
}

}  // namespace skerry::python
