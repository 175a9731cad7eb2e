#include "trace/record_assembler.hpp"

#include <algorithm>

#include "trace/kernel_name.hpp"

namespace tailwave {

void RecordAssembler::add(const Record& record) {
  std::visit([this](const auto& value) { take(value); }, record);
}

void RecordAssembler::take(const OpRecord& record) {
  Op op{.start = record.start,
        .end = record.end,
        .stream = builder_->stream(process_, record.context, record.stream),
        .channel = static_cast<std::int16_t>(record.channel),
        .kind = record.kind,
        .pageable = record.pageable};
  builder_->stream_at(op.stream).device = static_cast<int>(record.device);
  if (record.kind == OpKind::kernel) {
    auto known = kernel_names_.find(record.name);
    if (known == kernel_names_.end()) {
      const std::string mangled(record.name);
      known = kernel_names_.emplace(mangled, builder_->name(demangled(mangled))).first;
    }
    Shape shape = record.shape;
    shape.name = known->second;
    op.shape = builder_->shape(shape);
  }
  last_time_ = std::max(last_time_, record.end);
  builder_->add(op, record.correlation);
}

void RecordAssembler::take(const CallRecord& record) {
  auto known = call_types_.find(record.name);
  if (known == call_types_.end()) {
    const CallType type{.name = builder_->name(call_name(record.name)),
                        .kind = record.name == lazy_load_name     ? CallKind::lazy_load
                                : record.name == page_faults_name ? CallKind::page_faults
                                                                  : call_kind(record.name)};
    known = call_types_.emplace(record.name, type).first;
  }
  last_time_ = std::max(last_time_, record.end);
  builder_->add(Call{.start = record.start,
                     .end = record.end,
                     .name = known->second.name,
                     .thread = builder_->thread({process_, record.thread}),
                     .kind = known->second.kind},
                record.correlation);
}

void RecordAssembler::take(const CallTargetRecord& record) {
  const Index stream = record.stream == no_index
                           ? no_index
                           : builder_->stream(process_, record.context, record.stream);
  builder_->annotate(process_, record.correlation, stream, record.event);
}

void RecordAssembler::take(const StreamRecord& record) {
  StreamKind& kind =
      builder_->stream_at(builder_->stream(process_, record.context, record.stream)).kind;
  kind = kind == StreamKind::legacy_default ? kind : record.kind;
}

void RecordAssembler::take(const RangeEdgeRecord& record) {
  const auto [entry, first] = half_ranges_.try_emplace(record.id);
  Range& range = entry->second;
  if (record.opens) {
    range.start = record.time;
    range.name = builder_->name(record.name);
    range.thread = builder_->thread({process_, record.thread});
  } else {
    range.end = record.time;
  }
  last_time_ = std::max(last_time_, record.time);
  if (!first) {
    builder_->add(range);
    half_ranges_.erase(entry);
  }
}

void RecordAssembler::take(const DroppedRecords& record) { builder_->count_dropped(record.count); }

void RecordAssembler::close_open_ranges() {
  for (auto& [id, range] : half_ranges_) {
    if (range.start > 0) {
      range.end = last_time_;
      builder_->add(range);
    }
  }
  half_ranges_.clear();
}

}  // namespace tailwave
