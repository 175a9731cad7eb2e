#pragma once

#include <cstdio>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "report/render/report.hpp"

namespace tailwave {

struct OutputOptions {
  std::string folder;  ///< Empty: a new time-stamped one.
  bool force = false;
  /// If set, the ranks of one job share the folder, and files that start with this are theirs.
  std::string shared_prefix;
  bool resumable = false;  ///< Whether a refusal should offer --resume.
  CsvStyle csv_style = CsvStyle::plain;
};

/// The names of the report files that tailwave wrote in a folder.
std::set<std::string> files_of_tailwave(const std::filesystem::path& folder);

/// A folder that one command alone writes to. Claim it before any work starts.
class OutputFolder {
 public:
  /// Throws InputError if the folder holds files (without `force`), is in use, or is read-only.
  /// An earlier result that holds one of the `inputs` is added to, and never removed.
  explicit OutputFolder(const OutputOptions& options,
                        std::vector<std::filesystem::path> inputs = {});
  /// Removes the folder again if it was made here and nothing was written.
  ~OutputFolder();
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  /// Stores every file under a hidden name before the first takes its own, so that a full disk
  /// loses nothing. Then removes what an earlier command wrote here and this one did not. The last
  /// file comes after all that, and no signal but SIGKILL comes between.
  void write(const std::vector<File>& files);

  /// Writes the files, then prints the summary and where the report is.
  void publish(const Report& report, std::FILE* terminal = stdout);

  const std::filesystem::path& path() const { return path_; }

 private:
  void claim(const OutputOptions& options);
  void release() noexcept;
  void stage(const std::vector<File>& files) const;
  void commit(const std::vector<File>& files) const;
  bool holds_input(const std::set<std::string>& names) const;

  std::filesystem::path path_;
  std::vector<std::filesystem::path> inputs_;
  bool created_ = false;
  int lock_ = -1;
};

}  // namespace tailwave
