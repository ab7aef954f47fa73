#include "shrink/messages.hpp"

#include <nlohmann/json.hpp>

namespace skerry::shrinking {

// NOLINTBEGIN(misc-use-internal-linkage): the library finds these by their arguments' namespace.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Recipe, module, inlined, not_inlined, usual,
                                                functions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Subject, path, instructions, sections)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Request, task, subject, recipe, function, order,
                                                files, exports, triple)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Symbol, name, size, fingerprint, callers, inlinable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Reply, error, size, needed, functions, fingerprint,
                                                triple, unoptimisable)
// NOLINTEND(misc-use-internal-linkage)

namespace {

std::string line_of(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string encode(const Request& request) { return line_of(request); }
std::string encode(const Reply& reply) { return line_of(reply); }
Request decode_request(std::string_view line) { return nlohmann::json::parse(line); }
Reply decode_reply(std::string_view line) { return nlohmann::json::parse(line); }

}  // namespace skerry::shrinking
