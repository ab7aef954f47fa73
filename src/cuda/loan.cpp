#include "cuda/loan.hpp"

#include <algorithm>

namespace skerry::cuda {

void Loan::await_on(void* stream) {
  const Gpu& gpu = Gpu::get();
  const ContextScope scope(gpu);
  void* event = nullptr;
  gpu.check(gpu.driver.create_event(&event, untimed_event), "order two streams");
  const std::unique_ptr<void, int (*)(void*)> owner(event, gpu.driver.destroy_event);
  gpu.check(gpu.driver.record_event(event, nullptr), "order two streams");
  gpu.check(gpu.driver.await_event(stream, event, 0), "order two streams");
}

Loan Lender::lend(int rows, int columns, std::size_t element_bytes) {
  constexpr std::size_t most_kept = 4;
  const Gpu& gpu = Gpu::get();
  Loan loan{nullptr, rows, columns, element_bytes};
  std::erase_if(lent_, [&](const auto& memory) { return memory->size() < loan.bytes(); });
  const auto returned = [&] {
    return std::ranges::find(lent_, 1, &std::shared_ptr<Arena>::use_count);
  };
  if (returned() == lent_.end() && lent_.size() == most_kept) {
    // JAX holds an array until the work on it is done. What is still out then is being kept.
    gpu.check(gpu.driver.synchronize(nullptr), "run the function");
  }
  if (const auto free = returned(); free != lent_.end()) {
    loan.memory = *free;
    return loan;
  }
  if (lent_.size() == most_kept) {
    lent_.erase(lent_.begin());
  }
  const auto memory = std::make_shared<Arena>(gpu);
  void* address = nullptr;
  memory->reserve(address, loan.bytes());
  memory->allocate();
  loan.memory = lent_.emplace_back(memory);
  return loan;
}

}  // namespace skerry::cuda
