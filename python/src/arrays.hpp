// NumPy's arrays, through the buffer protocol. Everything here needs the GIL.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "module.hpp"

namespace skerry::python {

/// The doubles of a C-contiguous array, which it keeps alive.
class Numbers {
 public:
  /// It is false if the object is no such array.
  explicit Numbers(nb::handle array);
  Numbers(const Numbers&) = delete;
  Numbers& operator=(const Numbers&) = delete;
  ~Numbers();

  /// A new array, which owns its memory, so that whoever is given it may keep it.
  static Numbers empty(std::size_t rows, std::size_t columns);

  explicit operator bool() const { return valid_; }
  [[nodiscard]] nb::object array() const { return nb::borrow(view_.obj); }
  [[nodiscard]] std::span<double> all() const;
  [[nodiscard]] std::span<const Py_ssize_t> shape() const;
  [[nodiscard]] std::span<double> row(std::size_t i) const;

 private:
  Py_buffer view_{};
  bool valid_ = false;
};

/// Not a subclass, such as a masked array, whose buffer tells only part of it.
bool is_plain_array(nb::handle object);

/// A copy with one dimension.
nb::object array_of(std::span<const double> numbers);

/// Text that may quote a user's file, which need not be UTF-8.
nb::object text_of(const std::string& bytes);

}  // namespace skerry::python
