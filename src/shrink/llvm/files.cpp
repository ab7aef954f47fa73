#include "shrink/llvm/files.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/IPO/Internalize.h>

#include "shrink/llvm/caution.hpp"
#include "shrink/llvm/fingerprint.hpp"
#include "skerry/error.hpp"

namespace skerry::shrinking {
namespace {

using llvm::object::ELFObjectFileBase;
using llvm::object::ELFSectionRef;

template <class T>
T value_of(llvm::Expected<T> expected) {
  if (!expected) {
    throw Error(llvm::toString(expected.takeError()));
  }
  return std::move(*expected);
}

std::unique_ptr<llvm::MemoryBuffer> read(const std::string& path) {
  auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer) {
    throw Error("cannot read " + path + ": " + buffer.getError().message());
  }
  return std::move(*buffer);
}

bool is_bitcode(llvm::MemoryBufferRef file) {
  return llvm::identify_magic(file.getBuffer()) == llvm::file_magic::bitcode;
}

/// `version` starts with the number of the LLVM that wrote the file, if that is known.
void refuse_newer(const std::string& path, llvm::StringRef version) {
  version = version.take_while([](char c) { return llvm::isDigit(c) || c == '.'; });
  if (int major = 0;
      !version.split('.').first.getAsInteger(10, major) && major > LLVM_VERSION_MAJOR) {
    throw Error(path + " is from LLVM " + version.str() +
                ", but skerry has LLVM " LLVM_VERSION_STRING
                "; give the sources, or compile them with that version of clang");
  }
}

std::unique_ptr<ELFObjectFileBase> read_elf(llvm::MemoryBufferRef file) {
  return llvm::cast<ELFObjectFileBase>(
      value_of(llvm::object::ObjectFile::createELFObjectFile(file)));
}

Reply describe(llvm::Module& module) {
  Reply reply{.size = module.getInstructionCount(), .triple = module.getTargetTriple()};
  reply.fingerprint = mix(0, reply.size);
  for (const llvm::Function& function : module) {
    if (!function.isDeclaration()) {
      reply.functions.push_back({function.getName().str(), function.getInstructionCount()});
      reply.unoptimisable += function.hasOptNone() ? 1 : 0;
    }
  }
  return reply;
}

void internalise(llvm::Module& module, const std::vector<std::string>& exports) {
  for (const std::string& name : exports) {
    const llvm::GlobalValue* global = module.getNamedValue(name);
    if (global == nullptr || global->isDeclaration() || global->hasLocalLinkage()) {
      throw Error("--export names '" + name +
                  "', but the files define no such global symbol; give C++ names mangled");
    }
  }
  const std::string assembly = assembly_of(module);
  llvm::internalizeModule(module, [&](const llvm::GlobalValue& global) {
    // A linker script may reach what has a section, such as a table of interrupt vectors.
    return global.hasSection() || has_hidden_uses(global, assembly) ||
           llvm::is_contained(exports, global.getName());
  });
}

}  // namespace

Context::Context() {
  setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo* diagnostic, void* errors) {
        if (diagnostic->getSeverity() == llvm::DS_Error) {
          llvm::raw_string_ostream stream(*static_cast<std::string*>(errors));
          llvm::DiagnosticPrinterRawOStream printer(stream);
          diagnostic->print(printer);
        }
      },
      &errors_);
}

void Context::require_no_errors() {
  if (!errors_.empty()) {
    throw Error(std::exchange(errors_, {}));
  }
}

std::unique_ptr<llvm::Module> read_module(const std::string& path, Context& context) {
  const auto file = read(path);
  if (is_bitcode(*file)) {
    const std::string producer =
        llvm::expectedToOptional(llvm::getBitcodeProducerString(*file)).value_or("");
    refuse_newer(path, llvm::StringRef(producer).split("LLVM").second);
  }
  llvm::StringRef text = file->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  llvm::SMDiagnostic diagnostic;
  std::string complaint;
  llvm::raw_string_ostream stream(complaint);
  auto module = llvm::parseIR({text, path}, diagnostic, context);
  if (!module) {
    refuse_newer(path, text.split("clang version ").second);
    diagnostic.print(nullptr, stream, false, false);
    throw Error(llvm::StringRef(complaint).rtrim().str());
  }
  if (llvm::verifyModule(*module, &stream)) {
    throw Error(path + " is not valid LLVM IR: " + llvm::StringRef(complaint).rtrim().str());
  }
  return module;
}

Reply link(const Request& request) {
  Context context;
  const auto joined = read_module(request.files.at(0), context);
  llvm::Linker linker(*joined);
  for (const std::string& path : llvm::drop_begin(request.files)) {
    auto module = read_module(path, context);
    if (!llvm::Triple(module->getTargetTriple())
             .isCompatibleWith(llvm::Triple(joined->getTargetTriple()))) {
      throw Error("the files are for different targets, '" + joined->getTargetTriple() + "' and '" +
                  module->getTargetTriple() + "'");
    }
    linker.linkInModule(std::move(module));
    context.require_no_errors();
  }
  if (!request.exports.empty()) {
    internalise(*joined, request.exports);
  }
  if (llvm::Error error = llvm::writeToOutput(request.subject.path, [&](llvm::raw_ostream& file) {
        llvm::WriteBitcodeToFile(*joined, file, true);
        return llvm::Error::success();
      })) {
    throw Error(llvm::toString(std::move(error)));
  }
  return describe(*joined);
}

Reply measure(const std::string& path) {
  const auto file = read(path);
  if (!is_bitcode(*file)) {
    return measure_object(*file);
  }
  Context context;
  const auto module = read_module(path, context);
  if (!llvm::Triple(module->getTargetTriple()).isOSBinFormatELF()) {
    throw Error("the target " + module->getTargetTriple() +
                " does not use ELF objects, and skerry can measure no others");
  }
  return describe(*module);
}

Reply measure_object(llvm::MemoryBufferRef object) {
  const auto elf = read_elf(object);
  Reply reply;
  for (const ELFSectionRef section : elf->sections()) {
    if ((section.getFlags() & llvm::ELF::SHF_ALLOC) != 0 &&
        section.getType() != llvm::ELF::SHT_NOBITS) {
      reply.size += static_cast<std::int64_t>(section.getSize());
    }
    // Data is left out, since it may hold the date.
    if (section.isText()) {
      reply.fingerprint = mix(reply.fingerprint, hash_of(value_of(section.getContents())));
    }
  }
  reply.fingerprint = mix(reply.fingerprint, reply.size);
  for (const llvm::object::ELFSymbolRef symbol : elf->symbols()) {
    if (symbol.getELFType() == llvm::ELF::STT_FUNC && symbol.getSize() > 0) {
      reply.functions.push_back(
          {value_of(symbol.getName()).str(), static_cast<std::int64_t>(symbol.getSize())});
    }
  }
  return reply;
}

std::int64_t shared_bytes_of(llvm::MemoryBufferRef object) {
  const auto elf = read_elf(object);
  for (const ELFSectionRef section : elf->sections()) {
    if (value_of(section.getName()) == ".eh_frame" && section.getSize() > 4) {
      const auto order = elf->isLittleEndian() ? llvm::endianness::little : llvm::endianness::big;
      return 4 + llvm::support::endian::read32(value_of(section.getContents()).begin(), order);
    }
  }
  return 0;
}

}  // namespace skerry::shrinking
