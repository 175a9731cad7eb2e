#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "capture/cubin.hpp"
#include "inject/capture/draft.hpp"

namespace tailwave {

/// The program's device and managed allocations, in any context.
class Allocations {
 public:
  /// Call after a call that allocates has succeeded. Returns the allocation, if it has an address.
  std::optional<Allocation> add(const CUpti_CallbackData& call);
  /// Call after one that releases device memory has. Returns what is gone.
  Extent remove(const CUpti_CallbackData& call);

  /// Those that kernels of the current context can read.
  std::vector<Allocation> usable() const;

  bool hold(Address address) const {
    const auto found = by_end_.upper_bound(address);
    return found != by_end_.end() && found->second.allocation.extent.holds(address);
  }

 private:
  struct Entry {
    Allocation allocation;
    bool mapped = false;  ///< Mappings that lie side by side are one allocation.
  };

  void erase(const Extent& extent);

  std::map<Address, Entry> by_end_;
};

/// The image of every module that the program has loaded.
class Images {
 public:
  struct Image {
    std::string bytes;
    std::optional<Cubin> cubin;  ///< Read when it is first needed.
    CUmodule module = nullptr;   ///< Where the call that loaded it says so.
  };

  /// Safe on any thread.
  void add(std::string_view bytes);
  /// Call before and after a call that loads a module.
  void follow_load(const CUpti_CallbackData& call);

  /// Throws Refusal.
  const Image& of(CUmodule module, const std::string& symbol);

 private:
  static inline thread_local Image* latest_ = nullptr;  // NOLINT(readability-identifier-naming)

  std::mutex mutex_;
  std::deque<Image> images_;
};

/// The program's texture objects, without the contents of their arrays.
class Textures {
 public:
  /// Call after a call that creates or destroys one has succeeded.
  void follow(const CUpti_CallbackData& call);

  const std::map<std::uint64_t, Texture>& all() const { return by_handle_; }

 private:
  std::map<std::uint64_t, Texture> by_handle_;
};

}  // namespace tailwave
