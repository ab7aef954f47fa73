// Functions of GPU arrays: candidates go out through DLPack, and results come back through it.
#include <fmt/core.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>

#include <algorithm>
#include <array>

#include "arrays.hpp"
#include "call.hpp"
#include "cuda/array_model.hpp"
#include "optimize/problem_file.hpp"

namespace skerry::python {
namespace {

using cuda::Element;
using cuda::Loan;
using Code = nb::dlpack::dtype_code;
using Place = std::pair<int, int>;

/// DLPack's DLManagedTensor.
struct Managed {
  nb::dlpack::dltensor tensor;
  void* context;
  void (*deleter)(Managed*);
};

constexpr const char* unconsumed = "dltensor";

Place place_of_gpu() { return {nb::device::cuda::value, 0}; }

Loan copy_of(const Loan& loan) {
  const cuda::Gpu& gpu = cuda::Gpu::get();
  const cuda::ContextScope scope(gpu);
  Loan copy = cuda::Lender().lend(loan.rows, loan.columns, loan.element_bytes);
  gpu.check(gpu.driver.copy(copy.data(), loan.data(), loan.bytes()), "copy the candidates");
  return copy;
}

Loan upload(const nb::ndarray<nb::ro, nb::ndim<2>, nb::c_contig, nb::device::cpu>& array) {
  const cuda::Gpu& gpu = cuda::Gpu::get();
  const cuda::ContextScope scope(gpu);
  Loan loan = cuda::Lender().lend(static_cast<int>(array.shape(0)),
                                  static_cast<int>(array.shape(1)), array.itemsize());
  gpu.check(gpu.driver.upload(loan.data(), array.data(), loan.bytes()), "receive an array");
  return loan;
}

/// Its deleter needs no GIL, as JAX calls that from threads of its own.
nb::object to_dlpack(const Loan& given, std::optional<std::intptr_t> stream,
                     nb::handle /*max_version*/, std::optional<Place> place,
                     std::optional<bool> copy) {
  if (place && *place != place_of_gpu()) {
    throw nb::buffer_error("the candidates are on the GPU, and stay there");
  }
  struct Export {
    Loan loan;
    std::array<std::int64_t, 4> shape_and_strides{loan.rows, loan.columns, loan.columns, 1};
    Managed managed{};
  };
  auto owner = std::make_unique<Export>(copy.value_or(false) ? copy_of(given) : given);
  if (stream && *stream > 1) {  // 1 is the engine's own, and -1 asks for no waiting.
    Loan::await_on(reinterpret_cast<void*>(*stream));  // NOLINT(performance-no-int-to-ptr)
  }
  const auto [type, id] = place_of_gpu();
  owner->managed = {
      {owner->loan.data(),
       {type, id},
       2,
       given.element_bytes == sizeof(float) ? nb::dtype<float>() : nb::dtype<double>(),
       owner->shape_and_strides.data(),
       owner->shape_and_strides.data() + 2},
      owner.get(),
      [](Managed* managed) { delete static_cast<Export*>(managed->context); }};
  PyObject* capsule = PyCapsule_New(&owner->managed, unconsumed, [](PyObject* self) {
    if (PyCapsule_IsValid(self, unconsumed) != 0) {
      auto* managed = static_cast<Managed*>(PyCapsule_GetPointer(self, unconsumed));
      managed->deleter(managed);
    }
  });
  if (capsule == nullptr) {
    throw nb::python_error();
  }
  static_cast<void>(owner.release());  // NOLINT(bugprone-unused-return-value): the capsule has it.
  return nb::steal(capsule);
}

/// It stays in its capsule, which frees it.
const nb::dlpack::dltensor& tensor_in(nb::handle capsule) {
  const void* managed = PyCapsule_GetPointer(capsule.ptr(), unconsumed);
  if (managed == nullptr) {
    throw nb::python_error();
  }
  return static_cast<const Managed*>(managed)->tensor;
}

nb::tuple shape_in(nb::handle capsule) {
  const auto& tensor = tensor_in(capsule);
  nb::list shape;
  for (const std::int64_t length : std::span(tensor.shape, tensor.ndim)) {
    shape.append(length);
  }
  return nb::tuple(shape);
}

std::optional<Element> element_of(nb::dlpack::dtype type) {
  struct Kind {
    Code code;
    int bits;
    Element element;
  };
  constexpr std::array<Kind, 10> kinds{{{Code::Float, 64, Element::f64},
                                        {Code::Float, 32, Element::f32},
                                        {Code::Float, 16, Element::f16},
                                        {Code::Bfloat, 16, Element::bf16},
                                        {Code::Int, 64, Element::i64},
                                        {Code::Int, 32, Element::i32},
                                        {Code::Int, 16, Element::i16},
                                        {Code::Int, 8, Element::i8},
                                        {Code::UInt, 8, Element::u8},
                                        {Code::Bool, 8, Element::u8}}};
  for (const auto [code, bits, element] : kinds) {
    if (type.code == static_cast<int>(code) && type.bits == bits && type.lanes == 1) {
      return element;
    }
  }
  return std::nullopt;
}

/// Unless it has another shape than (rows, columns), leaving aside any axes of length 1.
std::optional<cuda::ArrayView> view_of(const nb::dlpack::dltensor& tensor, Element element,
                                       int rows, int columns) {
  cuda::ArrayView view{static_cast<const char*>(tensor.data) + tensor.byte_offset, element};
  std::int64_t compact = 1;
  for (int axis = tensor.ndim - 1; axis >= 0; compact *= tensor.shape[axis--]) {
    if (tensor.shape[axis] == 1) {
      continue;
    }
    (columns > 1 ? view.column_stride : view.row_stride) =
        tensor.strides != nullptr ? tensor.strides[axis] : compact;
    if (std::exchange(columns > 1 ? columns : rows, 1) != tensor.shape[axis]) {
      return std::nullopt;
    }
  }
  return rows == 1 && columns == 1 ? std::optional(view) : std::nullopt;
}

/// `caller` is a `_gpu_arrays.Caller`.
std::optional<cuda::ArrayView> result_of(nb::handle caller, const Loan& x, int width) {
  const nb::object capsule = caller(nb::cast(x, nb::rv_policy::copy));
  const auto& tensor = tensor_in(capsule);
  const auto element = element_of(tensor.dtype);
  const auto view = element ? view_of(tensor, *element, width, x.columns) : std::nullopt;
  if (!view) {
    caller.attr("refuse")(element.has_value(), x.columns);
  }
  return view;
}

/// As `Functions`, but each `add` returns a function's number.
class GpuFunctions {
 public:
  GpuFunctions(Call& call, bool single, bool pads)
      : call_(call), precision_(single ? Precision::f32 : Precision::f64), pads_(pads) {
    call.evaluates_python = true;
  }

