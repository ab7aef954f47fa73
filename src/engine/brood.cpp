#include "engine/brood.hpp"

#include <algorithm>

#include "cpu/isa.hpp"

namespace skerry::detail {

void Rows::resize(int rows, int count) {
  rows_ = rows;
  stride_ = kernel::round_up(count, kernel::row_multiple);
  if (const auto size = static_cast<std::size_t>(rows) * stride_; size > capacity_) {
    require_memory(static_cast<double>(size) * sizeof(double));
    Array<double> larger(size, 0);
    std::copy_n(data_.data(), capacity_, larger.data());
    data_ = std::move(larger);
    capacity_ = size;
  }
}

std::vector<double> Rows::column(int i) const {
  std::vector<double> numbers(rows_);
  for (int k = 0; k < rows_; ++k) {
    numbers[k] = (*this)[k][i];
  }
  return numbers;
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes what the rows hold.
void Rows::set_column(int i, std::span<const double> numbers) {
  for (int k = 0; k < rows_; ++k) {
    (*this)[k][i] = numbers[k];
  }
}

void Rows::archive(Archive& archive) {
  archive("rows", rows_);
  archive("stride", stride_);
  Archive::require(rows_ >= 0 && stride_ >= 0);
  resize(rows_, stride_);
  archive.fixed("numbers", std::span(data_.data(), static_cast<std::size_t>(rows_) * stride_));
}

void Candidate::archive(Archive& archive) {
  archive("genes", genes);
  archive("values", values);
  archive("outputs", outputs);
  archive("violation", violation);
  archive("fitness", fitness);
}

void Brood::resize(int the_count) {
  count = the_count;
  decoded = false;
  ranked = false;
  genes.resize(space_->size(), count);
  values_.resize(space_->plain ? 0 : space_->size(), count);
  outputs.resize(rules_->goals.outputs(), count);
  grades_.resize(3, count);
}

void Brood::fill(int the_count, std::span<const double> genome) {
  resize(the_count);
  cpu::chosen_isa().broods->fill(genome.data(), genes.rows(), genes[0], genes.stride(), count);
}

Candidate Brood::candidate(int i) const {
  return {genes.column(i), values().column(i), outputs.column(i), violation()[i],
          strict_fitness()[i]};
}

void Brood::decode() {
  if (!space_->plain && !decoded) {
    space_->decode(genes[0], values_[0], genes.stride(), count, ranked);
  }
  decoded = true;
}

void Brood::grade() {
  top_ = cpu::chosen_isa().broods->grade(*rules_, slack, outputs[0], grades_[0], outputs.stride(),
                                         count);
}

int Brood::best() const {
  return static_cast<int>(std::find(strict_fitness(), strict_fitness() + count, top_) -
                          strict_fitness());
}

void Brood::archive(Archive& archive) {
  archive("count", count);
  archive("slack", slack);
  archive("genes", genes);
  archive("values", values_);
  archive("outputs", outputs);
  Archive::require(count >= 0 && count <= genes.stride() && genes.rows() == space_->size());
  resize(count);
  decoded = true;
}

}  // namespace skerry::detail
