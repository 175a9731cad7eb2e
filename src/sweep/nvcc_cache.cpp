#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <sstream>

#include "base/files.hpp"
#include "base/temporary_folder.hpp"
#include "base/text.hpp"
#include "process/program.hpp"
#include "sweep/workload_file.hpp"
#include "tailwave/error.hpp"

namespace tailwave {
namespace {

namespace fs = std::filesystem;

std::string digest(const std::string& text) {
  return fmt::format("{:016x}", std::hash<std::string>()(text));
}

fs::path find_nvcc() {
  for (const std::string& name :
       {first_variable({"CUDACXX"}).value_or("nvcc"), std::string("/usr/local/cuda/bin/nvcc")}) {
    if (const std::optional<fs::path> found = find_program(name)) {
      return *found;
    }
  }
  throw InputError(
      "a .cu workload needs nvcc: put it on the PATH or in CUDACXX, or build a .so elsewhere and "
      "run that");
}

bool chooses_gpu(const std::string& flag) {
  const std::string option = flag.substr(0, flag.find_first_of("= "));
  return option == "-arch" || option == "--gpu-architecture" || option == "-gencode" ||
         option == "--generate-code";
}

/// The contents of all files in a Makefile rule, in which a space in a name is "\ ".
std::string digest_of_inputs(std::string rule) {
  boost::replace_all(rule, "\\\n", " ");
  boost::replace_all(rule, "\\ ", "\x01");
  std::istringstream names(rule.substr(rule.find(':') + 1));
  std::string digests;
  for (std::string name; names >> name;) {
    digests += digest(text_of(boost::replace_all_copy(name, "\x01", " ")));
  }
  return digest(digests);
}

/// The host is part of it, since the code is for the GPU at hand and a home folder may be shared.
fs::path cache_entry(const std::vector<std::string>& command) {
  const fs::path root = first_variable({"XDG_CACHE_HOME"})
                            .value_or(first_variable({"HOME"}).value_or(".") + "/.cache");
  return fs::absolute(root) / "tailwave" /
         digest(fmt::format("{} {} {} {} {}", host_name(), fs::current_path().string(),
                            shell_words(command),
                            first_variable({"CUDA_VISIBLE_DEVICES"}).value_or(""),
                            fs::last_write_time(command[0]).time_since_epoch().count()));
}

}  // namespace

fs::path build_workload(const fs::path& source, const std::vector<std::string>& flags) {
  std::vector<std::string> command = {find_nvcc(),
                                      "-std=c++20",
                                      "-O3",
                                      "-shared",
                                      "-Xcompiler=-fPIC,-fvisibility=hidden",
                                      "-I",
                                      installed_file("include"),
                                      fs::absolute(source)};
  if (std::ranges::none_of(flags, chooses_gpu)) {
    command.emplace_back("-arch=native");
  }
  command.insert(command.end(), flags.begin(), flags.end());
  const fs::path entry = cache_entry(command);
  const auto library = [&] {
    return entry / (digest_of_inputs(text_of(entry / "inputs")) + ".so");
  };
  if (fs::exists(library())) {
    return library();
  }

  fs::create_directories(entry);
  const TemporaryFolder building(entry);
  command.insert(command.end(), {"-o", building.path() / "workload.so", "-MD", "-MT", "workload",
                                 "-MF", building.path() / "inputs"});
  if (run_in_place(command, {}) != 0) {
    throw InputError(fmt::format("nvcc could not build {}", source.string()));
  }
  fs::remove(library());
  fs::rename(building.path() / "inputs", entry / "inputs");
  fs::rename(building.path() / "workload.so", library());
  return library();
}

}  // namespace tailwave
