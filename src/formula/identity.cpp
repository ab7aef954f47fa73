#include "formula/identity.hpp"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "formula/data.hpp"
#include "formula/lexer.hpp"

namespace skerry::formula {
namespace {

template <class T>
std::string digest(std::span<const T> items) {
  const XXH128_hash_t hash = XXH3_128bits(items.data(), items.size_bytes());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string spell(std::string_view formula) {
  std::string text;
  for (const Token& token : tokenize(formula)) {
    text += token.kind == Token::Kind::number
                ? fmt::format("{:.17g} ", token.number)
                : fmt::format("{} ", token.meaning.empty() ? token.text : token.meaning);
  }
  return text;
}

std::string spell(const Graph& graph, const Parameter& parameter) {
  const Array& array = graph.array(parameter.array);
  return fmt::format("[{}] {}", fmt::join(parameter.shape, " "),
                     digest(graph.constants().subspan(array.offset, array.size)));
}

}  // namespace

std::string identity_of(const Graph& graph, const Names& names,
                        std::span<const std::string_view> formulas) {
  std::string text;
  for (const std::string_view formula : formulas) {
    text += spell(formula) + '\n';
  }
  for (const auto& [name, symbol] : names) {
    text += name + " = ";
    if (const auto* parameter = std::get_if<Parameter>(&symbol)) {
      text += spell(graph, *parameter);
    } else if (const auto* definition = std::get_if<Definition>(&symbol)) {
      text += spell(definition->text);
    } else if (const auto* variable = std::get_if<Variable>(&symbol)) {
      text += fmt::format("@{}", graph.array(variable->own_array).offset);
    } else if (const auto* sheet = std::get_if<std::shared_ptr<Sheet>>(&symbol)) {
      text += fmt::format("{} rows", (*sheet)->rows());
      for (const auto& [column, values] : (*sheet)->used()) {
        text += fmt::format(" .{} {}", column, spell(graph, values));
      }
    }
    text += '\n';
  }
  return digest<char>(text);
}

}  // namespace skerry::formula
