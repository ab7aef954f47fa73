#include "shrink/llvm/fingerprint.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/xxhash.h>

namespace skerry::shrinking {
namespace {

using llvm::dyn_cast;

class UseOrder {
 public:
  void add(const llvm::Function& function) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      places_.try_emplace(&instruction, places_.size() + 1);
    }
  }

  /// The latest first, as they are in code that has just been written.
  void sort(llvm::Value& value) const {
    value.sortUseList([&](const llvm::Use& a, const llvm::Use& b) { return place(a) > place(b); });
  }

 private:
  [[nodiscard]] std::pair<unsigned, unsigned> place(const llvm::Use& use) const {
    return {places_.lookup(use.getUser()), use.getOperandNo()};
  }

  llvm::DenseMap<const llvm::User*, unsigned> places_;
};

}  // namespace

void sort_uses(llvm::Function& function) {
  UseOrder order;
  order.add(function);
  for (llvm::Argument& argument : function.args()) {
    order.sort(argument);
  }
  for (llvm::BasicBlock& block : function) {
    order.sort(block);
    for (llvm::Instruction& instruction : block) {
      order.sort(instruction);
    }
  }
}

void sort_uses(llvm::Module& module) {
  UseOrder order;
  for (llvm::Function& function : module) {
    sort_uses(function);
    order.add(function);
  }
  for (llvm::GlobalValue& global : module.global_values()) {
    global.removeDeadConstantUsers();
    order.sort(global);
  }
}

std::uint64_t hash_of(llvm::StringRef text) { return llvm::xxh3_64bits(text); }

std::uint64_t Fingerprints::of(const llvm::Function& function) {
  values_.clear();
  const auto number = [&](const llvm::Value& value) {
    values_.try_emplace(&value, values_.size());
  };
  std::ranges::for_each(function.args(), number);
  for (const llvm::BasicBlock& block : function) {
    number(block);
    for (const llvm::Instruction& instruction : block) {
      number(instruction);
    }
  }
  std::uint64_t hash =
      mix(of(function.getFunctionType()), of(function.getAttributes()), function.getCallingConv());
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    hash = mix(hash, of(instruction));
  }
  return hash;
}

std::uint64_t Fingerprints::of(const llvm::Instruction& instruction) {
  std::uint64_t hash = mix(of(instruction.getType()), instruction.getOpcode(),
                           instruction.getRawSubclassOptionalData(), instruction.isVolatile());
  const auto add = [&](auto... values) { hash = mix(hash, values...); };
  for (const llvm::Value* operand : instruction.operand_values()) {
    add(of(operand));
  }
  if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction)) {
    add(load->getAlign().value(), load->getOrdering());
  } else if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction)) {
    add(store->getAlign().value(), store->getOrdering());
  } else if (const auto* address = dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
    add(of(address->getSourceElementType()));
  } else if (const auto* comparison = dyn_cast<llvm::CmpInst>(&instruction)) {
    add(comparison->getPredicate());
  } else if (const auto* call = dyn_cast<llvm::CallBase>(&instruction)) {
    add(of(call->getAttributes()), call->getCallingConv(), call->isTailCall());
  } else if (const auto* slot = dyn_cast<llvm::AllocaInst>(&instruction)) {
    add(of(slot->getAllocatedType()), slot->getAlign().value());
  } else if (const auto* phi = dyn_cast<llvm::PHINode>(&instruction)) {
    std::ranges::for_each(phi->blocks(), [&](const llvm::Value* block) { add(of(block)); });
  } else if (const auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
    std::ranges::for_each(shuffle->getShuffleMask(), add);
  } else if (const auto* extract = dyn_cast<llvm::ExtractValueInst>(&instruction)) {
    std::ranges::for_each(extract->indices(), add);
  } else if (const auto* insert = dyn_cast<llvm::InsertValueInst>(&instruction)) {
    std::ranges::for_each(insert->indices(), add);
  }
  llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>> attached;
  instruction.getAllMetadataOtherThanDebugLoc(attached);
  for (const auto& [kind, node] : attached) {
    add(kind, of(node));
  }
  return hash;
}

std::uint64_t Fingerprints::of(const llvm::Value* value) {
  if (const auto known = values_.find(value); known != values_.end()) {
    return known->second;
  }
  if (llvm::isa<llvm::ConstantData, llvm::InlineAsm>(value)) {
    return of_text(value, [&](llvm::raw_ostream& text) { value->print(text); });
  }
  std::uint64_t hash = mix(value->getValueID(), value->getRawSubclassOptionalData());
  if (const auto* global = dyn_cast<llvm::GlobalValue>(value)) {
    const auto* function = dyn_cast<llvm::Function>(global);
    return mix(hash, hash_of(global->getName()),
               function != nullptr ? of(function->getAttributes()) : 0);
  }
  if (const auto* address = dyn_cast<llvm::GEPOperator>(value)) {
    hash = mix(hash, of(address->getSourceElementType()));
  }
  if (const auto* constant = dyn_cast<llvm::Constant>(value)) {
    hash = mix(hash, llvm::Operator::getOpcode(value), of(value->getType()));
    for (const llvm::Value* operand : constant->operand_values()) {
      hash = mix(hash, of(operand));
    }
  }
  return hash;
}

std::uint64_t Fingerprints::of(const llvm::Metadata* metadata) {
  if (const auto* text = llvm::dyn_cast_or_null<llvm::MDString>(metadata)) {
    return hash_of(text->getString());
  }
  if (const auto* constant = llvm::dyn_cast_or_null<llvm::ConstantAsMetadata>(metadata)) {
    return of(constant->getValue());
  }
  const auto* node = llvm::dyn_cast_or_null<llvm::MDNode>(metadata);
  if (node == nullptr || node->isDistinct()) {
    return 0;  // Only a distinct node can lead back to itself.
  }
  if (const auto known = lasting_.find(node); known != lasting_.end()) {
    return known->second;
  }
  std::uint64_t hash = 1;
  for (const llvm::MDOperand& operand : node->operands()) {
    hash = mix(hash, of(operand.get()));
  }
  return lasting_[node] = hash;
}

std::uint64_t Fingerprints::of(llvm::Type* type) {
  return of_text(type, [&](llvm::raw_ostream& text) { type->print(text); });
}

std::uint64_t Fingerprints::of(llvm::AttributeList attributes) {
  return of_text(attributes.getRawPointer(),
                 [&](llvm::raw_ostream& text) { attributes.print(text); });
}

template <class Print>
std::uint64_t Fingerprints::of_text(const void* lasting, Print print) {
  const auto [entry, fresh] = lasting_.try_emplace(lasting);
  if (fresh) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    print(stream);
    entry->second = hash_of(text);
  }
  return entry->second;
}

}  // namespace skerry::shrinking
