// Keyword arguments as the engine's options. None stands for the default.
#pragma once

#include "module.hpp"
#include "present/place.hpp"
#include "present/request.hpp"

namespace skerry::python {

present::OptimizeRequest optimize_request(const nb::dict& keywords);
present::NashRequest nash_request(const nb::dict& keywords);
present::PlaceRequest place_request(const nb::dict& keywords);

/// The keys that every result has.
nb::dict summary_of(const Summary& summary, std::uint64_t seed);

}  // namespace skerry::python
