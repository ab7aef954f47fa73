// All of skerry's C++ API.
#pragma once

#include "evolve.hpp"  // IWYU pragma: export
#include "nash.hpp"
#include "optimize.hpp"  // IWYU pragma: export
