#pragma once

#include <cuda.h>

#include <map>
#include <vector>

#include "formats/capture/capture_file.hpp"

namespace tailwave {

/// The capture's modules, loaded for good. Their variables lie elsewhere than the program's did.
class ProgramCode {
 public:
  explicit ProgramCode(const CaptureFile& file);

  const std::vector<CUmodule>& modules() const { return modules_; }
  CUfunction function(const KernelLaunch& kernel) const;
  /// Gives the function the attributes that it had at this launch.
  void set_attributes(CUfunction function, const KernelLaunch& kernel);

  /// Gives the variables their values from before the hotspot.
  void rewind() const;

  /// An address or bytes of the program's, in this process.
  Address here(Address address) const;
  Bytes here(const Bytes& bytes) const { return translate(bytes, to_here_); }
  Bytes in_program(const Bytes& bytes) const { return translate(bytes, to_program_); }

 private:
  struct Translation {
    std::map<Address, std::pair<Extent, Address>> by_end;  ///< With the distance.
    Bytes all;

    void add(const Extent& from, Address to);
  };

  static Bytes translate(const Bytes& bytes, const Translation& translation);

  const CaptureFile* file_;
  std::vector<CUmodule> modules_;
  Translation to_here_;
  Translation to_program_;
  std::map<CUfunction, const std::vector<Setting>*> attributes_;
};

/// Creates the capture's textures for good, with the handles that the program's had.
void create_textures(const CaptureFile& file);

}  // namespace tailwave
