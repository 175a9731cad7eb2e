#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tailwave {

/// The accesses in a kernel's machine code that no patch sees.
struct HiddenAccesses {
  bool textures = false;
  bool surfaces = false;
  bool tensor_loads = false;
  bool tensor_stores = false;
};

/// What a module's ELF image says of it. The image must outlive this.
class Cubin {
 public:
  struct Symbol {
    std::string name;
    bool constant = false;
    bool managed = false;
    bool relocated = false;  ///< The loader writes addresses into it.
  };

  /// Throws RunError if it is no cubin.
  explicit Cubin(std::string_view image);

  bool has_kernel(std::string_view symbol) const { return kernels_.contains(symbol); }
  /// Of the kernel, and of the functions that it may call.
  HiddenAccesses hidden_accesses(std::string_view symbol) const;
  const std::vector<Symbol>& variables() const { return variables_; }

 private:
  std::map<std::string_view, std::string_view> kernels_;
  std::vector<std::string_view> functions_;
  std::vector<Symbol> variables_;
};

}  // namespace tailwave
