// The bytes of a message. All ranks are one release on like machines, so values go as they lie in
// memory. A `Writer` and a `Reader` take the same calls, and one function can describe both ways.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "engine/strategy.hpp"

namespace skerry::ranks {

template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>;

class Writer {
 public:
  template <class... T>
  Writer& operator()(const T&... values) {
    (put(values), ...);
    return *this;
  }
  void raw(const void* data, std::size_t size) {
    bytes.append(static_cast<const char*>(data), size);
  }

  std::string bytes;

 private:
  template <Plain T>
  void put(const T& value) {
    raw(&value, sizeof(value));
  }
  void put(std::string_view text) {
    put(text.size());
    bytes += text;
  }
  template <class T>
  void put(const std::vector<T>& list) {
    put(list.size());
    if constexpr (Plain<T>) {
      raw(list.data(), list.size() * sizeof(T));
    } else {
      for (const T& entry : list) {
        put(entry);
      }
    }
  }
  void put(const detail::Candidate& c) {
    (*this)(c.genes, c.values, c.outputs, c.violation, c.fitness);
  }
};

template <class... T>
std::string pack(const T&... values) {
  return std::move(Writer()(values...).bytes);
}

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <class... T>
  void operator()(T&... values) {
    (get(values), ...);
  }
  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }
  void raw(void* data, std::size_t size) { take(size).copy(static_cast<char*>(data), size); }

  [[nodiscard]] bool empty() const { return rest_.empty(); }

 private:
  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_ = rest_.substr(size);  // It throws past the end.
    return taken;
  }

  template <Plain T>
  void get(T& value) {
    raw(&value, sizeof(value));
  }
  void get(std::string_view& text) { text = take(next<std::size_t>()); }
  void get(std::string& text) { text = next<std::string_view>(); }
  template <class T>
  void get(std::vector<T>& list) {
    list.resize(next<std::size_t>());
    if constexpr (Plain<T>) {
      raw(list.data(), list.size() * sizeof(T));
    } else {
      for (T& entry : list) {
        get(entry);
      }
    }
  }
  void get(detail::Candidate& c) { (*this)(c.genes, c.values, c.outputs, c.violation, c.fitness); }

  std::string_view rest_;
};

/// What the founder has left in the setting, which every island needs.
template <class Packet, class Setting>
void carry_founding(Packet& packet, Setting& setting) {
  packet(setting.starts, setting.rules.slack);
}

}  // namespace skerry::ranks
