// `skerry.place`.
#include "present/place.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>

#include "arrays.hpp"
#include "call.hpp"
#include "kubernetes/kubectl.hpp"
#include "options.hpp"
#include "skerry/error.hpp"

namespace skerry::python {
namespace {

using placement::Manifest;

struct PlaceAnswer {
  present::PlaceOutcome outcome;

  /// What `write` makes of the outcome, which takes a while for a large cluster.
  template <class Write>
  [[nodiscard]] nb::object written(Write write) const {
    std::string text;
    {
      const WithoutGil release;
      text = std::visit(write, outcome);
    }
    return text_of(text);
  }

  void write_kubectl(const std::filesystem::path& folder) const {
    const auto* found = std::get_if<present::ClusterOutcome>(&outcome);
    if (found == nullptr) {
      throw Error("patches need Kubernetes objects, and not a description of services");
    }
    const WithoutGil release;
    kubernetes::require_own_folder(folder);
    kubernetes::write_kubectl(folder, found->cluster, found->result.plans);
  }
};

/// Each input is a name and its bytes, or a path and None.
PlaceAnswer place(Call& call, const nb::list& given, const nb::dict& keywords) {
  present::PlaceRequest request = place_request(keywords);
  request.stop.interrupt = &call.interrupt;
  std::vector<Manifest> inputs;
  for (const nb::handle input : given) {
    const auto name = nb::cast<std::filesystem::path>(input[0]);
    if (input[1].is_none()) {
      const WithoutGil release;
      inputs.push_back(Manifest::read(name));
    } else {
      const auto bytes = nb::cast<nb::bytes>(input[1]);
      inputs.push_back({name.string(), {bytes.c_str(), bytes.size()}});
    }
  }
  PlaceAnswer found;
  call.run([&] { found.outcome = answer(request, std::move(inputs)); });
  return found;
}

}  // namespace

void bind_place(nb::module_& module) {
  const auto method = [](auto write) {
    return [write](const PlaceAnswer& self) { return self.written(write); };
  };
  nb::class_<PlaceAnswer>(module, "PlaceAnswer")
      .def("write_kubectl", &PlaceAnswer::write_kubectl)
      .def("json", method([](const auto& outcome) { return as_json(outcome); }))
      .def("message", method([](const auto& outcome) { return account_of(outcome).verdict; }))
      .def("text", method([](const auto& outcome) { return as_text(account_of(outcome)); }))
      .def("page", method([](const auto& outcome) { return as_page(outcome); }));
  module.def("place", place);
}

}  // namespace skerry::python
