#include "formats/run/run_json.hpp"

#include "formats/common/byte_source.hpp"
#include "formats/common/file_content.hpp"
#include "formats/json/json_reader.hpp"
#include "formats/json/json_writer.hpp"

namespace tailwave {
namespace {

using json::require;

constexpr const char* format_name = "tailwave-run";
constexpr const char* not_a_run = "it is not a tailwave run. For a trace, use tailwave analyze";
constexpr Ns longest_ns = Ns{1} << 50;
constexpr std::uintmax_t largest_gib = 16;

bool within(Index index, const auto& values) { return index < values.size(); }

bool sound_times(const auto& intervals) {
  Ns total = 0;
  return std::ranges::is_sorted(intervals, {}, [](const auto& each) { return each.start; }) &&
         std::ranges::all_of(intervals, [&](const auto& each) {
           return each.start >= 0 && each.end >= each.start && each.end < longest_ns &&
                  (total += each.end - each.start) < 256 * longest_ns;
         });
}

void check_records(const Trace& trace) {
  require(!trace.ops.empty() && sound_times(trace.ops), "ops", "has impossible times");
  require(sound_times(trace.calls), "calls", "has impossible times");
  for (const Shape& shape : trace.shapes) {
    require(within(shape.name, trace.names), "shapes", "refers to a missing name");
  }
  for (const Op& op : trace.ops) {
    require(
        within(op.stream, trace.streams) &&
            (op.kind == OpKind::kernel ? within(op.shape, trace.shapes) : op.shape == no_index) &&
            (op.call == no_index || within(op.call, trace.calls)),
        "ops", "refers to something missing");
  }
  for (const Call& call : trace.calls) {
    require(within(call.name, trace.names) && within(call.thread, trace.threads) &&
                (call.stream == no_index || within(call.stream, trace.streams)),
            "calls", "refers to something missing");
  }
}

void check_row(const Row& row, const Experiment& experiment) {
  require(row.schedule.streams >= 1, "streams", "is not positive");
  require(row.ok() == !row.samples.empty() &&
              std::ranges::all_of(row.samples, [](Ns ns) { return ns > 0 && ns < longest_ns; }),
          "samples_ns", "is empty or has impossible times");
  require(!row.ok() || (std::cmp_equal(row.stream_of_task.size(), experiment.plan.tasks) &&
                        std::cmp_equal(experiment.scratch_bytes.size(), experiment.plan.tasks)),
          "tasks", "does not match the lists of tasks");
  if (row.records) {
    require(row.traced_iterations >= 1, "traced_iterations", "is not positive");
    check_records(*row.records);
  }
  if (const auto& blocks = row.blocks) {
    require(blocks->sms >= 1 && blocks->slots_per_sm >= 1 && blocks->grid >= 0 &&
                !blocks->spans.empty() && sound_times(blocks->spans) &&
                std::ranges::all_of(
                    blocks->spans,
                    [](const BlockSpan& span) { return span.sm >= 0 && span.task >= 0; }),
            "blocks", "has impossible values");
  }
}

void check_hotspot(const Hotspot& hotspot) {
  const auto sound = [](Ns time) { return time >= 0 && time < longest_ns / 4096; };
  require(std::ranges::all_of(hotspot.tasks, sound, &CapturedTask::host_ns) &&
              (!hotspot.findings || sound(hotspot.findings->own_work_ns)),
          "host_ns", "has impossible times");
  if (hotspot.step) {
    for (const SourceChange& change : hotspot.step->changes) {
      require(change.streams >= 1 && !change.branches.empty(), "changes",
              "has one with no branches");
    }
  }
}

/// One entry for each row of each experiment.
template <class T>
void write_of_rows(JsonWriter& json, const char* key, const Run& run, T Row::* part) {
  json.member(key, [&] {
    json.array([&] {
      for (const Experiment& experiment : run.experiments) {
        for (const Row& row : experiment.rows) {
          json.write(row.*part);
        }
      }
    });
  });
}

template <class T>
void read_of_rows(const json::Value& list, const char* key, Run& run, T Row::* part) {
  rapidjson::SizeType next = 0;
  for (Experiment& experiment : run.experiments) {
    for (Row& row : experiment.rows) {
      require(list.IsArray() && next < list.Size(), key, "has fewer entries than there are rows");
      json::read(list[next++], key, row.*part);
    }
  }
}

/// Restores what the file does not repeat, and checks what the analysis relies on.
void complete(Run& run) {
  const Part part = run.part.value_or(Part());
  require(part.shard >= 1 && part.shard <= part.shards && part.shards <= most_shards &&
              part.repeat >= 1,
          "part", "has impossible numbers");
  for (const TracedDevice& each : run.traced.value_or(std::vector<TracedDevice>())) {
    require(each.busy_ns > 0 && each.active_ns > 0 && each.kernels > 0 &&
                each.kernel_sum_ns >= each.busy_ns,
            "traced", "has impossible times");
  }
  for (Experiment& experiment : run.experiments) {
    require(experiment.plan.tasks >= 1, "tasks", "is not positive");
    require(experiment.plan.iterations >= 1, "iterations", "is not positive");
    if (experiment.hotspot) {
      check_hotspot(*experiment.hotspot);
    }
    for (Row& row : experiment.rows) {
      if (row.records) {
        row.records->devices = {run.environment.device};
      }
      check_row(row, experiment);
      experiment.plan.schedules.push_back(row.schedule);
    }
  }
}

void check_size(std::uintmax_t bytes) {
  if (bytes > largest_gib << 30) {
    throw InputError(fmt::format("it is over {} GiB, which is the limit for a run", largest_gib));
  }
}

/// For times alone, the records are cut off a file that is still laid out as to_json wrote it.
std::string read_text(const std::filesystem::path& file, RunDetail detail) {
  ByteSource source(file);
  std::span<char> piece = source.next();
  // A trace can be far larger than memory, and says what it is at its start.
  if (std::string_view(piece.data(), piece.size()).contains(R"("traceEvents":)")) {
    throw InputError(not_a_run);
  }
  const std::uintmax_t stored = is_regular_file(file) ? file_size(file) : 0;
  check_size(stored);
  std::string text;
  text.reserve(stored);
  for (; !piece.empty(); piece = source.next()) {
    check_size(text.size() + piece.size());
    text.append(piece.data(), piece.size());
  }
  if (detail == RunDetail::times && text.starts_with(R"({"format":)") && text.ends_with("]}\n")) {
    if (const std::size_t records = text.find(R"("records":[)"); records != std::string::npos) {
      text.replace(records - 1, std::string::npos, "}");
    }
  }
  return text;
}

}  // namespace

std::string to_json(const Run& run) {
  JsonWriter json;
  json.object([&] {
    json.member("format", format_name);
    json.member("version", run_format_version);
    fields(run, [&](const char* key, const auto& part) { json.member(key, part); });
    // Last, because they are most of the file, and a reader of times alone can stop before them.
    write_of_rows(json, "records", run, &Row::records);
    write_of_rows(json, "blocks", run, &Row::blocks);
  });
  return json.line();
}

Run parse_run(std::string_view text, RunDetail detail) {
  const json::Document document(text);
  if (!document.IsObject() || !document.HasMember("format") || document["format"] != format_name) {
    throw InputError(not_a_run);
  }
  int version = 0;
  json::read(json::member(document, "version"), "version", version);
  if (version > run_format_version) {
    throw InputError(
        fmt::format("it has format version {}, and this tailwave reads up to {}. Update tailwave",
                    version, run_format_version));
  }
  try {
    Run run;
    json::read(document, "run", run);
    if (detail == RunDetail::records) {
      read_of_rows(json::member(document, "records"), "records", run, &Row::records);
      if (document.HasMember("blocks")) {
        read_of_rows(document["blocks"], "blocks", run, &Row::blocks);
      }
    }
    complete(run);
    return run;
  } catch (const InputError& error) {
    throw InputError(fmt::format("it is damaged: {}", error.what()));
  }
}

bool may_be_run(const std::filesystem::path& file) try {
  return is_regular_file(file) && starts_as_json(head_of(file)) &&
         file_mentions(file, fmt::format(R"("{}")", format_name));
} catch (const InputError&) {
  return true;
}

Run read_run(const std::filesystem::path& path, RunDetail detail) {
  std::error_code ignored;
  const std::filesystem::path file = is_directory(path, ignored) ? path / "run.json" : path;
  try {
    if (file.extension() == ".csv" || file.extension() == ".md") {
      throw InputError(fmt::format("it does not hold the samples. Use {}",
                                   (file.parent_path() / "run.json").string()));
    }
    return parse_run(read_text(file, detail), detail);
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}", file.string(), error.what()));
  } catch (const std::bad_alloc&) {
    throw InputError(fmt::format("cannot read {}: it does not fit in memory", file.string()));
  }
}

}  // namespace tailwave
