#include "inject/capture/call_stack.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

#include <array>
#include <filesystem>
#include <span>
#include <utility>

namespace tailwave {
namespace {

constexpr int deepest = 64;

template <class Function>
Function* from_python(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

/// The functions of Python's stable interface, in whichever Python this process is.
struct Python {
  using Object = void*;

  Object (*thread_state)() = from_python<Object()>("PyGILState_GetThisThreadState");
  int (*lock)() = from_python<int()>("PyGILState_Ensure");
  void (*unlock)(int) = from_python<void(int)>("PyGILState_Release");
  Object (*top_frame)(Object) = from_python<Object(Object)>("PyThreadState_GetFrame");
  Object (*caller)(Object) = from_python<Object(Object)>("PyFrame_GetBack");
  Object (*code)(Object) = from_python<Object(Object)>("PyFrame_GetCode");
  int (*line)(Object) = from_python<int(Object)>("PyFrame_GetLineNumber");
  Object (*attribute)(Object, const char*) =
      from_python<Object(Object, const char*)>("PyObject_GetAttrString");
  int (*has)(Object, const char*) = from_python<int(Object, const char*)>("PyObject_HasAttrString");
  int (*set)(Object, const char*,
             Object) = from_python<int(Object, const char*, Object)>("PyObject_SetAttrString");
  Object (*boolean)(long) = from_python<Object(long)>("PyBool_FromLong");
  Object (*encode)(Object) = from_python<Object(Object)>("PyUnicode_EncodeFSDefault");
  const char* (*characters)(Object) = from_python<const char*(Object)>("PyBytes_AsString");
  void (*release)(Object) = from_python<void(Object)>("Py_DecRef");

  std::string text(Object owner, const char* name) const {
    Object value = attribute(owner, name);
    Object bytes = encode(value);
    std::string result = bytes != nullptr ? characters(bytes) : "";
    release(bytes);
    release(value);
    return result;
  }

  /// Two calls from one line have equal frames, often at one address, and to hold a frame would
  /// keep its tensors alive. So each is marked, in a flag that only a line tracer reads.
  bool mark_as_seen(Object frame) const {
    Object no = boolean(0);
    Object before = attribute(frame, "f_trace_lines");
    set(frame, "f_trace_lines", no);
    release(before);
    release(no);
    return before != no;
  }
};

const Python& python() {
  static const Python functions;
  return functions;
}

CallSite python_site() {
  const Python& py = python();
  CallSite site{.new_frames = 0};
  if (py.thread_state() == nullptr) {
    return site;
  }
  const int before = py.lock();
  for (Python::Object frame = py.top_frame(py.thread_state()); frame != nullptr;) {
    Python::Object code = py.code(frame);
    static const char* const name = py.has(code, "co_qualname") != 0 ? "co_qualname" : "co_name";
    site.stack.push_back({py.text(code, "co_filename"), py.line(frame), py.text(code, name)});
    *site.new_frames += py.mark_as_seen(frame) ? 1 : 0;
    py.release(code);
    py.release(std::exchange(frame, py.caller(frame)));
  }
  py.unlock(before);
  return site;
}

Stack native_stack() {
  static const std::string program = std::filesystem::read_symlink("/proc/self/exe");
  std::array<void*, deepest> returns{};
  Stack stack;
  for (void* const address : std::span(returns).first(backtrace(returns.data(), deepest))) {
    Dl_info symbol{};
    void* found = nullptr;
    if (dladdr1(address, &symbol, &found, RTLD_DL_LINKMAP) != 0) {
      const link_map& binary = *static_cast<const link_map*>(found);
      // One before the return address lies in the call.
      stack.push_back({.file = binary.l_name[0] != 0 ? binary.l_name : program,
                       .offset = reinterpret_cast<Address>(address) - 1 - binary.l_addr});
    }
  }
  return stack;
}

}  // namespace

bool is_python_process() { return python().caller != nullptr; }

CallSite current_site() { return is_python_process() ? python_site() : CallSite{native_stack()}; }

}  // namespace tailwave
