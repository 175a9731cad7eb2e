#include "formats/capture/replay_job.hpp"

#include "formats/json/json_text.hpp"

namespace tailwave {

void fields(Is<ReplayJob> auto& v, auto&& field) {
  field("surveys", v.surveys);
  field("plans", v.plans);
  field("capture", v.capture);
  field("survey", v.survey);
  field("progress", v.progress);
  field("copies", v.copies);
  field("switch_ns", v.switch_ns);
  field("no_survey", v.no_survey);
  field("unpatched", v.unpatched);
  field("unprobed", v.unprobed);
  field("failures", v.failures);
  field("run", v.run);
}

std::string to_json(const ReplayJob& job) { return json_text(job); }
ReplayJob parse_job(std::string_view text) { return from_json_text<ReplayJob>(text); }

}  // namespace tailwave
