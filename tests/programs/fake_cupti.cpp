// A libcupti as a program may bring it along. It has the version in FAKE_CUPTI_VERSION and prints
// what it is asked to record. Without SELECTS_CALLS it has only the functions of CUDA 12.4.
#include <cupti.h>

#include <cstdio>
#include <cstdlib>
#include <string>

// NOLINTBEGIN(readability-identifier-naming,readability-named-parameter)
CUptiResult cuptiGetVersion(uint32_t* version) {
  const char* const wanted = std::getenv("FAKE_CUPTI_VERSION");
  *version = wanted != nullptr ? static_cast<uint32_t>(std::stoul(wanted)) : 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  std::fputs(kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL ? "kernels "
             : kind == CUPTI_ACTIVITY_KIND_RUNTIME         ? "calls "
             : kind == CUPTI_ACTIVITY_KIND_SYNCHRONIZATION ? "waits "
             : kind == CUPTI_ACTIVITY_KIND_CUDA_EVENT      ? "events "
                                                           : "",
             stdout);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityConfigureUnifiedMemoryCounter(CUpti_ActivityUnifiedMemoryCounterConfig*,
                                                       uint32_t) {
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain, uint32_t cbid, const char** name) {
  *name = "cudaGetLastError";  // A call that the recorder would rather leave out.
  return cbid == 1 ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

#ifdef SELECTS_CALLS
CUptiResult cuptiActivityEnableRuntimeApi(CUpti_CallbackId, uint8_t enable) {
  std::fputs(enable == 0 ? "(fewer) " : "", stdout);
  return CUPTI_SUCCESS;
}
#endif

CUptiResult cuptiActivityGetNextRecord(uint8_t*, size_t, CUpti_Activity**) {
  return CUPTI_ERROR_MAX_LIMIT_REACHED;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle*, CUpti_CallbackFunc, void*) { return {}; }
CUptiResult cuptiEnableCallback(uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain,
                                CUpti_CallbackId) {
  return {};
}
CUptiResult cuptiSetThreadIdType(CUpti_ActivityThreadIdType) { return {}; }
CUptiResult cuptiActivitySetAttribute(CUpti_ActivityAttribute, size_t*, void*) { return {}; }
CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc,
                                           CUpti_BuffersCallbackCompleteFunc) {
  return {};
}
CUptiResult cuptiActivityDisable(CUpti_ActivityKind) { return {}; }
CUptiResult cuptiActivityFlushAll(uint32_t) { return {}; }
CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext, uint32_t, size_t*) { return {}; }
CUptiResult cuptiGetResultString(CUptiResult, const char**) { return {}; }
CUptiResult cuptiGetTimestamp(uint64_t*) { return {}; }
CUptiResult cuptiFinalize() { return {}; }
// NOLINTEND(readability-identifier-naming,readability-named-parameter)
