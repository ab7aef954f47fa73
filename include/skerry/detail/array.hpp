#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>

#include "../kernel/colony.hpp"

namespace skerry::detail {

/// An array aligned for vector loads. Unlike `std::vector`, it also holds `bool`s as they are.
template <class T>
class Array {
 public:
  Array() = default;
  Array(std::size_t size, const T& blank)
      : data_(static_cast<T*>(::operator new(size * sizeof(T), alignment)), Release{}) {
    std::uninitialized_fill_n(data_.get(), size, blank);
    data_.get_deleter().size = size;
  }

  [[nodiscard]] T* data() const { return data_.get(); }

 private:
  static constexpr std::align_val_t alignment{
      std::max<std::size_t>(kernel::Workspace::alignment, alignof(T))};

  struct Release {
    std::size_t size;
    void operator()(T* data) const {
      std::destroy_n(data, size);
      ::operator delete(data, alignment);
    }
  };

  std::unique_ptr<T, Release> data_;
};

}  // namespace skerry::detail
