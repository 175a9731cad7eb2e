#include "capture/cubin.hpp"

#include <elf.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <set>

#include "tailwave/error.hpp"

namespace tailwave {
namespace {

// Bits of a symbol's st_other.
constexpr unsigned entry_flag = 0x10;
constexpr unsigned managed_flag = 0x4;

std::string_view part(std::string_view bytes, std::size_t offset, std::size_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    throw RunError("a module's image is not a cubin");
  }
  return bytes.substr(offset, size);
}

template <class T>
std::vector<T> array_of(std::string_view bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::ranges::copy(bytes.substr(0, values.size() * sizeof(T)),
                    reinterpret_cast<char*>(values.data()));
  return values;
}

class Sections {
 public:
  explicit Sections(std::string_view image)
      : image_(image),
        header_(array_of<Elf64_Ehdr>(part(image, 0, sizeof header_))[0]),
        all_(array_of<Elf64_Shdr>(
            part(image, header_.e_shoff, header_.e_shnum * sizeof(Elf64_Shdr)))) {}

  const std::vector<Elf64_Shdr>& all() const { return all_; }

  std::string_view content(std::size_t index) const {
    return index < all_.size() && all_[index].sh_type != SHT_NOBITS
               ? part(image_, all_[index].sh_offset, all_[index].sh_size)
               : std::string_view();
  }

  std::string_view text(std::size_t table, std::size_t offset) const {
    const std::string_view rest = content(table).substr(std::min(offset, content(table).size()));
    return rest.substr(0, rest.find('\0'));
  }

  std::string_view name(std::size_t index) const {
    return index < all_.size() ? text(header_.e_shstrndx, all_[index].sh_name) : "";
  }

  /// Sections and offsets that the loader patches.
  std::set<std::pair<std::size_t, std::uint64_t>> relocations() const {
    std::set<std::pair<std::size_t, std::uint64_t>> found;
    for (std::size_t i = 0; i < all_.size(); ++i) {
      const auto type = all_[i].sh_type;
      if ((type == SHT_REL || type == SHT_RELA) && name(all_[i].sh_info).starts_with(".nv.")) {
        const auto words = array_of<std::uint64_t>(content(i));
        for (std::size_t word = 0; word < words.size(); word += type == SHT_REL ? 2 : 3) {
          found.emplace(all_[i].sh_info, words[word]);
        }
      }
    }
    return found;
  }

 private:
  std::string_view image_;
  Elf64_Ehdr header_;
  std::vector<Elf64_Shdr> all_;
};

/// From Turing to Blackwell, an instruction has 16 bytes, and its low 9 bits say what it does.
void scan(std::string_view code, HiddenAccesses& found) {
  for (std::size_t at = 0; at + 16 <= code.size(); at += 16) {
    std::uint16_t start = 0;
    std::memcpy(&start, &code[at], sizeof start);
    const unsigned opcode = start & 0x1ffU;
    found.textures |= opcode >= 0x160 && opcode <= 0x16f;
    found.surfaces |= opcode == 0x199 || opcode == 0x19d || opcode == 0x19f;
    // A reduction both loads and stores.
    found.tensor_loads |= opcode == 0x1b4 || opcode == 0x1b6;
    found.tensor_stores |= opcode == 0x1b5 || opcode == 0x1b6;
  }
}

}  // namespace

Cubin::Cubin(std::string_view image) {
  const Sections sections(image);
  const auto relocations = sections.relocations();
  const auto table =
      std::ranges::find(sections.all(), Elf64_Word{SHT_SYMTAB}, &Elf64_Shdr::sh_type);
  for (const auto& symbol : array_of<Elf64_Sym>(sections.content(table - sections.all().begin()))) {
    const std::string_view name = sections.text(table->sh_link, symbol.st_name);
    const std::string_view home = sections.name(symbol.st_shndx);
    const int type = ELF64_ST_TYPE(symbol.st_info);
    if (type == STT_FUNC && (symbol.st_other & entry_flag) != 0) {
      kernels_.emplace(name, sections.content(symbol.st_shndx));
    } else if (type == STT_FUNC && home.ends_with(name)) {
      functions_.push_back(sections.content(symbol.st_shndx));
    } else if (type != STT_SECTION && symbol.st_size > 0 &&
               (home.starts_with(".nv.global") || home == ".nv.constant3")) {
      const auto next = relocations.lower_bound({symbol.st_shndx, symbol.st_value});
      variables_.push_back({std::string(name), home == ".nv.constant3",
                            (symbol.st_other & managed_flag) != 0,
                            next != relocations.end() && next->first == symbol.st_shndx &&
                                next->second - symbol.st_value < symbol.st_size});
    }
  }
}

HiddenAccesses Cubin::hidden_accesses(std::string_view symbol) const {
  HiddenAccesses found;
  if (const auto kernel = kernels_.find(symbol); kernel != kernels_.end()) {
    scan(kernel->second, found);
  }
  for (const std::string_view code : functions_) {
    scan(code, found);
  }
  return found;
}

}  // namespace tailwave
