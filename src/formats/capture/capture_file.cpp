#include "formats/capture/capture_file.hpp"

#include <fcntl.h>
#include <isa-l/crc64.h>
#include <unistd.h>

#include <cstring>
#include <system_error>

#include "base/parallel.hpp"
#include "formats/capture/capture_checks.hpp"
#include "formats/capture/capture_fields.hpp"
#include "formats/json/json_text.hpp"

namespace tailwave {
namespace {

constexpr std::string_view magic = "tailwave-capture";
constexpr std::size_t most_threads = 16;

struct Header {
  std::array<char, magic.size()> start{};
  std::uint64_t version = capture_format_version;
  Blob capture;
  Blob observations;
};

std::uint64_t checksum_of(std::string_view bytes) {
  return crc64_ecma_refl(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

/// Zeros where the file is shorter.
Header header_of(const OpenFile& file) {
  Header header;
  if (pread(file.descriptor(), &header, sizeof header, 0) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot read it");
  }
  return header;
}

/// Those with bytes. `AnyCapture` may be const.
template <class AnyCapture>
auto blobs_of(AnyCapture& capture) {
  std::vector<decltype(&capture.chunks[0].data)> blobs;
  blobs.reserve(capture.chunks.size());
  for (auto& chunk : capture.chunks) {
    blobs.push_back(&chunk.data);
  }
  for (auto& module : capture.modules) {
    blobs.push_back(&module.image);
    for (auto& variable : module.variables) {
      blobs.push_back(&variable.data);
    }
  }
  for (auto& texture : capture.textures) {
    blobs.push_back(&texture.data);
  }
  for (auto& operation : capture.operations) {
    if (operation.transfer) {
      blobs.push_back(&operation.transfer->data);
    }
  }
  std::erase_if(blobs, [](const Blob* blob) { return blob->bytes == 0; });
  return blobs;
}

}  // namespace

CaptureWriter::CaptureWriter(const std::filesystem::path& path) : file_(path, O_RDWR | O_CREAT) {
  file_.grow(sizeof(Header));
}

std::vector<Blob> CaptureWriter::add(std::span<const std::string_view> parts) {
  std::size_t end = file_.size();
  const std::size_t first_page = end / getpagesize() * getpagesize();
  std::vector<Blob> blobs;
  for (const std::string_view part : parts) {
    blobs.push_back({std::exchange(end, end + part.size()), part.size()});
  }
  file_.grow(end);
  const std::shared_ptr<char> pages = file_.map(first_page, end - first_page + 1, true);
  in_parallel(parts.size(), most_threads, [&](std::size_t i) {
    blobs[i].checksum = checksum_of(parts[i]);
    std::ranges::copy(parts[i], pages.get() + (blobs[i].offset - first_page));
  });
  return blobs;
}

void CaptureWriter::commit(const Capture& capture, const Observations& observations) {
  capture_ = add(json_text(capture));
  commit(observations);
}

void CaptureWriter::commit(const Observations& observations) {
  Header header{.capture = capture_, .observations = add(json_text(observations))};
  magic.copy(header.start.data(), magic.size());
  if (pwrite(file_.descriptor(), &header, sizeof header, 0) != sizeof header) {
    throw std::system_error(errno, std::generic_category(), "cannot write it");
  }
}

bool holds_capture(const OpenFile& file) {
  return std::ranges::equal(header_of(file).start, magic);
}

CaptureFile::CaptureFile(const std::filesystem::path& path) try {
  const OpenFile file(path, O_RDONLY | O_NONBLOCK);
  if (!holds_capture(file)) {
    throw InputError(
        header_of(file).start[0] == '\x1f'
            ? "it is compressed. Unpack it with gunzip"
            : "it is not a capture from tailwave replay --save. A program goes after --");
  }
  const Header header = header_of(file);
  if (header.version > capture_format_version) {
    throw InputError(
        fmt::format("it has format version {}, and this tailwave reads up to {}. Update tailwave",
                    header.version, capture_format_version));
  }
  size_ = file.size();
  content_ = file.map(0, size_, false);
  const std::string_view index = bytes(header.capture);
  const std::string_view times = bytes(header.observations);
  try {
    capture = parse_index(index);
    observations = from_json_text<Observations>(times);
    check_capture(capture, observations);
  } catch (const InputError& error) {
    throw InputError(fmt::format("it is damaged: {}", error.what()));
  }
} catch (const std::system_error& error) {
  throw InputError(error.what());
}

std::string_view CaptureFile::bytes(const Blob& blob) const {
  if (blob.offset > size_ || blob.bytes > size_ - blob.offset) {
    throw InputError("it is cut short");
  }
  const std::string_view content(content_.get() + blob.offset, blob.bytes);
  if (checksum_of(content) != blob.checksum) {
    throw InputError(fmt::format("it is damaged: the checksum at byte {} is wrong", blob.offset));
  }
  return content;
}

void CaptureFile::verify() const {
  const auto blobs = blobs_of(capture);
  in_parallel(blobs.size(), most_threads, [&](std::size_t i) { bytes(*blobs[i]); });
}

void CaptureFile::copy_to(const std::filesystem::path& path) const {
  Capture copy = capture;
  const std::vector<Blob*> blobs = blobs_of(copy);
  std::vector<std::string_view> parts(blobs.size());
  in_parallel(blobs.size(), most_threads, [&](std::size_t i) { parts[i] = bytes(*blobs[i]); });
  CaptureWriter writer(path);
  const std::vector<Blob> written = writer.add(parts);
  for (std::size_t i = 0; i < blobs.size(); ++i) {
    *blobs[i] = written[i];
  }
  writer.commit(copy, observations);
}

Capture parse_index(std::string_view text) { return from_json_text<Capture>(text); }
std::string to_json(const Stack& stack) { return json_text(stack); }
Stack parse_stack(std::string_view text) { return from_json_text<Stack>(text); }
std::string to_json(const Survey& survey) { return json_text(survey); }
Survey parse_survey(std::string_view text) { return from_json_text<Survey>(text); }

}  // namespace tailwave
