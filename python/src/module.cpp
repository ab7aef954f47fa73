#include "module.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>

#include "call.hpp"
#include "io/files.hpp"
#include "skerry/error.hpp"

NB_MODULE(_core, module) {
  using namespace skerry::python;
  nb::set_leak_warnings(false);  // A daemon thread may still be searching at the end.
  const nb::exception<skerry::Error> error(module, "Error", PyExc_ValueError);
  error.attr("__module__") = "skerry";
  error.attr("__doc__") = "A problem, a setting or a device that skerry cannot work with.";
  module.attr("__version__") = SKERRY_VERSION;

  nb::class_<Call>(module, "Call").def(nb::init<>()).def("take_error", &Call::take_error);
  module.def("write_report", [](const std::filesystem::path& path, const std::string& page) {
    skerry::io::write_file(path, page);
  });
  bind_functions(module);
  bind_gpu_arrays(module);
  bind_problems(module);
  bind_searches(module);
  bind_games(module);
  bind_place(module);
}
