#include "report/compare/key_fields.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/units.hpp"
#include "report/run/verdict_text.hpp"

namespace tailwave {
namespace {

using enum Style;

Field<RowKey> count_field(const char* name, int RowKey::* count) {
  return {name, "", number,
          [=](const RowKey& key) { return key.*count > 0 ? Cell(key.*count) : Cell(); }};
}

template <class Enum>
Field<RowKey> choice_field(const char* name, Enum Schedule::* choice) {
  return {name, "", text, [=](const RowKey& key) {
            return key.schedule ? Cell(name_of(*key.schedule.*choice)) : Cell();
          }};
}

}  // namespace

std::vector<Field<RowKey>> leading_key_fields() {
  return {{"workload", "", text, &RowKey::workload},
          {"params", "", text, &RowKey::params},
          count_field("tasks", &RowKey::tasks),
          {"streams", "", number,
           [](const RowKey& key) { return key.schedule ? Cell(key.schedule->streams) : Cell(); }},
          choice_field("launch", &Schedule::launch),
          choice_field("order", &Schedule::order),
          {"metric", "", text, &RowKey::metric}};
}

std::vector<Field<RowKey>> further_key_fields() {
  return {{"cache", "", text, &RowKey::cache},
          choice_field("remedy", &Schedule::remedy),
          choice_field("priority", &Schedule::priority),
          count_field("connections", &RowKey::connections),
          count_field("iterations", &RowKey::iterations)};
}

std::string subject_text(const RowKey& key) {
  std::string words = key.params.empty() ? "" : ' ' + key.params;
  std::ranges::replace(words, ';', ' ');
  words = key.workload + words;
  if (key.tasks > 0) {
    words += ", " + counted(key.tasks, "task");
  }
  if (key.cache == name_of(Cache::flushed)) {
    words += ", L2 flushed";
  }
  if (key.iterations > 1) {
    words += ", " + counted(key.iterations, "iteration");
  }
  return key.connections > 0 ? words + ", " + counted(key.connections, "connection") : words;
}

std::string variant_text(const RowKey& key) {
  return key.schedule ? schedule_text(*key.schedule) : key.metric;
}

}  // namespace tailwave
