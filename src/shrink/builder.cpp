#include <fmt/core.h>

#include <charconv>
#include <fstream>

#include "io/files.hpp"
#include "io/numbers.hpp"
#include "io/process.hpp"
#include "shrink/unit.hpp"
#include "skerry/error.hpp"

namespace skerry::shrinking {
namespace {

namespace fs = std::filesystem;

constexpr double seconds_for_a_baseline = 3600;

/// From lines such as "a.c:12:name<tab>48<tab>static".
std::map<std::string, std::int64_t> read_frames(const fs::path& path) {
  std::map<std::string, std::int64_t> frames;
  std::ifstream file(path);
  for (std::string place, bytes; std::getline(file, place, '\t') && std::getline(file, bytes);) {
    std::from_chars(bytes.data(), bytes.data() + bytes.size(),
                    frames[place.substr(place.rfind(':') + 1)]);
  }
  return frames;
}

std::string failure_of(const io::Finished& finished) {
  using End = io::Finished::End;
  if (finished.end == End::unstarted) {
    return std::generic_category().message(finished.code);
  }
  if (finished.end == End::exited) {
    return finished.code == 0 ? "" : '\n' + std::string(io::trim(finished.errors));
  }
  return finished.end == End::killed ? "clang crashed" : "clang took too long";
}

}  // namespace

Scratch::Scratch() {
  std::string name = fs::absolute(fs::temp_directory_path() / "skerry-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) {
    io::fail_to("write", name);
  }
  folder_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

fs::path Scratch::file(std::string_view extension) {
  return folder_ / fmt::format("{}{}", ++files_, extension);
}

Build Builder::build(const Unit& unit, Form form, const Recipe& recipe, Worker& worker) {
  const double began = run_.seconds();
  worker.start();
  Build build{scratch.file(form == Form::object ? ".o" : ".bc")};
  const fs::path frames = scratch.file(".su");
  const std::string& source = unit.command.sources.front();

  Arguments words{unit.command.compiler, "-Qunused-arguments"};
  const auto add = [&](const Arguments& more) {
    words.insert(words.end(), more.begin(), more.end());
  };
  if (is_ir(source)) {
    add({"--target=" + unit.start.triple});
  }
  add(unit.command.flags);
  add(unit.command.flags_for(recipe));
  add(form == Form::object ? Arguments{"-Xclang", "-stack-usage-file", "-Xclang", frames}
                           : Arguments{"-emit-llvm"});
  if (form == Form::unoptimised) {
    add({"-Xclang", "-disable-llvm-passes"});
  }
  if (is_ir(source)) {
    add({"-x", "ir"});
  }
  add({"-c", "-o", build.file, "--", source});

  const double timeout =
      recipe.module.empty() ? seconds_for_a_baseline : 20 + (50 * unit.baseline.seconds);
  build.facts.error = failure_of(io::run_process(
      words, unit.command.folder, encode({.recipe = recipe, .triple = unit.start.triple}), timeout,
      [&] { return interruptible && run_.must_halt(); }));
  if (build.facts.error.empty()) {
    build.facts = worker.demand({Task::measure, {build.file}});
    build.frames = read_frames(frames);
  }
  build.seconds = run_.seconds() - began;
  return build;
}

Build Builder::must_build(const Unit& unit, Form form, Worker& worker) {
  Build made = build(unit, form, {}, worker);
  if (!made.facts.error.empty()) {
    throw Error(fmt::format("{} does not compile with -Oz: {}", unit.name, made.facts.error));
  }
  return made;
}

}  // namespace skerry::shrinking
