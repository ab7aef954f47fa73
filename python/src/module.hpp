// The parts of the extension `skerry._core`.
#pragma once

#include <nanobind/nanobind.h>

namespace skerry::python {

namespace nb = nanobind;

void bind_functions(nb::module_& module);
void bind_gpu_arrays(nb::module_& module);
void bind_problems(nb::module_& module);
void bind_searches(nb::module_& module);
void bind_games(nb::module_& module);
void bind_place(nb::module_& module);

}  // namespace skerry::python
