#include "harness/examiner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/pattern.hpp"

namespace warplab {
namespace {

bool repeats(const std::vector<Finding>& findings, const Finding& finding) {
  return std::any_of(findings.begin(), findings.end(),
                     [&](const Finding& other) { return finding.repeats(other); });
}

std::string describe(const Mismatch& mismatch) {
  const Comparison& c = mismatch.comparison;
  const Position at = c.first_wrong();
  const Shape shape = c.output.shape;
  std::string cell = fmt::format("{}, {}", at.x, at.row % shape.height);
  if (shape.depth > 1) cell += fmt::format(", {}", at.row / shape.height);
  const std::string channel = c.output.channels > 1 ? fmt::format(", channel {},", at.channel) : "";
  const size_t i = c.index(at);
  const int digits = c.output.element == Element::F64 ? 17 : 9;
  std::string text = fmt::format(
      "in the case {}, out({}){} {} where {:.{}g} is expected", mismatch.case_name, cell, channel,
      c.marks[i] == Mark::Unwritten ? "was never written"
                                    : fmt::format("is {:.{}g}", c.actual[i], digits),
      c.expected[i], digits);
  if (c.tolerance[i] > 0) text += fmt::format(" (within {:.2g})", c.tolerance[i]);
  if (c.wrong_values > 1) text += fmt::format(", and {} more values are wrong", c.wrong_values - 1);
  if (!mismatch.pattern.empty()) text += ". Pattern: " + mismatch.pattern;
  return text;
}

Picture first_input(const Dataset& data, int shift) {
  constexpr size_t kLargest = 1 << 20;
  const Buffer& buffer = data.spec().buffers[0];
  Picture picture{buffer.shape};
  if (buffer.role != Role::Input || buffer.shape.cells() > kLargest) return picture;
  const Inputs inputs = data.inputs(shift);
  for (int row = 0; row < buffer.shape.rows(); ++row) {
    for (int x = 0; x < buffer.shape.width; ++x)
      picture.values.push_back(
          load_element(buffer.element, inputs.row<uint8_t>(0, row), x * buffer.channels));
  }
  return picture;
}

// A thin case is all border. Of the rest, those with the most wrong values are the least likely to
// show a pattern by chance.
bool is_clearer(const Mismatch& a, const Mismatch& b) {
  const auto rank = [](const Comparison& c) {
    constexpr int kThinnest = 16;
    return std::pair(std::min(c.output.shape.width, c.output.shape.height) >= kThinnest,
                     c.wrong_values);
  };
  return rank(a.comparison) > rank(b.comparison);
}

std::string clearest_pattern(const std::vector<Mismatch>& failures) {
  constexpr size_t kCasesTried = 3;
  std::vector<std::reference_wrapper<const Mismatch>> order(failures.begin(), failures.end());
  std::stable_sort(order.begin(), order.end(), is_clearer);
  for (size_t i = 0; i < std::min(order.size(), kCasesTried); ++i) {
    if (std::string pattern = find_pattern(order[i].get().comparison); !pattern.empty())
      return pattern;
  }
  return "";
}

}  // namespace

void for_small_cases(const Lab& lab, const CheckOptions& options,
                     const std::function<void(const Dataset&)>& run) {
  Random random(options.seed);
  std::vector<Case> cases;
  const auto add = [&](const std::vector<Case>& more) {
    cases.insert(cases.end(), more.begin(), more.end());
  };
  for (int round = 0; round < options.rounds; ++round) add(lab.cases(random));
  for (const Shape size : options.sizes) add(lab.cases_of_size(size, random));
  std::stable_sort(cases.begin(), cases.end(), [](const Case& a, const Case& b) {
    return a.output().shape.cells() < b.output().shape.cells();
  });
  for (Case& spec : cases) run({std::move(spec), Random(random.next()), Dataset::Layout::Ragged});
}

Dataset counted_dataset(const Lab& lab) {
  Random random(1);
  Case spec = lab.counted_case(random);
  return {std::move(spec), random, Dataset::Layout::Benchmark};
}

void Examiner::run(const Dataset& data) {
  attempt(data.spec().name, [&] {
    Stage stage(child_, data);
    stage.launch();
    judge(stage, 0);
    stage.release();
  });
}

void Examiner::judge(Stage& stage, int shift) {
  const std::string& name = stage.data().spec().name;
  Tidings tidings = child_.tidings();
  launches_ = std::move(tidings.launches);
  Outcome outcome = tidings.outcome();
  if (std::optional<Finding> stray = stage.find_stray_write()) outcome.add(*stray);
  absorb(outcome, name);
  if (auto comparison = compare(lab_.oracle, stage.data(), shift, stage.whole_output())) {
    if (failures_.empty()) wrong_store_ = stage.last_store(comparison->first_wrong());
    record(name, std::move(*comparison));
    failures_.back().input = first_input(stage.data(), shift);
  } else if (outcome.verdict == Verdict::Correct) {
    ++passed_;
  }
}

void Examiner::record(const std::string& case_name, Comparison comparison) {
  failures_.push_back({case_name, std::move(comparison)});
}

void Examiner::attempt(const std::string& case_name, const std::function<void()>& work) {
  if (!alive_) return;
  try {
    work();
  } catch (const ChildFailure& failure) {
    alive_ = false;
    absorb(failure.outcome, case_name);
  }
}

void Examiner::absorb(const Outcome& outcome, const std::string& case_name) {
  const std::string in_case = case_name.empty() ? "" : fmt::format(" (case {})", case_name);
  for (Finding finding : outcome.findings) {
    finding.message += in_case;
    if (!repeats(outcome_.findings, finding)) outcome_.add(std::move(finding));
  }
  if (!outcome.problem.empty()) outcome_.fail(outcome.verdict, outcome.problem + in_case);
  for (const std::string& note : outcome.notes) {
    if (std::count(outcome_.notes.begin(), outcome_.notes.end(), note) == 0)
      outcome_.notes.push_back(note);
  }
}

void Examiner::report(CheckResult& result) const {
  for (const Finding& finding : outcome_.findings) {
    if (!repeats(result.findings, finding)) result.add(finding);
  }
  if (!failures_.empty() && !result.mismatch) {
    Mismatch smallest = failures_.front();
    smallest.pattern = clearest_pattern(failures_);
    const Finding store = wrong_store_.value_or(Finding());
    result.add({"wrong-output", store.file, store.line, describe(smallest)});
    result.mismatch = std::move(smallest);
    result.clearest_mismatch = *std::min_element(failures_.begin(), failures_.end(), is_clearer);
  }
  if (!outcome_.problem.empty()) result.fail(outcome_.verdict, outcome_.problem);
  if (result.printed.empty()) result.printed = child_.printed();
  result.notes.insert(result.notes.end(), outcome_.notes.begin(), outcome_.notes.end());
  result.cases_passed = passed_;
}

}  // namespace warplab
