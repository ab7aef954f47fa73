#include "skerry/shrink.hpp"

#include <cxxabi.h>
#include <fmt/core.h>

#include <cmath>

#include "io/files.hpp"
#include "shrink/lock.hpp"
#include "shrink/verifier.hpp"
#include "skerry/error.hpp"

namespace skerry {
namespace {

using namespace shrinking;

constexpr int max_islands = 256;

void check(const ShrinkOptions& options) {
  const auto require = [](bool holds, const char* message) {
    if (!holds) {
      throw Error(message);
    }
  };
  require(!options.files.empty(), "give C or C++ files, bitcode, or a compile_commands.json");
  require(options.device != Device::cuda,
          "LLVM's passes run on the CPU alone; leave out --device cuda");
  require(options.patience > 0 && options.patience <= 100,
          "--patience must be above 0, and at most 100");
  require(options.islands.value_or(1) >= 1 && options.islands.value_or(1) <= max_islands,
          "--islands must be from 1 to 256");
  require(options.stop.evaluations.value_or(1) > 0, "--evaluations must be at least 1");
  require(options.stop.seconds.value_or(1) > 0 && std::isfinite(options.stop.seconds.value_or(1)),
          "--time must be a number of seconds above 0");
  for (const auto& output : {options.object, options.lock}) {
    if (output && (is_source(*output) || is_ir(*output) || output->extension() == ".json")) {
      throw Error(fmt::format("{} is named as an input is; give the output another name",
                              output->string()));
    }
  }
  if (options.lock_file()) {
    require(!options.object,
            "a lock file is for many objects, so give no -o; --lock names the file");
    require(options.exports.empty(), "--export needs the files linked into one object, with -o");
  } else {
    require(!options.test || options.object || options.test->find("{}") != std::string::npos,
            "--test needs -o, or {} where the object's name goes");
  }
}

std::string shown(const std::string& symbol) {
  if (symbol.starts_with("OUTLINED_FUNCTION_")) {
    return std::string(outlined_code);
  }
  const std::unique_ptr<char, decltype(&std::free)> plain(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
      std::free);
  return plain ? plain.get() : symbol;
}

FileChange compare(const Unit& unit, const Build& before, const Build& after) {
  std::map<std::string, FunctionChange> functions;
  const auto add = [&](const Build& build, std::int64_t Change::* side) {
    // Symbols of one name after demangling, such as a constructor's, are one function's aliases.
    for (const Symbol& symbol : build.facts.functions) {
      FunctionChange& function = functions[shown(symbol.name)];
      if (const auto frame = build.frames.find(symbol.name); frame != build.frames.end()) {
        function.bytes.*side += symbol.size;
        function.stack.*side = std::max(function.stack.*side, frame->second);
      }
    }
  };
  add(before, &Change::before);
  add(after, &Change::after);
  FileChange file{unit.name, {before.facts.size, after.facts.size}};
  for (auto& [name, function] : functions) {
    if (function.bytes.before + function.bytes.after > 0) {
      function.name = name;
      file.functions.push_back(std::move(function));
    }
  }
  std::ranges::sort(file.functions, {}, [](const FunctionChange& f) {
    return std::pair<std::int64_t, std::string_view>(f.bytes.after - f.bytes.before, f.name);
  });
  return file;
}

Instructions count(const std::vector<Unit>& units, const Findings& findings,
                   const std::vector<Winner>& winners) {
  Instructions all;
  for (std::size_t i = 0; i < units.size(); ++i) {
    all.start += units[i].start.size;
    all.count += {units[i].baseline.facts.size, winners[i].size};
    all.found += findings.units[i].size.value_or(winners[i].size);
  }
  return all;
}

void search(const ShrinkOptions& options, detail::Run& run, ShrinkResult& result) {
  const auto begin = [&](std::string_view stage) {
    if (options.progress) {
      options.progress(stage, run.seconds());
    }
  };
  Builder builder(run);
  Crew crew(run);
  const std::vector<Unit> units = prepare(options, builder, crew, result.notes);
  begin("baseline");
  Verifier verifier(options, units, run, builder, crew, result.notes);

  const bool random = options.method == ShrinkOptions::Method::random;
  std::optional<double> deadline = options.stop.seconds;
  if (deadline) {
    *deadline += random ? run.seconds() : -verifier.seconds();
  }
  Campaign campaign(options, run, crew, units, deadline);
  const Findings findings =
      (random ? search_randomly : search_islands)(campaign, verifier.tested());
  result.stop = findings.converged ? StopReason::converged : campaign.nearest_limit();
  result.generations = campaign.epochs();
  result.evaluations = campaign.evaluations();
  result.lost = campaign.lost();

  begin("replaying");
  builder.interruptible = false;
  const std::vector<Winner> winners = verifier.winners(findings);
  if (const auto lock = options.lock_file()) {
    io::write_file(*lock, verifier.lock_of(winners));
  } else if (options.object) {
    io::write_file(*options.object, Verifier::object_of(winners));
  }
  for (std::size_t i = 0; i < units.size() && verifier.makes_objects(); ++i) {
    result.files.push_back(compare(units[i], verifier.baselines()[i].object, winners[i].object));
    result.bytes += result.files.back().bytes;
  }
  if (options.objective == ShrinkOptions::Objective::instructions) {
    result.instructions = count(units, findings, winners);
  }
}

}  // namespace

std::optional<std::filesystem::path> ShrinkOptions::lock_file() const {
  if (!lock && files.size() == 1 && files.front().extension() == ".json") {
    return usual_lock;
  }
  return lock;
}

ShrinkResult shrink(const ShrinkOptions& options) {
  check(options);
  detail::Run run(options.threads, {.interrupt = options.stop.interrupt});
  ShrinkResult result;
  try {
    search(options, run, result);
  } catch (const Error&) {
    // An interrupt before the baseline leaves nothing to report.
    if (!run.must_halt() || result.evaluations > 0) {
      throw;
    }
  }
  result.stop = run.halted().value_or(result.stop);
  result.seconds = run.seconds();
  return result;
}

}  // namespace skerry
