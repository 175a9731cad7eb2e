#include "formats/perfetto/perfetto.hpp"

#include <fmt/format.h>

#include <set>

#include "formats/json/json_writer.hpp"
#include "trace/op_label.hpp"

namespace tailwave {
namespace {

/// Writes one trace's events. Track ids are unique in the whole file, as Perfetto expects.
class ProcessWriter {
 public:
  ProcessWriter(JsonWriter& json, std::int64_t process) : json_(&json), process_(process) {}

  /// Returns the next free id.
  std::int64_t write(const NamedTrace& named) {
    const Trace& trace = *named.trace;
    const std::int64_t first_stream = process_ + 1;
    const std::int64_t first_thread = first_stream + std::ssize(trace.streams);
    name("process_name", process_, named.name);
    std::set<Index> named_streams;
    for (const Op& op : trace.ops) {
      if (named_streams.insert(op.stream).second) {
        name("thread_name", first_stream + op.stream,
             fmt::format("stream {}", trace.streams[op.stream].id));
      }
      slice(op_label(trace, op), first_stream + op.stream, op.start, op.end,
            op.shape != no_index ? &trace.shapes[op.shape] : nullptr);
    }
    for (std::int64_t i = 0; i < std::ssize(trace.threads); ++i) {
      name("thread_name", first_thread + i, "host");
    }
    for (const Call& call : trace.calls) {
      slice(trace.names[call.name], first_thread + call.thread, call.start, call.end, nullptr);
    }
    return first_thread + std::ssize(trace.threads);
  }

 private:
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

  void slice(std::string_view label, std::int64_t track, Ns start, Ns end, const Shape* shape) {
    json_->object([&] {
      head("X", label, track);
      json_->member("ts", static_cast<double>(start) / 1e3);
      json_->member("dur", static_cast<double>(end - start) / 1e3);
      if (shape != nullptr) {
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
