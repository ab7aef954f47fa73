#pragma once

#include <cstring>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "cuda/driver.hpp"
#include "skerry/kernel/colony.hpp"

namespace skerry::cuda {

/// Lays arrays out in one allocation, as each call to the driver takes a good part of a
/// millisecond.
class Arena {
 public:
  explicit Arena(const Gpu& gpu) : gpu_(gpu) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() {
    if (base_ != nullptr && gpu_.driver.push_context(gpu_.context) == 0) {
      gpu_.driver.free(base_);
      gpu_.driver.pop_context(&base_);
    }
  }

  /// `allocate` will point `pointer` at the room, unless there are no bytes.
  template <class T>
  void reserve(T*& pointer, std::size_t bytes, const void* contents = nullptr) {
    if (bytes > 0) {
      rooms_.push_back({static_cast<void*>(&pointer), size_, bytes, contents, {}});
      size_ += kernel::round_up<std::size_t>(bytes, kernel::Workspace::alignment);
    }
  }
  template <class T, class U>
  void reserve(T*& pointer, std::span<const U> contents) {
    reserve(pointer, contents.size_bytes(), contents.data());
  }

  /// Room for an array that a checkpoint holds.
  template <class T>
  void keep(std::string_view name, T*& pointer, std::size_t bytes) {
    if (bytes > 0) {
      reserve(pointer, bytes);
      rooms_.back().name = name;
    }
  }

  /// Shows `visit` a copy of each of those. If it `loads` them, they go back to the GPU.
  void exchange(const std::function<void(std::string_view, std::span<char>)>& visit,
                bool loads) const {
    for (const Room& room : rooms_) {
      if (room.name.empty()) {
        continue;
      }
      void* address = kernel::at_byte<char>(base_, room.offset);
      std::vector<char> bytes(room.bytes);
      gpu_.check(gpu_.driver.download(bytes.data(), address, room.bytes), "hand over its state");
      visit(room.name, bytes);
      if (loads) {
        gpu_.check(gpu_.driver.upload(address, bytes.data(), room.bytes), "take up its state");
      }
    }
  }

  void allocate() {
    gpu_.check(gpu_.driver.allocate(&base_, size_), "allocate the search's memory");
    for (const Room& room : rooms_) {
      void* address = kernel::at_byte<char>(base_, room.offset);
      std::memcpy(room.pointer, static_cast<void*>(&address), sizeof(address));
      if (room.contents != nullptr) {
        gpu_.check(gpu_.driver.upload(address, room.contents, room.bytes), "receive the problem");
      }
    }
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] void* base() const { return base_; }

 private:
  struct Room {
    void* pointer;
    std::size_t offset;
    std::size_t bytes;
    const void* contents;
    std::string_view name;
  };

  const Gpu& gpu_;
  std::vector<Room> rooms_;
  std::size_t size_ = 0;
  void* base_ = nullptr;
};

}  // namespace skerry::cuda
