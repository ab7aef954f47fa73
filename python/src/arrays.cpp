#include "arrays.hpp"

#include <algorithm>
#include <string_view>

namespace skerry::python {
namespace {

nb::object new_array(nb::handle shape) {
  // Never released, as the interpreter may be gone by then. The GIL guards it.
  static nb::handle empty;
  if (!empty.is_valid()) {
    empty = nb::object(nb::module_::import_("numpy").attr("empty")).release();
  }
  return empty(shape);
}

}  // namespace

Numbers::Numbers(nb::handle array) {
  if (PyObject_GetBuffer(array.ptr(), &view_, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) != 0) {
    PyErr_Clear();
    return;
  }
  valid_ = std::string_view(view_.format) == "d";
}

Numbers::~Numbers() { PyBuffer_Release(&view_); }

Numbers Numbers::empty(std::size_t rows, std::size_t columns) {
  return Numbers(new_array(nb::make_tuple(rows, columns)));
}

std::span<double> Numbers::all() const {
  if (!valid_) {
    throw nb::type_error("expected a C-contiguous array of float64");
  }
  return {static_cast<double*>(view_.buf), view_.len / sizeof(double)};
}

std::span<const Py_ssize_t> Numbers::shape() const {
  return {view_.shape, static_cast<std::size_t>(view_.ndim)};
}

std::span<double> Numbers::row(std::size_t i) const {
  const std::size_t columns = shape().back();
  return all().subspan(i * columns, columns);
}

bool is_plain_array(nb::handle object) {
  static nb::handle plain;
  if (!plain.is_valid()) {
    plain = new_array(nb::int_(0)).type();
  }
  return object.type().is(plain);
}

nb::object array_of(std::span<const double> numbers) {
  const Numbers copy(new_array(nb::int_(numbers.size())));
  std::ranges::copy(numbers, copy.all().begin());
  return copy.array();
}

nb::object text_of(const std::string& bytes) {
  return nb::steal(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

}  // namespace skerry::python