  int add_python(nb::object caller, int width) {
    return add({[&call = call_, caller = call_.keep(std::move(caller)), width](const Loan& x) {
      std::optional<cuda::ArrayView> view;
      call.in_python([&] { view = result_of(caller, x, width); });
      return view;
    }});
  }

  int add_formulas(const detail::ProblemFile& file) {
    const Problem& problem = file.problem;
    identity_ += problem.model()->identity();
    return add(cuda::array_function_of(problem.model(), problem.goals().outputs(), precision_));
  }

  int add_candidates() { return add({{}, true}); }

  /// The next output: `offset`, plus the function's results from `first` on times `weights`.
  void add_output(int function, int first, nb::handle weights, double offset) {
    auto& [call, trusted, readings, terms] = functions_.at(function);
    const auto begin = static_cast<int>(terms.size());
    const Numbers numbers(weights);
    for (int row = first; const double weight : numbers.all()) {
      if (weight != 0) {
        terms.push_back({row, weight});
        identity_ += fmt::format(" {}*{},{}", weight, function, row);
      }
      ++row;
    }
    readings.push_back({outputs_++, begin, static_cast<int>(terms.size()), offset});
    identity_ += fmt::format(" {};", offset);
  }

  void serve(detail::ProblemFile& file, const std::string& name) const {
    const Problem& old = file.problem;
    file.problem = Problem(old.variables(), old.goals(),
                           std::make_shared<cuda::ArrayModel>(old.size(), functions_, precision_,
                                                              pads_, name + identity_));
  }

 private:
  int add(cuda::ArrayFunction function) {
    functions_.push_back(std::move(function));
    return static_cast<int>(functions_.size()) - 1;
  }

  Call& call_;
  Precision precision_;
  bool pads_;
  std::vector<cuda::ArrayFunction> functions_;
  int outputs_ = 0;
  std::string identity_ = " on the GPU";
};

}  // namespace

void bind_gpu_arrays(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Loan>(module, "GpuArray", "Candidates on the GPU, for a library's `from_dlpack`.")
      .def_static("upload", upload)
      .def("__dlpack__", to_dlpack, nb::kw_only(), "stream"_a = nb::none(),
           "max_version"_a.none() = nb::none(), "dl_device"_a = nb::none(), "copy"_a = nb::none())
      .def("__dlpack_device__", [](const Loan& /*self*/) { return place_of_gpu(); })
      .def_prop_ro("shape", [](const Loan& self) { return std::pair(self.rows, self.columns); });
  module.def("shape_in", shape_in);
  module.def("place_of_gpu", place_of_gpu);
  nb::class_<GpuFunctions>(module, "GpuFunctions")
      .def(nb::init<Call&, bool, bool>(), nb::keep_alive<1, 2>())
      .def("add_python", &GpuFunctions::add_python)
      .def("add_formulas", &GpuFunctions::add_formulas)
      .def("add_candidates", &GpuFunctions::add_candidates)
      .def("add_output", &GpuFunctions::add_output)
      .def("serve", &GpuFunctions::serve, nb::keep_alive<2, 1>());
}

}  // namespace skerry::python
