#pragma once

#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <utility>

namespace skerry::io {

/// An open file of the operating system's, closed when this ends.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor() { close(); }

  [[nodiscard]] int get() const { return number_; }

  void close() {
    if (number_ >= 0) {
      ::close(std::exchange(number_, -1));
    }
  }

  /// False, with `errno` set, unless all of it was written.
  [[nodiscard]] bool write(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = ::write(number_, bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) {
        return false;
      }
      bytes.remove_prefix(written < 0 ? 0 : written);
    }
    return true;
  }

 private:
  int number_;
};

}  // namespace skerry::io
