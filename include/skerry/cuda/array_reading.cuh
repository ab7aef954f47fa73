// From the array that a function returned, of any type and layout, to a problem's outputs.
#pragma once

#include "array_launch.hpp"

namespace skerry::cuda {

__device__ __forceinline__ double element_at(const ArrayView& array, int row, int column) {
  const long long at = row * array.row_stride + column * array.column_stride;
  const auto load = [&](auto type) { return static_cast<const decltype(type)*>(array.data)[at]; };
  using Bits = unsigned short;
  switch (array.element) {
    case Element::f64:
      return load(double{});
    case Element::f32:
      return load(float{});
    case Element::f16: {
      kernel::u32 bits = load(Bits{});
      asm("cvt.f32.f16 %0, %0;" : "+r"(bits));
      return __builtin_bit_cast(float, bits);
    }
    case Element::bf16:
      return __builtin_bit_cast(float, kernel::u32{load(Bits{})} << 16);
    case Element::i64:
      return static_cast<double>(load(0LL));
    case Element::i32:
      return load(int{});
    case Element::i16:
      return load(short{});
    case Element::i8:
      return load(static_cast<signed char>(0));
    default:
      return load(static_cast<unsigned char>(0));
  }
}

template <class Value>
__device__ __forceinline__ void read_output(const ReadLaunch& launch, int number, int candidate) {
  const Reading reading = launch.readings[number];
  double sum = 0;
  for (int t = reading.first; t < reading.last; ++t) {
    sum += launch.terms[t].weight * element_at(launch.from, launch.terms[t].row, candidate);
  }
  const long long place = static_cast<long long>(reading.output) * launch.candidates + candidate;
  static_cast<Value*>(launch.outputs)[place] = static_cast<Value>(sum + reading.offset);
}

template <class Value>
__device__ __forceinline__ void read_outputs(const ReadLaunch& launch) {
  const auto i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  for (auto j = static_cast<int>(blockIdx.y); i < launch.candidates && j < launch.reading_count;
       j += static_cast<int>(gridDim.y)) {
    read_output<Value>(launch, j, i);
  }
}

}  // namespace skerry::cuda
