// All of skerry's C++ API.
#pragma once

#include "command.hpp"  // IWYU pragma: export
#include "evolve.hpp"   // IWYU pragma: export
#include "finite.hpp"   // IWYU pragma: export
#include "nash.hpp"
#include "optimize.hpp"  // IWYU pragma: export
#include "place.hpp"     // IWYU pragma: export
#include "services.hpp"  // IWYU pragma: export
#include "shrink.hpp"    // IWYU pragma: export
#include "sweep.hpp"     // IWYU pragma: export
