// A parsed object whose every part knows its own path, so that any fault can be named.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace skerry::kubernetes {

struct Tree;

/// One that is missing or null reads as empty. One of the wrong type is an `Error`.
class Field {
 public:
  Field(Tree& tree, int index) : tree_(&tree), index_(index) {}

  explicit operator bool() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] std::string_view key() const;

  Field operator[](std::string_view key) const;
  [[nodiscard]] std::vector<Field> items() const;
  [[nodiscard]] std::vector<Field> members() const;

  [[nodiscard]] std::string text(std::string_view otherwise = {}) const;
  [[nodiscard]] std::string required_text() const;
  /// The first of them stands for a missing one.
  [[nodiscard]] std::string one_of(std::initializer_list<std::string_view> words) const;
  [[nodiscard]] std::vector<std::string> texts() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] int count(int otherwise, int least = 0, int most = 1 << 30) const;
  [[nodiscard]] std::string json() const;

  [[noreturn]] void fail(std::string_view message) const;

 private:
  Tree* tree_;
  int index_;
};

class Parser {
 public:
  Parser();
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser();

  /// It lasts until the next call. Errors start with what `where` gives.
  Field parse(std::string_view json, std::function<std::string()> where);

 private:
  std::unique_ptr<Tree> tree_;
};

}  // namespace skerry::kubernetes
