// A search's state as named arrays of numbers. One function describes the state for both saving and
// loading, and the names let a later release find what it needs in an earlier one's file.
#pragma once

#include <functional>
#include <map>

#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace skerry::detail {

template <class T>
concept Number = std::is_arithmetic_v<T> || std::is_enum_v<T>;

/// A hash of `bytes`, as text.
std::string digest(std::string_view bytes);

class Archive {
 public:
  /// For saving.
  Archive() = default;
  /// For loading. Throws an `Error` unless these are the whole bytes of a checkpoint.
  explicit Archive(std::string_view bytes);

  [[nodiscard]] bool loading() const { return loading_; }
  [[nodiscard]] std::string bytes() const;

  template <Number T>
  void operator()(std::string_view name, T& value) {
    fixed(name, std::span(&value, 1));
  }

  /// A vector, a string or an Eigen vector, which takes the size that was saved.
  template <class List>
    requires Number<std::remove_pointer_t<decltype(std::declval<List&>().data())>>
  void operator()(std::string_view name, List& list) {
    if (loading_) {
      list.resize(static_cast<decltype(list.size())>(field(name).size() / sizeof(*list.data())));
    }
    fixed(name, std::span(list.data(), static_cast<std::size_t>(list.size())));
  }

  /// Anything with an `archive(Archive&)` of its own.
  template <class T>
    requires requires(T& part, Archive& archive) { part.archive(archive); }
  void operator()(std::string_view name, T& part) {
    within(name, [&] { part.archive(*this); });
  }

  /// A vector of those.
  template <class T>
  void each(std::string_view name, T& parts) {
    within(name, [&] {
      std::size_t count = parts.size();
      (*this)("count", count);
      require(count <= fields_.size() || !loading_);
      parts.resize(count);
      for (std::size_t i = 0; i < count; ++i) {
        (*this)(std::to_string(i), parts[i]);
      }
    });
  }

  /// Numbers whose count is already known.
  template <Number T>
  void fixed(std::string_view name, std::span<T> values) {
    transfer(name, values.data(), values.size_bytes());
  }

  void within(std::string_view name, const std::function<void()>& f);

  /// Refuses a file whose contents contradict each other.
  static void require(bool consistent);

 private:
  [[nodiscard]] const std::string& field(std::string_view name) const;
  void transfer(std::string_view name, void* data, std::size_t bytes);

  bool loading_ = false;
  std::string prefix_;
  std::map<std::string, std::string> fields_;
};

}  // namespace skerry::detail
