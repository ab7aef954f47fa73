// What skerry asks of a worker, and the answers. Each travels as one line of JSON.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "shrink/recipe.hpp"

namespace skerry::shrinking {

/// A module as the compiler's front end leaves it, and how it is judged.
struct Subject {
  std::string path{};
  bool instructions = false;  ///< Else bytes.
  bool sections = false;      ///< Whether each function has its own.
};

enum class Task : std::uint8_t {
  link,     ///< Joins `files` into the subject, with only `exports` visible if there are any.
  survey,   ///< The functions after the recipe's opening, and the size of all else.
  trial,    ///< The size of `function` after that opening and then `order`.
  whole,    ///< The size of the module after the whole recipe.
  restart,  ///< Begins a walk from the subject.
  step,     ///< The size of the walk's module after `order`.
  measure,  ///< The size of the subject as it is, be it an object or bitcode.
};

struct Request {
  Task task = Task::measure;
  Subject subject{};
  Recipe recipe{};
  std::string function{};
  Order order{};
  std::vector<std::string> files{};
  std::vector<std::string> exports{};
  std::string triple{};  ///< The target that the recipe is for.
};

struct Symbol {
  std::string name{};
  std::int64_t size = 0;  ///< In a survey it counts instructions, and is 0 for one that has gone.
  std::uint64_t fingerprint = 0;
  std::vector<std::string> callers{};  ///< In the source.
  bool inlinable = false;
};

struct Reply {
  std::string error{};
  std::int64_t size = 0;
  Order needed{};  ///< The order without the passes that changed nothing.
  std::vector<Symbol> functions{};
  std::uint64_t fingerprint = 0;  ///< Of the code that was measured.
  std::string triple{};
  std::int64_t unoptimisable = 0;  ///< Functions marked `optnone`.
};

std::string encode(const Request& request);
std::string encode(const Reply& reply);
Request decode_request(std::string_view line);
Reply decode_reply(std::string_view line);

}  // namespace skerry::shrinking
