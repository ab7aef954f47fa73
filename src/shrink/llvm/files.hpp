// Bitcode and objects, read by LLVM's own readers.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBufferRef.h>

#include <memory>

#include "shrink/messages.hpp"

namespace skerry::shrinking {

/// Errors in it become exceptions at the next `require_no_errors`.
class Context : public llvm::LLVMContext {
 public:
  Context();

  void require_no_errors();

 private:
  std::string errors_;
};

/// From bitcode or text, verified.
std::unique_ptr<llvm::Module> read_module(const std::string& path, Context& context);

Reply link(const Request& request);
Reply measure(const std::string& path);

/// Its size is what it adds to a program's image: what `size` calls text and data.
Reply measure_object(llvm::MemoryBufferRef object);

/// The head of its unwind table, which all the functions of a module share.
std::int64_t shared_bytes_of(llvm::MemoryBufferRef object);

}  // namespace skerry::shrinking
