#include "survey/sanitizer.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sanitizer_callbacks.h>
#include <sanitizer_patching.h>

#include <algorithm>
#include <array>

#include "tailwave/error.hpp"

#define TAILWAVE_SANITIZER(self, name) reinterpret_cast<decltype(&(name))>((self).symbol(#name))

namespace tailwave {
namespace {

void require(SanitizerResult result) {
  if (result != SANITIZER_SUCCESS) {
    throw RunError(fmt::format("it reports error {}", static_cast<int>(result)));
  }
}

struct Patch {
  Sanitizer_InstructionId instruction;
  const char* function;
};

// The last two came with CUDA 12.9. scripts/setup installs a library that has them.
constexpr auto patches = std::to_array<Patch>(
    {{SANITIZER_INSTRUCTION_GLOBAL_MEMORY_ACCESS, "on_access"},
     {SANITIZER_INSTRUCTION_MEMCPY_ASYNC, "on_async_load"},
     {SANITIZER_INSTRUCTION_BULK_COPY_GLOBAL_TO_SHARED, "on_bulk_load"},
     {SANITIZER_INSTRUCTION_BULK_COPY_SHARED_TO_GLOBAL, "on_bulk_store"},
     {SANITIZER_INSTRUCTION_BULK_REDUCTION_SHARED_TO_GLOBAL, "on_bulk_reduction"}});

}  // namespace

Sanitizer::Sanitizer(const std::filesystem::path& library)
    : library_(dlopen(library.c_str(), RTLD_NOW)) {
  if (library_ == nullptr) {
    throw RunError(dlerror());
  }
  const auto on_launch = [](void* data, Sanitizer_CallbackDomain /*domain*/,
                            Sanitizer_CallbackId id, const void* details) {
    if (auto& self = *static_cast<Sanitizer*>(data); id == SANITIZER_CBID_LAUNCH_BEGIN) {
      const auto& launch = *static_cast<const Sanitizer_LaunchData*>(details);
      const SanitizerResult result = TAILWAVE_SANITIZER(self, sanitizerSetLaunchCallbackData)(
          launch.hLaunch, launch.function, launch.hStream, self.table_);
      self.launches_ += self.table_ != nullptr && result == SANITIZER_SUCCESS ? 1 : 0;
    }
  };
  Sanitizer_SubscriberHandle subscriber = nullptr;
  require(TAILWAVE_SANITIZER(*this, sanitizerSubscribe)(&subscriber, on_launch, this));
  require(
      TAILWAVE_SANITIZER(*this, sanitizerEnableDomain)(1, subscriber, SANITIZER_CB_DOMAIN_LAUNCH));
}

void* Sanitizer::symbol(const char* name) const {
  void* const found = dlsym(library_, name);
  if (found == nullptr) {
    throw RunError(fmt::format("it has no {}", name));
  }
  return found;
}

void Sanitizer::load_patches(const std::filesystem::path& file) const {
  require(TAILWAVE_SANITIZER(*this, sanitizerAddPatchesFromFile)(file.c_str(), nullptr));
}

bool Sanitizer::patch(CUmodule module) const {
  for (const auto& [instruction, function] : patches) {
    require(TAILWAVE_SANITIZER(*this, sanitizerPatchInstructions)(instruction, module, function));
  }
  return TAILWAVE_SANITIZER(*this, sanitizerPatchModule)(module) == SANITIZER_SUCCESS;
}

}  // namespace tailwave
