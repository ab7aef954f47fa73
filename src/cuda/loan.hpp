// GPU memory that another library may hold for as long as it likes.
#pragma once

#include <memory>
#include <vector>

#include "cuda/arena.hpp"

namespace skerry::cuda {

/// Candidates, a row for each number and no padding. Nothing writes to them again while a copy of
/// the loan exists. They are ready in the order of CUDA's legacy default stream.
struct Loan {
  std::shared_ptr<const Arena> memory;
  int rows = 0;
  int columns = 0;
  std::size_t element_bytes = 0;

  [[nodiscard]] void* data() const { return memory->base(); }
  [[nodiscard]] std::size_t bytes() const { return element_bytes * rows * columns; }

  /// Makes a `CUstream` wait until the candidates are there.
  static void await_on(void* stream);
};

/// Lends again what has come back. It is for one thread, on which the GPU's context is current.
class Lender {
 public:
  Loan lend(int rows, int columns, std::size_t element_bytes);

 private:
  std::vector<std::shared_ptr<Arena>> lent_;  ///< The oldest first.
};

}  // namespace skerry::cuda
