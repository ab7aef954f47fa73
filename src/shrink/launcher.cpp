#include "shrink/launcher.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "io/files.hpp"
#include "io/process.hpp"
#include "shrink/lock.hpp"
#include "shrink/lore.hpp"
#include "skerry/error.hpp"

namespace skerry::shrinking {
namespace {

namespace fs = std::filesystem;

constexpr double seconds_for_a_compilation =
    120;  // After that, the user's own command gets its time.
constexpr std::size_t max_product_bytes = std::size_t{2} << 30;

[[noreturn]] void become(Arguments command) {
  std::vector<char*> pointers(command.size() + 1);
  std::ranges::transform(command, pointers.begin(), [](std::string& word) { return word.data(); });
  execvp(pointers.front(), pointers.data());
  io::fail_to("start", command.front());
}

/// Flags go before any `--`, after which there are only files.
Arguments with(Arguments command, const Arguments& flags) {
  command.insert(std::ranges::find(command, "--"), flags.begin(), flags.end());
  return command;
}

std::optional<fs::path> find_lock(const fs::path& source) {
  for (const fs::path& start :
       {fs::weakly_canonical(fs::absolute(source)), fs::current_path() / "."}) {
    for (fs::path folder = start; folder.has_relative_path();) {
      folder = folder.parent_path();
      if (fs::exists(folder / usual_lock)) {
        return folder / usual_lock;
      }
    }
  }
  return std::nullopt;
}

const Locked* find_entry(const std::vector<Locked>& entries, const std::string& source,
                         const std::string& object) {
  const Locked* found = nullptr;
  for (const Locked& entry : entries) {
    if (entry.source == source && (found == nullptr || entry.object == object)) {
      found = &entry;
    }
  }
  return found;
}

/// One run of the compiler, with what it wrote.
struct Attempt {
  io::Finished finished;
  Reply object{};
  std::map<fs::path, std::string> files{};
};

class Launch {
 public:
  Launch(Arguments words, Command command)
      : words_(std::move(words)), command_(std::move(command)) {}

  void run(std::optional<fs::path> lock) {
    lock = lock ? lock : find_lock(source());
    if (!lock || !fs::exists(*lock)) {
      give_up(fmt::format("there is no {} yet", lock.value_or(usual_lock).string()));
    }
    try {
      Toolchain::get();
    } catch (const Error& missing) {
      give_up(missing.what());
    }
    if (!is_our_clang(words_.front(), command_.folder)) {
      give_up(fmt::format("the compiler is {}, and {}", words_.front(), our_clang()));
    }
    const std::vector<Locked> entries = read_lock(*lock);
    // So that a new search rebuilds the object, and Make goes on if the lock file is deleted.
    words_ = with(words_,
                  {"-Xclang", "-fdepfile-entry=" + fs::absolute(*lock).string(), "-Xclang", "-MP"});
    const Locked* entry = find_entry(entries, name_in_lock(source(), *lock), command_.object);
    if (entry == nullptr) {
      give_up(fmt::format("it is not in {}", lock->string()));
    }
    if (const auto flag = command_.obstacle()) {
      give_up(*flag + " needs clang's own passes");
    }
    if (const std::string level = command_.level();
        level != entry->level && (level.empty() || level == "-O0" || level == "-Og")) {
      give_up("its flags have changed to those for debugging");
    }
    if (fs::is_other(object())) {
      give_up(object().string() + " is no file");
    }
    follow(*entry);
  }

 private:
  [[nodiscard]] const std::string& source() const { return command_.sources.front(); }

  [[nodiscard]] fs::path object() const {
    return command_.object.empty() ? fs::path(source()).filename().replace_extension(".o")
                                   : fs::path(command_.object);
  }

  [[noreturn]] void give_up(const std::string& why) const {
    fmt::print(stderr, "skerry: {} is built in the ordinary way: {}\n", source(), why);
    become(words_);
  }

  void follow(const Locked& entry) {
    worker_.start();  // It loads LLVM while the compiler works.
    const Recipe stored = restricted(entry.recipe, command_, true);
    Attempt best = attempt(&stored, entry.target);
    if (!best.object.error.empty() || best.object.fingerprint != entry.fingerprint) {
      // What the test accepted was another object.
      const Recipe safe = restricted(stored, command_, false);
      best = smaller(safe == stored ? best : attempt(&safe, entry.target));
    }
    fmt::print("{}", best.finished.output);
    fmt::print(stderr, "{}", best.finished.errors);
  }

  Attempt smaller(Attempt ours) {
    for (const fs::path& file :
         {object(), object().replace_extension(".dwo"), object().replace_extension(".su")}) {
      if (ours.object.error.empty() && fs::exists(file)) {
        ours.files[file] = io::read_file(file, max_product_bytes);
      }
    }
    Attempt ordinary = attempt(nullptr, "");
    if (!ordinary.object.error.empty()) {
      become(words_);  // Its errors and its status are then the compiler's own.
    }
    if (!ours.object.error.empty()) {
      fmt::print(stderr, "skerry: {} is built in the ordinary way: its stored order fails\n",
                 source());
    }
    if (!ours.object.error.empty() || ordinary.object.size <= ours.object.size) {
      return ordinary;
    }
    for (const auto& [file, bytes] : ours.files) {
      io::write_file(file, bytes);
    }
    return ours;
  }

  /// With no recipe, the command is the user's own.
  Attempt attempt(const Recipe* recipe, const std::string& target) {
    Arguments words = recipe != nullptr ? with(words_, command_.flags_for(*recipe)) : words_;
    if (isatty(STDERR_FILENO) != 0) {
      const Arguments colours{"-fcolor-diagnostics"};  // First, so that the user's own flag wins.
      words.insert(std::next(words.begin()), colours.begin(), colours.end());
    }
    const Request request{.recipe = recipe != nullptr ? *recipe : Recipe(), .triple = target};
    Attempt attempt{io::run_process(words, command_.folder, encode(request),
                                    seconds_for_a_compilation, [] { return false; })};
    attempt.object = attempt.finished.end == io::Finished::End::exited && attempt.finished.code == 0
                         ? worker_.ask({Task::measure, {object()}}, seconds_for_a_compilation)
                         : Reply{.error = "it did not compile"};
    return attempt;
  }

  Arguments words_;
  Command command_;
  Worker worker_;
};

}  // namespace

void launch(const std::optional<fs::path>& lock, std::vector<std::string> command) {
  const Command parsed = Command::parse(command, fs::current_path());
  // A configure script may take any word on standard error for a failure.
  const bool probes =
      parsed.sources.size() == 1 && fs::path(parsed.sources[0]).stem() == "conftest";
  if (parsed.compiles && parsed.sources.size() == 1 && !probes && parsed.object != "-") {
    Launch(command, parsed).run(lock);
    return;
  }
  if (!parsed.sources.empty() && !probes && !parsed.stops_sooner) {
    fmt::print(stderr,
               "skerry: {} is built in the ordinary way: it is not compiled alone, with -c\n",
               parsed.sources.front());
  }
  become(std::move(command));
}

}  // namespace skerry::shrinking
