// The program that answers skerry's requests, a line for a line. A pass that crashes or hangs takes
// only this process with it.
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/Support/Process.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <iostream>
#include <list>
#include <thread>

#include "shrink/llvm/files.hpp"
#include "shrink/llvm/opening.hpp"

namespace skerry::shrinking {
namespace {

constexpr std::size_t openings_kept = 2;  // The champion's and a challenger's.
constexpr std::size_t max_kept_bytes = std::size_t{1} << 30;
constexpr int requests_between_looks = 256;

std::unique_ptr<llvm::Module> read_for_search(const std::string& path, Context& context) {
  context.setDiscardValueNames(true);
  auto module = read_module(path, context);
  llvm::StripDebugInfo(*module);
  return module;
}

class Workshop {
 public:
  explicit Workshop(const Subject& subject)
      : instructions_(subject.instructions),
        original_(read_for_search(subject.path, context_)),
        machine_(*original_, subject.sections) {}

  Reply answer(const Request& request) {
    Reply reply;
    if (request.task == Task::survey) {
      reply = opening(request.recipe).survey();
      add_calls(reply.functions);
    } else if (request.task == Task::trial) {
      reply = opening(request.recipe).trial(request.function, request.order);
    } else if (request.task == Task::whole) {
      Machine::Draft draft(machine_, *original_);
      reply.needed = machine_.passes().apply(*draft.module, draft.analyses(), request.recipe);
      reply.size = size_of(*draft.module, request.recipe);
    } else {
      if (request.task == Task::restart || !walk_) {
        walk_.emplace(machine_, *original_);
        machine_.passes().open(*walk_->module, walk_->analyses(), {});
      }
      llvm::Module& module = *walk_->module;
      machine_.passes().run(module, walk_->analyses(), request.order);
      reply.size = instructions_ ? size_of(module, {}) : size_of(*copy_of(module), {});
    }
    context_.require_no_errors();
    return reply;
  }

 private:
  std::int64_t size_of(llvm::Module& module, const Recipe& recipe) {
    return instructions_ ? module.getInstructionCount() : machine_.bytes_of_module(module, recipe);
  }

  Opening& opening(const Recipe& recipe) {
    const auto found = std::ranges::find(openings_, recipe, [](auto& each) { return each.first; });
    if (found != openings_.end()) {
      openings_.splice(openings_.begin(), openings_, found);
    } else {
      if (openings_.size() == openings_kept) {
        openings_.pop_back();
      }
      openings_.emplace_front(
          std::piecewise_construct, std::tie(recipe),
          std::tie(machine_, fingerprints_, std::as_const(*original_), recipe, instructions_));
    }
    return openings_.front().second;
  }

  /// Says who calls whom in the source, and adds the functions that have gone.
  void add_calls(std::vector<Symbol>& functions) {
    std::map<std::string, Symbol> all;
    for (Symbol& symbol : functions) {
      all[symbol.name] = symbol;
    }
    for (llvm::Function& function : llvm::make_filter_range(*original_, is_searchable)) {
      Symbol& symbol = all[function.getName().str()];
      symbol.name = function.getName();
      symbol.inlinable = is_inlinable(function);
      for (const llvm::Use& use : function.uses()) {
        const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
        if (call != nullptr && call->isCallee(&use)) {
          symbol.callers.push_back(call->getFunction()->getName().str());
        }
      }
    }
    functions.clear();
    llvm::append_range(functions, llvm::make_second_range(all));
  }

  bool instructions_;
  Context context_;
  std::unique_ptr<llvm::Module> original_;
  Machine machine_;
  Fingerprints fingerprints_;
  std::list<std::pair<Recipe, Opening>> openings_;  ///< The latest first.
  std::optional<Machine::Draft> walk_;
};

Reply answer(const Request& request, std::map<std::string, Workshop>& workshops) {
  const std::string& path = request.subject.path;
  try {
    if (request.task == Task::link) {
      return link(request);
    }
    if (request.task == Task::measure) {
      return measure(path);
    }
    return workshops.try_emplace(path, request.subject).first->second.answer(request);
  } catch (const std::exception& error) {
    workshops.erase(path);  // It may be left half-way.
    return {.error = error.what()};
  }
}

/// Ends this process with skerry's, even in the middle of a pass that hangs.
void follow_parent() {
  pollfd input{STDIN_FILENO, 0, 0};
  TEMP_FAILURE_RETRY(poll(&input, 1, -1));
  _exit(0);
}

}  // namespace
}  // namespace skerry::shrinking

int main() {
  using namespace skerry::shrinking;
  const rlimit none{0, 0};
  setrlimit(RLIMIT_CORE, &none);
  std::thread(follow_parent).detach();
  std::ios::sync_with_stdio(false);
  std::map<std::string, Workshop> workshops;
  int count = 0;
  for (std::string line; std::getline(std::cin, line);) {
    const Request request = decode_request(line);
    // A context never frees its constants and metadata. A walk would not survive the clearing.
    if (request.task != Task::step && ++count % requests_between_looks == 0 &&
        llvm::sys::Process::GetMallocUsage() > max_kept_bytes) {
      workshops.clear();
    }
    std::cout << encode(answer(request, workshops)) << std::flush;
  }
  _exit(0);
}
