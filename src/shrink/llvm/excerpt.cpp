#include "shrink/llvm/excerpt.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "shrink/llvm/fingerprint.hpp"

namespace skerry::shrinking {
namespace {

using llvm::GlobalValue;

/// Declares each global as the copy comes to it, so that the cost is the function's alone.
class Declarer final : public llvm::ValueMaterializer {
 public:
  Declarer(llvm::Module& module, const Variables& old) : module_(module), old_(old) {}

  llvm::Value* materialize(llvm::Value* value) override {
    auto* global = llvm::dyn_cast<GlobalValue>(value);
    if (global == nullptr) {
      return nullptr;
    }
    GlobalValue* copy =
        global->getValueType()->isFunctionTy() ? function_like(*global) : variable_like(*global);
    copy->setDSOLocal(global->isDSOLocal());
    return copy;
  }

 private:
  static GlobalValue::LinkageTypes outside(const GlobalValue& global) {
    return global.hasExternalWeakLinkage() ? global.getLinkage() : GlobalValue::ExternalLinkage;
  }

  GlobalValue* function_like(const GlobalValue& global) {
    auto* copy = llvm::Function::Create(llvm::cast<llvm::FunctionType>(global.getValueType()),
                                        outside(global), global.getAddressSpace(), global.getName(),
                                        &module_);
    if (const auto* function = llvm::dyn_cast<llvm::Function>(&global)) {
      copy->setAttributes(function->getAttributes());
      copy->setCallingConv(function->getCallingConv());
    }
    return copy;
  }

  GlobalValue* variable_like(GlobalValue& global) {
    auto* copy = new llvm::GlobalVariable(module_, global.getValueType(), false, outside(global),
                                          nullptr, global.getName(), nullptr,
                                          global.getThreadLocalMode(), global.getAddressSpace());
    auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
    if (variable == nullptr) {
      return copy;
    }
    copy->setAlignment(variable->getAlign());
    copy->setConstant(variable->isConstant());
    if (!variable->hasDefinitiveInitializer() || variable->hasSection()) {
      return copy;
    }
    llvm::Constant* contents = variable->getInitializer();
    const bool plain = llvm::isa<llvm::ConstantData>(contents);
    if (!old_.contains(variable) || !variable->isConstant()) {
      // Zeros take no bytes unless they are constant, and still let neighbours share an address.
      copy->setInitializer(llvm::Constant::getNullValue(contents->getType()));
      copy->setLinkage(variable->getLinkage());
    } else if (plain) {
      copy->setInitializer(contents);  // A short string may be copied as an immediate.
      copy->setLinkage(GlobalValue::AvailableExternallyLinkage);
    }
    return copy;
  }

  llvm::Module& module_;
  const Variables& old_;
};

}  // namespace

std::unique_ptr<llvm::Module> excerpt_of(const llvm::Function& function, const Variables& old) {
  const llvm::Module& whole = *function.getParent();
  auto module = std::make_unique<llvm::Module>("", whole.getContext());
  module->setTargetTriple(whole.getTargetTriple());
  module->setDataLayout(whole.getDataLayout());
  llvm::SmallVector<llvm::Module::ModuleFlagEntry> flags;
  whole.getModuleFlagsMetadata(flags);
  for (const auto& [behaviour, key, value] : flags) {
    if (key->getString() != "CG Profile") {  // It refers to other functions.
      module->addModuleFlag(behaviour, key->getString(), value);
    }
  }

  auto* copy = llvm::Function::Create(function.getFunctionType(), GlobalValue::ExternalLinkage,
                                      function.getAddressSpace(), "skerry.excerpt", module.get());
  llvm::ValueToValueMapTy map;
  map[&function] = copy;
  for (const llvm::Argument& argument : function.args()) {
    map[&argument] = copy->getArg(argument.getArgNo());
  }
  Declarer declarer(*module, old);
  llvm::SmallVector<llvm::ReturnInst*> returns;
  llvm::CloneFunctionInto(copy, &function, map, llvm::CloneFunctionChangeType::DifferentModule,
                          returns, "", nullptr, nullptr, &declarer);
  sort_uses(*copy);
  return module;
}

}  // namespace skerry::shrinking
