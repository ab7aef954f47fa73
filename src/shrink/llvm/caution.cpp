#include "shrink/llvm/caution.hpp"

#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/JSON.h>

namespace skerry::shrinking {
namespace {

using llvm::Attribute;

constexpr llvm::StringLiteral guard_mark = "skerry-alone";

bool sees_the_frame(const llvm::Instruction& instruction) {
  namespace intrinsic = llvm::Intrinsic;
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call != nullptr &&
         (call->isInlineAsm() ||
          llvm::is_contained<llvm::Intrinsic::ID>(
              {intrinsic::returnaddress, intrinsic::addressofreturnaddress, intrinsic::frameaddress,
               intrinsic::sponentry, intrinsic::eh_dwarf_cfa, intrinsic::read_register,
               intrinsic::read_volatile_register, intrinsic::write_register},
              call->getIntrinsicID()));
}

}  // namespace

bool is_searchable(const llvm::Function& function) {
  return !function.isDeclaration() && !function.hasOptNone() && function.hasName() &&
         !function.hasFnAttribute(Attribute::Naked) && llvm::json::isUTF8(function.getName());
}

bool is_delicate(const llvm::Function& function) {
  namespace convention = llvm::CallingConv;
  const auto has = [&](auto attribute) { return function.hasFnAttribute(attribute); };
  return !llvm::is_contained<llvm::CallingConv::ID>(
             {convention::C, convention::Fast, convention::Cold, convention::ARM_AAPCS,
              convention::ARM_AAPCS_VFP},
             function.getCallingConv()) ||
         has(Attribute::Naked) || has(Attribute::ReturnsTwice) || has("interrupt") ||
         has("signal") || has("cmse_nonsecure_entry") || has("no_caller_saved_registers") ||
         llvm::any_of(llvm::instructions(function), sees_the_frame);
}

bool is_inlinable(llvm::Function& function) {
  const auto suits = [&](const llvm::User* user) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    if (call == nullptr) {
      return true;
    }
    const llvm::Function& caller = *call->getFunction();
    const auto agree = [&](llvm::StringRef name) {
      return caller.getFnAttribute(name) == function.getFnAttribute(name);
    };
    // Code in a section of its own may run while the rest cannot, as when it writes to flash.
    return &caller != &function && !caller.hasOptNone() && !caller.hasSection() &&
           agree("target-features") && agree("target-cpu") && agree("no-builtins") &&
           caller.nullPointerIsDefined() == function.nullPointerIsDefined() &&
           llvm::AttributeFuncs::areInlineCompatible(caller, function);
  };
  return is_searchable(function) && !function.hasFnAttribute(Attribute::NoInline) &&
         !function.hasFnAttribute(Attribute::AlwaysInline) && !function.isInterposable() &&
         !function.hasAvailableExternallyLinkage() && !function.hasSection() &&
         !function.isPresplitCoroutine() && !is_delicate(function) &&
         llvm::all_of(function.users(), suits) && llvm::isInlineViable(function).isSuccess();
}

MergeGuard::MergeGuard(llvm::Module& module) : module_(module) {
  for (int count = 0; llvm::Function & function : module) {
    // The linker may take each of two weak twins from an object in which it calls the other.
    if (!function.isDeclaration() && (function.isWeakForLinker() || function.hasComdat() ||
                                      function.hasOptNone() || is_delicate(function))) {
      function.addFnAttr(guard_mark, std::to_string(++count));
    }
  }
}

MergeGuard::~MergeGuard() {
  for (llvm::Function& function : module_) {
    function.removeFnAttr(guard_mark);
  }
}

void restrain_outliner(llvm::Module& module) {
  // Where the outliner runs by default, it knows of these itself.
  if (!llvm::Triple(module.getTargetTriple()).isX86()) {
    return;
  }
  const bool marks_entries = module.getModuleFlag("cf-protection-branch") != nullptr;
  for (llvm::Function& function : module) {
    if (marks_entries || function.hasSection() || is_delicate(function)) {
      function.addFnAttr("nooutline");
    }
  }
}

bool has_hidden_uses(const llvm::GlobalValue& global, llvm::StringRef assembly) {
  static const llvm::TargetLibraryInfoImpl library{llvm::Triple()};
  const llvm::StringRef name = global.getName();
  llvm::LibFunc known{};
  return name.starts_with("__") || name.starts_with("_Unwind_") || assembly.contains(name) ||
         (!llvm::isa<llvm::GlobalVariable>(global) && library.getLibFunc(name, known));
}

std::string assembly_of(const llvm::Module& module) {
  std::string text = module.getModuleInlineAsm();
  for (const llvm::Function& function : module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
          call != nullptr && call->isInlineAsm()) {
        text += llvm::cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString() + '\n';
      }
    }
  }
  return text;
}

}  // namespace skerry::shrinking
