#pragma once

#include <cuda.h>

#include <filesystem>

#include "survey/access_table.hpp"

namespace tailwave {

/// NVIDIA's Compute Sanitizer library, which patches kernels. A process can have one, and no CUPTI.
/// Its functions throw RunError.
class Sanitizer {
 public:
  /// Call it before CUDA starts.
  explicit Sanitizer(const std::filesystem::path& library);
  Sanitizer(const Sanitizer&) = delete;
  Sanitizer& operator=(const Sanitizer&) = delete;
  ~Sanitizer() = default;

  void load_patches(const std::filesystem::path& file) const;
  /// False if this module cannot be patched.
  bool patch(CUmodule module) const;

  /// Kernels that are launched from now on note their accesses there. Null ends that.
  void report_to(AccessTable* table) { table_ = table; }
  /// How many launches have been given a table.
  int launches() const { return launches_; }

 private:
  void* symbol(const char* name) const;

  void* library_;
  AccessTable* table_ = nullptr;
  int launches_ = 0;
};

}  // namespace tailwave
