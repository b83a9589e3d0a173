#pragma once

#include <cstddef>

namespace texcheck::sim {

/// Bytes that start as poison. A large block costs the host only the pages that are written.
class storage {
 public:
  static constexpr std::size_t alignment = 512;

  /// Throws `failure` if the host has no room.
  explicit storage(std::size_t bytes);
  storage(const storage&) = delete;
  storage& operator=(const storage&) = delete;
  ~storage();

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Makes all of it poison again, and gives a large block's pages back.
  void spoil();

 private:
  [[nodiscard]] bool is_mapped() const;
  [[nodiscard]] bool map_poison() const;

  std::size_t size_;
  std::byte* data_ = nullptr;
};

}  // namespace texcheck::sim
