// What is compiled as one: a source with its flags, or several that have been linked.
#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "shrink/command.hpp"
#include "shrink/worker.hpp"
#include "skerry/shrink.hpp"

namespace skerry::shrinking {

/// A private folder that is gone when this ends.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// A name that has not been given before. Any thread may ask.
  std::filesystem::path file(std::string_view extension);

 private:
  std::filesystem::path folder_;
  std::atomic<int> files_ = 0;
};

/// What the compiler made.
struct Build {
  std::filesystem::path file{};
  Reply facts{};  ///< Its error is the compiler's, if that failed.
  std::map<std::string, std::int64_t> frames{};
  double seconds = 0;
};

struct Unit {
  std::string name;
  Command command;  ///< With one source.
  Subject subject{};
  Reply start{};     ///< Of the subject.
  Build baseline{};  ///< By -Oz, in the form that the objective measures.
};

enum class Form : std::uint8_t { unoptimised, bitcode, object };

/// Runs clang.
class Builder {
 public:
  explicit Builder(detail::Run& run) : run_(run) {}

  Scratch scratch;
  bool interruptible = true;

  Build build(const Unit& unit, Form form, const Recipe& recipe, Worker& worker);
  /// With plain -Oz. A failure is thrown.
  Build must_build(const Unit& unit, Form form, Worker& worker);

 private:
  detail::Run& run_;
};

/// Reads and compiles the files, and notes any that are left out.
std::vector<Unit> prepare(const ShrinkOptions& options, Builder& builder, Crew& crew,
                          std::vector<std::string>& notes);

}  // namespace skerry::shrinking
