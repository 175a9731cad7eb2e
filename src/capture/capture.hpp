#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "schedule/footprint.hpp"
#include "tailwave/result.hpp"

// A hotspot as plain data. Addresses are the program's own.
namespace tailwave {

/// Some bytes of the capture's file.
struct Blob {
  static constexpr bool positional = true;

  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  std::uint64_t checksum = 0;
};

/// Structures of the driver and kernel arguments, padded to whole words.
using Words = std::vector<std::uint64_t>;

/// A call in the source. Until it is resolved, a native one has its binary and the offset in it.
struct Frame {
  static constexpr bool positional = true;

  std::string file;
  int line = 0;
  std::string function;
  Address offset = 0;

  auto operator<=>(const Frame&) const = default;
};
using Stack = std::vector<Frame>;  ///< The innermost first.

enum class MemoryKind : std::uint8_t { device, managed, pinned };

struct Allocation {
  Extent extent;
  MemoryKind kind = MemoryKind::device;
};

inline constexpr Address chunk_bytes = Address{1} << 20;

/// A part of an allocation as it was before the hotspot. One of zeros has no data, and digest 0.
struct Chunk {
  static constexpr bool positional = true;

  Extent extent;
  std::uint64_t digest = 0;
  Blob data;
  std::optional<std::uint64_t> final_digest;  ///< What the program left, unless it freed it.
};

struct Variable {
  std::string name;
  Extent extent;
  bool constant = false;
  bool managed = false;
  Blob data;  ///< Empty if the loader fills it with addresses.
};

struct Module {
  Blob image;
  std::vector<Variable> variables;
};

/// The driver's descriptions of a texture object, and of its array if it has one.
struct Texture {
  std::uint64_t handle = 0;
  Words resource;
  Words sampling;
  Words view;
  Words array;
  Blob data;      ///< The array's.
  Extent memory;  ///< Without an array.
};

struct Setting {
  static constexpr bool positional = true;

  int id = 0;
  Words value;

  bool operator==(const Setting&) const = default;
};

struct KernelLaunch {
  int module = 0;
  std::string symbol;
  std::vector<int> grid;
  std::vector<int> block;
  int shared_bytes = 0;
  std::vector<int> offsets;  ///< Of each argument.
  std::vector<Setting> function_attributes;
  std::vector<Setting> attributes;
};

struct Layout {
  Address pitch = 0;
  Address rows = 0;  ///< From one slice to the next.
};

/// A copy or memset. Its arguments are the destination and, for a copy, the source.
struct Transfer {
  Address width = 0;  ///< In bytes.
  Address height = 1;
  Address depth = 1;
  Layout to;
  Layout from;
  int element_bytes = 1;
  std::uint64_t value = 0;
  bool pageable = false;  ///< Of the host's side.
  Blob data;              ///< An upload's rows, with no gaps.

  Address bytes() const { return width * height * depth; }
};

/// A longer stretch between two calls is the program's own work. A shorter one may be a framework's
/// dispatch, which a graph removes.
inline constexpr Ns longest_dispatch_ns = 200'000;

/// An upload or download has one side in host memory that no kernel is given.
enum class Action : std::uint8_t { kernel, copy, memset, upload, download, wait };

struct Operation {
  Action action = Action::kernel;
  std::string name;  ///< Short, of the kernel or else of the call.
  int task = 0;
  bool between = false;  ///< It came before its task's range.
  int stream = 0;        ///< Numbered as they first occur.
  bool in_graph = false;
  Waiting waiting = Waiting::no;
  int stack = 0;  ///< For a graph's node, where it was added, if that was seen.
  /// How many of the innermost frames began after the operation before, counting on from `stack`
  /// into `launch_stack`. Only Python says.
  std::optional<int> new_frames;
  std::optional<int> launch_stack;  ///< For a graph's node, where the graph was launched.
  Ns host_ns = 0;                   ///< The program's own time since the operation before.
  Ns own_work_ns = 0;               ///< Of that, the long stretches outside any driver call.
  Ns gpu_ns = 0;
  Words arguments;
  std::optional<KernelLaunch> kernel;
  std::optional<Transfer> transfer;
};

struct Capture {
  Environment environment;
  bool by_kernel = false;
  std::string pattern;  ///< Of the range or the kernel. Empty for a pass of a loop.
  std::vector<std::string> task_names;
  std::int64_t first_instance = 0;
  int copies = 1;  ///< How many tasks its one instance is to stand for.
  bool python = false;
  std::uint64_t stack_bytes = 0;  ///< The context's limits.
  std::uint64_t heap_bytes = 0;
  std::vector<Allocation> allocations;  ///< They overlap where an address was allocated again.
  std::vector<Chunk> chunks;
  std::vector<Module> modules;
  std::vector<Texture> textures;  ///< By rising handle.
  std::vector<Operation> operations;
  std::vector<Stack> stacks;
  std::vector<std::string> notes;
};

/// The rows of one side of a copy or memset.
std::vector<Extent> rows_of(const Transfer& transfer, const Layout& layout, Address start);

/// Calls `visit` with each eight bytes of the arguments that could be a pointer, and stores what it
/// returns. A packed structure can hold one at any multiple of four.
template <class Visit>
void change_pointers(Words& arguments, Visit visit) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (i + 1 < arguments.size()) {
      const Address astride = (arguments[i] >> 32) | (arguments[i + 1] << 32);
      const Address changed = visit(astride);
      arguments[i] ^= (astride ^ changed) << 32;
      arguments[i + 1] ^= (astride ^ changed) >> 32;
    }
    arguments[i] = visit(arguments[i]);
  }
}

/// The values that change_pointers() visits, sorted and without repeats.
std::vector<Address> possible_pointers(Words arguments);

/// Makes a capture of one instance into one of `tasks` copies of it.
void multiply(Capture& capture, int tasks);

/// Makes all instances, and the work between them, one task.
void make_one_task(Capture& capture);

/// All that the capture itself says: the footprints of copies and memsets, but none of a kernel.
Survey outline(const Capture& capture);

}  // namespace tailwave
