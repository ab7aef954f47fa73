// The user's files, as units with their baselines.
#include <fmt/core.h>

#include <set>

#include "io/files.hpp"
#include "shrink/unit.hpp"
#include "skerry/error.hpp"

namespace skerry::shrinking {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_ir_bytes = std::size_t{256} << 20;

std::string in_the_way(const std::string& flag) {
  return fmt::format("{} needs clang's own passes", flag);
}

std::vector<Unit> listed_units(const ShrinkOptions& options, std::vector<std::string>& notes) {
  std::vector<Unit> units;
  std::map<std::string, std::vector<std::string>> left_out;
  std::set<std::pair<fs::path, std::string>> seen;
  for (auto& [file, command] : read_database(options.files.front())) {
    const fs::path path = fs::weakly_canonical(command.folder / file);
    const std::string name = fs::proximate(path);
    command.flags.insert(command.flags.end(), options.flags.begin(), options.flags.end());
    if (!is_source(file) || !command.compiles || command.sources.size() != 1) {
      left_out["it is not one C or C++ source that is compiled to an object"].push_back(name);
    } else if (!is_our_clang(command.compiler, command.folder)) {
      left_out[fmt::format("it is compiled by {}, and {}", command.compiler, our_clang())]
          .push_back(name);
    } else if (const auto flag = command.obstacle()) {
      left_out[in_the_way(*flag)].push_back(name);
    } else if (!fs::exists(path)) {
      left_out["it does not exist; if the build makes it, build first"].push_back(name);
    } else if (seen.emplace(path, command.object).second) {
      units.push_back({name, std::move(command)});
    }
  }
  for (const auto& [reason, names] : left_out) {
    notes.push_back(fmt::format(
        "{}{} is left out: {}.", names.front(),
        names.size() > 1 ? fmt::format(", like {} more,", names.size() - 1) : "", reason));
  }
  if (units.empty()) {
    throw Error(
        fmt::format("{} has nothing to shrink. {}", options.files.front().string(), notes.back()));
  }
  return units;
}

std::vector<Unit> given_units(const ShrinkOptions& options) {
  Arguments words{Toolchain::get().clang};
  words.insert(words.end(), options.flags.begin(), options.flags.end());
  Command command = Command::parse(words, fs::current_path());
  if (!command.sources.empty() || !command.object.empty()) {
    throw Error("the files and -o go before the --, and only clang's flags after it");
  }
  if (const auto flag = command.obstacle()) {
    throw Error(in_the_way(*flag) + "; leave it out");
  }
  std::vector<Unit> units;
  for (const fs::path& file : options.files) {
    if (!is_source(file) && !is_ir(file)) {
      throw Error(
          fmt::format("{} is not named as C, C++, .bc or .ll is; a compile_commands.json "
                      "must be the only file",
                      file.string()));
    }
    if (!fs::is_regular_file(file)) {
      io::fail_to("read", file, fs::is_directory(file) ? EISDIR : ENOENT);
    }
    if (is_ir(file) && fs::file_size(file) > max_ir_bytes) {
      throw Error(
          fmt::format("{} is larger than the limit of {} MiB", file.string(), max_ir_bytes >> 20));
    }
    command.sources = {file};
    units.push_back({file, command});
  }
  return units;
}

class Reader {
 public:
  Reader(const ShrinkOptions& options, Builder& builder, Crew& crew)
      : options_(options), builder_(builder), crew_(crew) {}

  void read(Unit& unit, Worker& worker) {
    const bool ir = is_ir(unit.command.sources.front());
    if (ir) {
      // Our reader comes first, since it says more of a bad file than clang would.
      unit.start = worker.demand(linking({unit.command.sources.front()}, {}));
    }
    const Build raw = builder_.must_build(unit, Form::unoptimised, worker);
    unit.start = raw.facts;
    unit.subject = {raw.file, options_.objective == ShrinkOptions::Objective::instructions,
                    unit.command.wants("function-sections").value_or(false)};
  }

  Unit join(const std::vector<Unit>& units) {
    Arguments files;
    files.reserve(units.size());
    for (const Unit& unit : units) {
      files.push_back(unit.subject.path);
    }
    const Request request = linking(files, options_.exports);
    Unit joined = units.front();
    if (units.size() > 1) {
      joined.name += fmt::format(" and {} more", units.size() - 1);
    }
    joined.start = crew_.first().demand(request);
    joined.subject.path = request.subject.path;
    joined.command.sources = {request.subject.path};
    return joined;
  }

  void measure(Unit& unit, Worker& worker) {
    unit.baseline =
        builder_.must_build(unit, unit.subject.instructions ? Form::bitcode : Form::object, worker);
  }

 private:
  Request linking(Arguments files, Arguments exports) {
    return {.task = Task::link,
            .subject = {builder_.scratch.file(".bc")},
            .files = std::move(files),
            .exports = std::move(exports)};
  }

  const ShrinkOptions& options_;
  Builder& builder_;
  Crew& crew_;
};

}  // namespace

std::vector<Unit> prepare(const ShrinkOptions& options, Builder& builder, Crew& crew,
                          std::vector<std::string>& notes) {
  const bool listed = options.files.size() == 1 && options.files.front().extension() == ".json";
  std::vector<Unit> units = listed ? listed_units(options, notes) : given_units(options);
  Reader reader(options, builder, crew);
  // One source of a project that will not compile with -Oz should not hold up the others.
  std::vector<std::string> failures(units.size());
  crew.each(units.size(), [&](std::size_t i, Worker& worker) {
    try {
      reader.read(units[i], worker);
    } catch (const Error& error) {
      if (!listed) {
        throw;
      }
      failures[i] = error.what();
    }
  });
  if (std::erase_if(units, [](const Unit& unit) { return unit.subject.path.empty(); }) > 0) {
    std::erase(failures, "");
    if (units.empty()) {
      throw Error(failures.front());
    }
    notes.push_back(fmt::format(
        "{} left out. {}",
        failures.size() > 1 ? fmt::format("{} sources are", failures.size()) : "A source is",
        failures.front()));
  }
  if (!options.lock_file() && (units.size() > 1 || !options.exports.empty())) {
    units = {reader.join(units)};
  }
  crew.each(units.size(), [&](std::size_t i, Worker& worker) { reader.measure(units[i], worker); });
  for (const Unit& unit : units) {
    if (unit.start.unoptimisable > 0) {
      notes.push_back(fmt::format(
          "{} has {} function{} marked optnone, which no pass may touch. To make bitcode without "
          "that mark, give clang -Oz -Xclang -disable-llvm-passes.",
          unit.name, unit.start.unoptimisable, unit.start.unoptimisable > 1 ? "s" : ""));
    }
  }
  return units;
}

}  // namespace skerry::shrinking
