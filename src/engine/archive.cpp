// A checkpoint is the line "skerry checkpoint VERSION", a CBOR map from names to arrays of
// little-endian numbers, and the XXH3 hash of both.
#include "engine/archive.hpp"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <nlohmann/json.hpp>

#include "skerry/error.hpp"

namespace skerry::detail {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view signature = "skerry checkpoint ";
constexpr std::string_view version = "1\n";

}  // namespace

std::string digest(std::string_view bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

Archive::Archive(std::string_view bytes) : loading_(true) {
  if (!bytes.starts_with(signature)) {
    throw Error("it is not a checkpoint");
  }
  const std::size_t hashed = bytes.size() - digest("").size();
  require(bytes.substr(hashed) == digest(bytes.substr(0, hashed)));
  std::string_view body = bytes.substr(0, hashed);
  require(body.size() > signature.size());
  body.remove_prefix(signature.size());
  if (!body.starts_with(version)) {
    throw Error("it is from a later release of skerry");
  }
  body.remove_prefix(version.size());
  const auto map = nlohmann::json::from_cbor(body, true, false);
  require(map.is_object());
  for (const auto& [name, value] : map.items()) {
    require(value.is_binary());
    fields_[name].assign(value.get_binary().begin(), value.get_binary().end());
  }
}

std::string Archive::bytes() const {
  auto map = nlohmann::json::object();
  for (const auto& [name, bytes] : fields_) {
    map[name] = nlohmann::json::binary(std::vector<std::uint8_t>(bytes.begin(), bytes.end()));
  }
  std::string out = fmt::format("{}{}", signature, version);
  nlohmann::json::to_cbor(map, out);
  out += digest(out);
  return out;
}

void Archive::within(std::string_view name, const std::function<void()>& f) {
  const std::size_t outer = prefix_.size();
  prefix_.append(name).push_back('/');
  f();
  prefix_.resize(outer);
}

void Archive::require(bool consistent) {
  if (!consistent) {
    throw Error("it is damaged");
  }
}

const std::string& Archive::field(std::string_view name) const {
  const auto found = fields_.find(prefix_ + std::string(name));
  require(found != fields_.end());
  return found->second;
}

void Archive::transfer(std::string_view name, void* data, std::size_t bytes) {
  if (loading_) {
    require(field(name).size() == bytes);
    field(name).copy(static_cast<char*>(data), bytes);
  } else {
    fields_[prefix_ + std::string(name)].assign(static_cast<const char*>(data), bytes);
  }
}

}  // namespace skerry::detail
