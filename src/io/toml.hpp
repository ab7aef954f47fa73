// A TOML file whose every complaint points at the place that it is about.
#pragma once

#define TOML_ENABLE_FORMATTERS 0
#define TOML_ENABLE_UNRELEASED_FEATURES 1  // TOML 1.1: inline tables over several lines.
#define TOML_HEADER_ONLY 0
#define TOML_ASSERT(condition) static_assert(true)  // Some of them fire on a user's bad input.
#include <toml++/toml.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "io/source.hpp"

namespace skerry::io {

class TomlFile {
 public:
  struct Entry {
    const toml::key* key;
    const toml::node* value;
  };

  TomlFile(std::string name, std::string text);

  [[nodiscard]] const toml::table& root() const { return root_; }

  /// In the order of the file.
  static std::vector<Entry> entries(const toml::table& table);

  /// The entries of a list, or anything else by itself. None for null.
  static std::vector<const toml::node*> one_or_many(const toml::node* node);

  /// Refuses any other key, and offers the nearest of these.
  void allow_keys(const toml::table& table, std::initializer_list<std::string_view> keys) const;

  /// Refuses keys that mean something in other problem files, and says what to do `instead`.
  void refuse_keys(const toml::table& table, std::initializer_list<std::string_view> keys,
                   std::string_view instead) const;

  /// `node` as a table, or else a failure that says what is `wanted`.
  [[nodiscard]] const toml::table& table(const toml::node& node, std::string_view wanted) const;
  [[nodiscard]] std::string_view string(const toml::node& node, std::string_view wanted) const;
  [[nodiscard]] bool flag(const toml::node& node) const;

  /// The result of `f`. An error that has no place yet gets that of `node`.
  template <class F>
  auto at(const toml::node& node, F f) const {  // NOLINT(modernize-use-nodiscard): may be void.
    try {
      return f();
    } catch (const LocatedError&) {
      throw;
    } catch (const Error& error) {
      fail(node.source(), error.what());
    }
  }

  [[noreturn]] void fail(const toml::source_region& where, std::string_view message) const;
  /// `part` points into one of the file's string values.
  [[noreturn]] void fail_within(std::string_view part, std::string_view message) const;

 private:
  Source source_;
  toml::table root_;
};

}  // namespace skerry::io
