#include "replay/leftovers.hpp"

#include <algorithm>
#include <utility>

namespace tailwave {
namespace {

// Beyond these the question takes too long, and the tasks count as dependent.
constexpr std::size_t most_buffers = 8;
constexpr int most_later_operations = 32;
constexpr Address widest_buffer = Address{16} << 20;

/// Experiments on some words of one buffer, in the scratch mirror.
class BufferTest {
 public:
  BufferTest(Survey& survey, Footprint& task, const std::vector<Address>& words)
      : survey_(&survey), task_(&task), words_(&words) {}

  /// The scratch mirror holds the poisoned input, on which every write to the words shows.
  int last_writing_step() {
    int last = -1;
    std::vector<std::uint32_t> before = values();
    for (int step = 0; step < task_->on_scratch.steps(); ++step) {
      task_->on_scratch.enqueue(step, survey_->stream());
      std::vector<std::uint32_t> after = values();
      last = after != before ? step : last;
      before = std::move(after);
    }
    return last;
  }

  /// `clean` has room for the pages that the task writes.
  bool read_by(int step, Address clean) {
    const auto differs_after = [&](bool inverted) {
      run_through(step, inverted);
      return !task_->written.changed(survey_->scratch(), clean, 0).empty();
    };
    run_through(step, false);
    task_->written.copy(clean, survey_->scratch());
    return !differs_after(false) && differs_after(true);
  }

 private:
  void run_through(int last, bool inverted) {
    task_->reach.copy(survey_->scratch(), task_->before->base());
    for (int step = 0; step < last; ++step) {
      task_->on_scratch.enqueue(step, survey_->stream());
    }
    const std::vector<std::uint32_t> original = values();
    std::vector<std::uint32_t> changed = original;
    std::ranges::transform(changed, changed.begin(),
                           [=](std::uint32_t word) { return inverted ? ~word : word; });
    store(changed);
    task_->on_scratch.enqueue(last, survey_->stream());
    store(original);
  }

  std::size_t index_of(Address word) const {
    return (word - words_->front()) / sizeof(std::uint32_t);
  }

  /// From the first of the words to the last.
  std::vector<std::uint32_t> download() const {
    std::vector<std::uint32_t> span(index_of(words_->back()) + 1);
    check(TAILWAVE_DRIVER(cuMemcpyDtoHAsync)(span.data(), survey_->scratch() + words_->front(),
                                             span.size() * sizeof span[0], survey_->stream()));
    check(cudaStreamSynchronize(survey_->stream()));
    return span;
  }

  std::vector<std::uint32_t> values() const {
    const std::vector<std::uint32_t> span = download();
    std::vector<std::uint32_t> picked(words_->size());
    std::ranges::transform(*words_, picked.begin(),
                           [&](Address word) { return span[index_of(word)]; });
    return picked;
  }

  void store(const std::vector<std::uint32_t>& picked) const {
    std::vector<std::uint32_t> span = download();
    for (std::size_t i = 0; i < picked.size(); ++i) {
      span[index_of((*words_)[i])] = picked[i];
    }
    check(TAILWAVE_DRIVER(cuMemcpyHtoDAsync)(survey_->scratch() + words_->front(), span.data(),
                                             span.size() * sizeof span[0], survey_->stream()));
    check(cudaStreamSynchronize(survey_->stream()));
  }

  Survey* survey_;
  Footprint* task_;
  const std::vector<Address>* words_;
};

bool is_intermediate(Survey& survey, Footprint& reader, const Footprint& writer,
                     const std::vector<Address>& words, Address clean) {
  if (words.back() - words.front() > widest_buffer) {
    return false;
  }
  BufferTest test(survey, reader, words);
  survey.poison_scratch(reader, writer);
  const int written = test.last_writing_step();
  const int last = std::min(reader.on_scratch.steps() - 1, written + most_later_operations);
  for (int step = written + 1; written >= 0 && step <= last; ++step) {
    if (test.read_by(step, clean)) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::vector<std::vector<Address>> words_by_buffer(std::vector<Address> words,
                                                  std::span<const Address> starts) {
  std::ranges::sort(words);
  std::vector<std::vector<Address>> buffers;
  for (const Address word : words) {
    if (buffers.empty() || std::ranges::upper_bound(starts, buffers.back().back()) !=
                               std::ranges::upper_bound(starts, word)) {
      buffers.emplace_back();
    }
    buffers.back().push_back(word);
  }
  return buffers;
}

bool only_leftovers_differ(Survey& survey, Footprint& reader, const Footprint& writer,
                           const Difference& found) {
  const auto buffers = words_by_buffer(found.words, survey.targets_of(reader));
  if (std::cmp_less(found.words.size(), found.differing) || buffers.size() > most_buffers) {
    return false;
  }
  survey.poison_scratch(reader, writer);
  reader.written.copy_masked(survey.scratch(), reader.before->base(), reader.mask->base());
  if (survey.run_poisoned(reader, writer).differing > 0) {
    return false;
  }
  const Mirror clean(reader.table.with_fresh(reader.written.slots()), reader.written.slots());
  return std::ranges::all_of(buffers, [&](const std::vector<Address>& words) {
    return is_intermediate(survey, reader, writer, words, clean.base());
  });
}

}  // namespace tailwave
