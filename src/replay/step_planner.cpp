#include "replay/step_planner.hpp"

#include <algorithm>
#include <ranges>

#include "base/clock.hpp"
#include "plan/fork_timetable.hpp"
#include "plan/step_description.hpp"

namespace tailwave {
namespace {

constexpr std::size_t most_changes = 8;
/// A change that gives less is not worth a line in the report.
constexpr double least_gain = 1.01;
constexpr Ns refining_ns = 250'000'000;
constexpr int fewest_refinements = 8;
constexpr int most_refinements = 60;

std::vector<const Candidate*> pointers_to(const std::vector<Candidate>& candidates) {
  return candidates | std::views::transform([](const Candidate& each) { return &each; }) |
         std::ranges::to<std::vector>();
}

}  // namespace

StepPlanner::StepPlanner(StepBench& bench, const Plan& plan)
    : bench_(&bench),
      unrenamed_(bench.unrenamed_work()),
      most_streams_(std::ranges::max(plan.schedules, {}, &Schedule::streams).streams),
      forks_(find_forks(bench.work(), most_streams_)) {
  forks_.candidates.resize(std::min(forks_.candidates.size(), most_changes));
  for (const Schedule& schedule : plan.schedules) {
    if (!schedule.serial()) {
      found_.try_emplace(schedule);
    }
  }
}

bool StepPlanner::offer(const Schedule& schedule, Timetable timetable,
                        const std::optional<Recipe>& recipe, Placement& placement) {
  Found& best = found_.at(schedule);
  ++candidates_;
  const Ns ns = bench_->glance(timetable, placement, schedule.launch, best.ns + (best.ns / 100));
  if (ns >= best.ns) {
    return false;
  }
  best = {std::move(timetable), recipe, {.placement = &placement}, ns};
  return true;
}

bool StepPlanner::offer(const Schedule& schedule, const Recipe& recipe) {
  const StepWork& work = bench_->work();
  return offer(schedule, list_schedule(work.precedence, work.ns, recipe), recipe,
               bench_->renamed());
}

void StepPlanner::try_recipes(const Schedule& schedule) {
  // Outside a graph, each wait for another stream costs the host two calls.
  const Ns hop_ns = schedule.launch == Launch::graph ? 2000 : 10'000;
  offer(schedule, {schedule.streams, hop_ns});
  offer(schedule, {schedule.streams, hop_ns, true});
  if (!forks_.candidates.empty()) {
    offer(schedule,
          fork_timetable(bench_->work(), pointers_to(forks_.candidates), schedule.streams),
          std::nullopt, bench_->renamed());
  }
}

/// Changes one thing at a time in the best recipe, and keeps what is faster.
void StepPlanner::refine(const Schedule& schedule) {
  Recipe best = found_.at(schedule).recipe.value_or(Recipe{schedule.streams});
  const auto attempt = [&](auto change) {
    Recipe recipe = best;
    change(recipe);
    best = offer(schedule, recipe) ? recipe : best;
  };
  const Ns deadline = now_ns() + refining_ns;
  attempt([](Recipe& recipe) { recipe.priorities = true; });
  for (const Ns hop_ns : {500, 5000, 12'000}) {
    attempt([&](Recipe& recipe) { recipe.hop_ns = hop_ns; });
  }
  for (unsigned shake = 1;
       shake <= fewest_refinements || (shake <= most_refinements && now_ns() < deadline); ++shake) {
    attempt([&](Recipe& recipe) {
      recipe.shake = shake;
      recipe.by_urgency ^= shake % 4 == 0;
    });
  }
}

/// Renames no more than the best timetable needs, and nothing where that is as fast.
void StepPlanner::economise(const Schedule& schedule) {
  Found& best = found_.at(schedule);
  best.fitted = bench_->fit(best.timetable);
  const Recipe recipe = best.recipe.value_or(Recipe{schedule.streams});
  if (best.fitted.extra_bytes > 0) {
    best.ns = bench_->glance(best.timetable, *best.fitted.placement, schedule.launch, 2 * best.ns);
    best.ns += best.ns / 200;
    offer(schedule, list_schedule(unrenamed_.precedence, unrenamed_.ns, recipe), recipe,
          bench_->original());
  }
}

void StepPlanner::search(CapturedWorkload& workload) {
  for (const Schedule& schedule : found_ | std::views::keys) {
    try_recipes(schedule);
  }
  for (const Launch launch : {Launch::live, Launch::graph}) {
    auto of_mode = found_ | std::views::keys |
                   std::views::filter([&](const Schedule& each) { return each.launch == launch; });
    if (!of_mode.empty()) {
      const Schedule best =
          std::ranges::min(of_mode, {}, [&](const Schedule& each) { return found_.at(each).ns; });
      if (launch == Launch::graph) {
        refine(best);
      }
      economise(best);
    }
  }
  for (auto& [schedule, found] : found_) {
    workload.assign(schedule, found.timetable, *found.fitted.placement);
  }
}

/// Of the better of two recipes like the schedule's best, on other dependences.
double StepPlanner::speedup_with(const StepWork& work, Placement& placement,
                                 const Schedule& schedule) {
  Recipe recipe = found_.at(schedule).recipe.value_or(Recipe{schedule.streams});
  Timetable best = list_schedule(work.precedence, work.ns, recipe);
  const Ns ns = bench_->glance(best, placement, schedule.launch, 0);
  recipe.by_urgency = !recipe.by_urgency;
  if (Timetable other = list_schedule(work.precedence, work.ns, recipe);
      bench_->glance(other, placement, schedule.launch, 0) < ns) {
    best = std::move(other);
  }
  return bench_->speedup(best, placement, schedule.launch).value_or(1);
}

std::vector<SourceChange> StepPlanner::measure_changes(const Schedule& schedule) {
  const auto measure = [&](std::span<const Candidate* const> together) {
    const Timetable timetable = fork_timetable(bench_->work(), together, most_streams_);
    const StepBench::Fitted fitted = bench_->fit(timetable);
    return std::pair(bench_->speedup(timetable, *fitted.placement, schedule.launch).value_or(0),
                     fitted.extra_bytes);
  };
  std::vector<Candidate> ranked;
  for (const Candidate* const candidate : pointers_to(forks_.candidates)) {
    // It can gain no more than if its branches did not slow each other.
    if (candidate->saved_ns * 100 >=
        std::ranges::fold_left(bench_->work().ns, Ns{0}, std::plus())) {
      SourceChange& change = ranked.emplace_back(*candidate).change;
      std::tie(change.speedup_alone, change.extra_bytes) = measure({&candidate, 1});
    }
  }
  std::ranges::stable_sort(ranked, std::greater(),
                           [](const Candidate& each) { return each.change.speedup_alone; });
  std::vector<const Candidate*> taken;
  std::vector<SourceChange> changes;
  for (Candidate& candidate : ranked) {
    SourceChange& change = candidate.change;
    if (change.speedup_alone >= least_gain) {
      taken.push_back(&candidate);
      change.speedup_with_earlier = changes.empty() ? change.speedup_alone : measure(taken).first;
      changes.push_back(change);
    }
  }
  return changes;
}

StepPlan StepPlanner::describe(const Schedule& best) {
  Found& found = found_.at(best);
  if (found.fitted.placement == &bench_->renamed()) {
    found.fitted.extra_bytes = bench_->fit(found.timetable).extra_bytes;
  }
  StepPlan plan = describe_step(bench_->work());
  plan.launch = best.launch;
  plan.candidates = candidates_;
  plan.operations = planned_operations(bench_->work(), found.timetable);
  plan.priorities = found.timetable.priority != Priority::equal;
  plan.extra_bytes = found.fitted.extra_bytes;
  plan.speedup_without_renaming = speedup_with(unrenamed_, bench_->original(), best);

  StepWork whole_calls = bench_->work();
  for (const auto [entry, call] : std::views::enumerate(forks_.call_of_entry)) {
    if (call < entry) {
      whole_calls.precedence.entries[entry].after.push_back(static_cast<int>(entry) - 1);
    }
  }
  plan.speedup_with_whole_calls = speedup_with(whole_calls, bench_->renamed(), best);
  plan.changes = measure_changes(best);
  for (const SourceChange& change : plan.changes) {
    plan.speedup_with_whole_calls =
        std::max(plan.speedup_with_whole_calls, change.speedup_with_earlier);
  }
  return plan;
}

}  // namespace tailwave
