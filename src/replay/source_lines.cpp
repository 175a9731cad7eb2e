#include "replay/source_lines.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <memory>
#include <span>

#include "capture/frames.hpp"

namespace tailwave {
namespace {

/// One binary's own debugging information.
class Binary {
 public:
  explicit Binary(const std::string& path)
      : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC)), dwarf_(dwarf_begin(file_, DWARF_C_READ)) {}
  ~Binary() {
    dwarf_end(dwarf_);
    close(file_);
  }
  Binary(const Binary&) = delete;
  Binary& operator=(const Binary&) = delete;

  Stack frames_at(Address offset) const {
    Dwarf_Die unit{};
    Dwarf_Line* const row = dwarf_ != nullptr && dwarf_addrdie(dwarf_, offset, &unit) != nullptr
                                ? dwarf_getsrc_die(&unit, offset)
                                : nullptr;
    if (row == nullptr) {
      return {};
    }
    Stack stack = {{.file = text(dwarf_linesrc(row, nullptr, nullptr))}};
    dwarf_lineno(row, &stack[0].line);
    for (Dwarf_Die& scope : scopes_at(unit, offset)) {
      const int tag = dwarf_tag(&scope);
      if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) {
        stack.back().function = text(dwarf_diename(&scope));
      }
      if (tag == DW_TAG_subprogram) {
        break;
      }
      if (tag == DW_TAG_inlined_subroutine) {
        stack.push_back(caller_of(scope, unit));
      }
    }
    return stack;
  }

 private:
  static std::string text(const char* characters) {
    return characters != nullptr ? characters : "";
  }

  static std::vector<Dwarf_Die> take(Dwarf_Die* scopes, int count) {
    const std::unique_ptr<Dwarf_Die, decltype(&std::free)> owner(count > 0 ? scopes : nullptr,
                                                                 std::free);
    return {owner.get(), owner.get() + std::max(count, 0)};
  }

  /// The innermost first, as they nest in the machine code.
  static std::vector<Dwarf_Die> scopes_at(Dwarf_Die& unit, Address offset) {
    Dwarf_Die* scopes = nullptr;
    int count = dwarf_getscopes(&unit, offset, &scopes);
    std::vector<Dwarf_Die> lexical = take(scopes, count);
    count = lexical.empty() ? 0 : dwarf_getscopes_die(lexical.data(), &scopes);
    return take(scopes, count);
  }

  static Frame caller_of(Dwarf_Die& inlined, Dwarf_Die& unit) {
    const auto number = [&](unsigned name) {
      Dwarf_Attribute attribute{};
      Dwarf_Word value = 0;
      dwarf_formudata(dwarf_attr(&inlined, name, &attribute), &value);
      return value;
    };
    Dwarf_Files* files = nullptr;
    dwarf_getsrcfiles(&unit, &files, nullptr);
    return {text(dwarf_filesrc(files, number(DW_AT_call_file), nullptr, nullptr)),
            static_cast<int>(number(DW_AT_call_line))};
  }

  int file_;
  Dwarf* dwarf_;
};

/// nvcc launches a kernel through a function that has the kernel's name and first line.
void drop_launch_stub(Stack& stack) {
  const auto stub = std::ranges::find_if(
      stack, [](const Frame& frame) { return frame.function.starts_with("__device_stub_"); });
  const auto caller = std::find_if_not(stub, stack.end(), in_framework);
  if (caller != stack.end()) {
    const std::string name = caller->function.substr(0, caller->function.find('<'));
    if (stub->function.contains(std::to_string(name.size()) + name)) {
      stack.erase(caller);
    }
  }
}

}  // namespace

void resolve_lines(std::vector<Stack>& stacks) {
  std::map<std::string, Binary> binaries;
  std::map<Frame, Stack> known;
  for (Stack& stack : stacks) {
    Stack resolved;
    for (const Frame& frame : stack) {
      const auto [entry, is_new] = known.try_emplace(frame, Stack{frame});
      if (is_new && frame.offset != 0) {
        entry->second =
            binaries.try_emplace(frame.file, frame.file).first->second.frames_at(frame.offset);
      }
      resolved.insert(resolved.end(), entry->second.begin(), entry->second.end());
    }
    drop_launch_stub(resolved);
    stack = std::move(resolved);
  }
}

}  // namespace tailwave
