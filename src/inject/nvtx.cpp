#include "inject/nvtx.hpp"

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <boost/nowide/convert.hpp>
#include <mutex>
#include <set>
#include <string>

namespace tailwave {
namespace {

std::atomic<RangeListener*> the_listener;

/// One for all domains, and with no destructor: ranges are still popped while a process exits.
struct RangeStack {
  struct Pushed {
    nvtxDomainHandle_t domain;
    std::uint64_t token;
  };

  std::array<Pushed, 256> pushed;
  std::size_t depth;
  std::size_t too_deep;
};
thread_local RangeStack stack;

std::string_view name_in(const char* text) { return text != nullptr ? text : ""; }
std::string name_in(const wchar_t* text) {
  return boost::nowide::narrow(text != nullptr ? text : L"");
}

std::string name_in(const nvtxEventAttributes_t* attributes) {
  switch (attributes != nullptr ? attributes->messageType : NVTX_MESSAGE_UNKNOWN) {
    case NVTX_MESSAGE_TYPE_ASCII:
      return std::string(name_in(attributes->message.ascii));
    case NVTX_MESSAGE_TYPE_UNICODE:
      return name_in(attributes->message.unicode);
    case NVTX_MESSAGE_TYPE_REGISTERED:
      return std::string(name_in(reinterpret_cast<const char*>(attributes->message.registered)));
    default:
      return {};
  }
}

/// The handle of a registered string or of a domain is its text, kept for good.
template <class Handle, class Text>
Handle keep(Text text) noexcept try {
  static auto* const kept = new std::set<std::string>;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  return reinterpret_cast<Handle>(const_cast<char*>(kept->emplace(name_in(text)).first->c_str()));
} catch (...) {
  return nullptr;
}

template <class Name>
nvtxRangeId_t start(Name name) noexcept try {
  return the_listener.load()->open(name_in(name));
} catch (...) {
  return 0;
}

void end(nvtxRangeId_t token) noexcept try { the_listener.load()->close(token); } catch (...) {
  return;
}

template <class Name>
int push(nvtxDomainHandle_t domain, Name name) noexcept {
  if (stack.depth == stack.pushed.size()) {
    return static_cast<int>(stack.depth + stack.too_deep++);
  }
  const std::uint64_t token = start(name);
  stack.pushed[stack.depth] = {domain, token};
  return static_cast<int>(stack.depth++);
}

int pop(nvtxDomainHandle_t domain) noexcept {
  if (stack.too_deep > 0) {
    return static_cast<int>(stack.depth + --stack.too_deep);
  }
  for (std::size_t i = stack.depth; i-- > 0;) {
    if (const RangeStack::Pushed top = stack.pushed[i]; top.domain == domain) {
      std::shift_left(stack.pushed.begin() + i, stack.pushed.begin() + stack.depth--, 1);
      end(top.token);
      return static_cast<int>(i);
    }
  }
  return -1;
}

/// One module's table of function pointers in one copy of NVTX.
class FunctionTable {
 public:
  FunctionTable(const NvtxExportTableCallbacks& callbacks, NvtxCallbackModule module) {
    if (callbacks.GetModuleFunctionTable(module, &table_, &size_) == 0) {
      size_ = 0;
    }
  }

  template <class Function>
  void set(unsigned id, Function* function) {
    if (id < size_ && table_[id] != nullptr) {
      *table_[id] = reinterpret_cast<NvtxFunctionPointer>(function);
    }
  }

 private:
  NvtxFunctionTable table_ = nullptr;
  unsigned size_ = 0;
};

}  // namespace

int install_nvtx_hooks(NvtxExports exports, RangeListener& listener) noexcept {
  const auto* callbacks =
      static_cast<const NvtxExportTableCallbacks*>(exports(NVTX_ETID_CALLBACKS));
  if (callbacks == nullptr) {
    return 0;
  }
  the_listener = &listener;
  using Attributes = const nvtxEventAttributes_t*;
  using Domain = nvtxDomainHandle_t;

  FunctionTable core(*callbacks, NVTX_CB_MODULE_CORE);
  core.set(NVTX_CBID_CORE_RangeStartEx, start<Attributes>);
  core.set(NVTX_CBID_CORE_RangeStartA, start<const char*>);
  core.set(NVTX_CBID_CORE_RangeStartW, start<const wchar_t*>);
  core.set(NVTX_CBID_CORE_RangeEnd, end);
  core.set(NVTX_CBID_CORE_RangePushEx, +[](Attributes name) { return push(nullptr, name); });
  core.set(NVTX_CBID_CORE_RangePushA, +[](const char* name) { return push(nullptr, name); });
  core.set(NVTX_CBID_CORE_RangePushW, +[](const wchar_t* name) { return push(nullptr, name); });
  core.set(NVTX_CBID_CORE_RangePop, +[] { return pop(nullptr); });

  FunctionTable domains(*callbacks, NVTX_CB_MODULE_CORE2);
  domains.set(
      NVTX_CBID_CORE2_DomainRangeStartEx, +[](Domain, Attributes name) { return start(name); });
  domains.set(NVTX_CBID_CORE2_DomainRangeEnd, +[](Domain, nvtxRangeId_t token) { end(token); });
  domains.set(NVTX_CBID_CORE2_DomainRangePushEx, push<Attributes>);
  domains.set(NVTX_CBID_CORE2_DomainRangePop, pop);
  domains.set(
      NVTX_CBID_CORE2_DomainRegisterStringA,
      +[](Domain, const char* text) { return keep<nvtxStringHandle_t>(text); });
  domains.set(
      NVTX_CBID_CORE2_DomainRegisterStringW,
      +[](Domain, const wchar_t* text) { return keep<nvtxStringHandle_t>(text); });
  domains.set(NVTX_CBID_CORE2_DomainCreateA, keep<Domain, const char*>);
  domains.set(NVTX_CBID_CORE2_DomainCreateW, keep<Domain, const wchar_t*>);
  return 1;
}

}  // namespace tailwave
