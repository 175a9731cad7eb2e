#pragma once

#include <cupti.h>

/// CUPTI writes its own newest layout of each record. These are the oldest that hold what the
/// decoder reads, and are a prefix of every later one from CUDA 12.4 to 13.x.
namespace tailwave::layout {

using Kernel = CUpti_ActivityKernel9;
using Copy = CUpti_ActivityMemcpy5;
using PeerCopy = CUpti_ActivityMemcpyPtoP4;
using Memset = CUpti_ActivityMemset4;
using Api = CUpti_ActivityAPI;
using Synchronization = CUpti_ActivitySynchronization;
using Event = CUpti_ActivityCudaEvent;
using Stream = CUpti_ActivityStream;
using Context = CUpti_ActivityContext;
using ManagedMemory = CUpti_ActivityUnifiedMemoryCounter2;
using Overhead = CUpti_ActivityOverhead3;

}  // namespace tailwave::layout
