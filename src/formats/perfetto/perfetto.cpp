#include "formats/perfetto/perfetto.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "formats/json/json_writer.hpp"
#include "trace/op_label.hpp"

namespace tailwave {
namespace {

struct Slice {
  Ns start;
  Ns end;
  std::string label;
  const Shape* shape = nullptr;
};

/// Perfetto drops a slice that partly overlaps another on its track, as kernels of one stream can.
/// This deals slices to as many tracks as it takes for them to nest.
std::vector<std::vector<Slice>> nested_tracks(std::vector<Slice> slices) {
  std::ranges::stable_sort(slices, {},
                           [](const Slice& each) { return std::pair(each.start, -each.end); });
  std::vector<std::vector<Slice>> tracks;
  std::vector<std::vector<Ns>> open_ends;  // By track, the outermost first.
  for (Slice& slice : slices) {
    std::size_t track = 0;
    for (; track < tracks.size(); ++track) {
      std::erase_if(open_ends[track], [&](Ns end) { return end <= slice.start; });
      if (open_ends[track].empty() || slice.end <= open_ends[track].back()) {
        break;
      }
    }
    tracks.resize(std::max(tracks.size(), track + 1));
    open_ends.resize(tracks.size());
    open_ends[track].push_back(slice.end);
    tracks[track].push_back(std::move(slice));
  }
  return tracks;
}

/// Writes one trace's events. Track ids are unique in the whole file, as Perfetto expects.
class ProcessWriter {
 public:
  ProcessWriter(JsonWriter& json, std::int64_t process)
      : json_(&json), process_(process), next_id_(process + 1) {}

  /// Returns the next free id.
  std::int64_t write(const NamedTrace& named) {
    const Trace& trace = *named.trace;
    std::map<Index, std::vector<Slice>> streams;
    for (const Op& op : trace.ops) {
      streams[op.stream].push_back({op.start, op.end, std::string(op_label(trace, op)),
                                    op.shape != no_index ? &trace.shapes[op.shape] : nullptr});
    }
    std::map<Index, std::vector<Slice>> threads;
    for (const Call& call : trace.calls) {
      threads[call.thread].push_back({call.start, call.end, trace.names[call.name]});
    }
    name("process_name", process_, named.name);
    for (auto& [stream, slices] : streams) {
      write_tracks(fmt::format("stream {}", trace.streams[stream].id), std::move(slices));
    }
    for (auto& [thread, slices] : threads) {
      write_tracks("host", std::move(slices));
    }
    return next_id_;
  }

 private:
  void write_tracks(std::string_view title, std::vector<Slice> slices) {
    for (const std::vector<Slice>& track : nested_tracks(std::move(slices))) {
      name("thread_name", next_id_, title);
      for (const Slice& each : track) {
        slice(each, next_id_);
      }
      ++next_id_;
    }
  }

  void head(std::string_view phase, std::string_view event, std::int64_t track) {
    json_->member("ph", phase);
    json_->member("name", event);
    json_->member("pid", process_);
    json_->member("tid", track);
  }

  void name(std::string_view event, std::int64_t track, std::string_view text) {
    json_->object([&] {
      head("M", event, track);
      json_->member("args", [&] { json_->object([&] { json_->member("name", text); }); });
    });
  }

  void slice(const Slice& slice, std::int64_t track) {
    json_->object([&] {
      head("X", slice.label, track);
      json_->member("ts", static_cast<double>(slice.start) / 1e3);
      json_->member("dur", static_cast<double>(slice.end - slice.start) / 1e3);
      if (const Shape* shape = slice.shape) {
        json_->member("args", [&] {
          json_->object([&] {
            json_->member("grid", shape->grid);
            json_->member("block", shape->block);
          });
        });
      }
    });
  }

  JsonWriter* json_;
  std::int64_t process_;
  std::int64_t next_id_;
};

}  // namespace

std::string to_perfetto(std::span<const NamedTrace> traces) {
  JsonWriter json;
  json.object([&] {
    json.member("displayTimeUnit", "ns");
    json.member("traceEvents", [&] {
      json.array([&] {
        std::int64_t next_id = 1;
        for (const NamedTrace& trace : traces) {
          next_id = ProcessWriter(json, next_id).write(trace);
        }
      });
    });
  });
  return json.line();
}

}  // namespace tailwave
