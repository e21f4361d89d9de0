#include "judge/timing/rounds.hpp"

#include <deque>
#include <numeric>

#include "judge/compile/module.hpp"
#include "judge/execution/gpu.hpp"
#include "judge/timing/gpu_tools.hpp"
#include "model/lab/compiled_reference.hpp"
#include "support/error.hpp"

namespace warplab {
namespace {

constexpr int kWarmUpRounds = 4;
constexpr int kRounds = 31;
constexpr int kRowsChecked = 6;
static_assert(kWarmUpRounds + kRounds <= Dataset::kSpareRows);

// A slow kernel varies little, and would take long to time in every round. So its last time is used
// again.
bool repeat_if_slow(Timings& timings) {
  constexpr double kSlowUs = 20'000;
  const auto is_slow = [](const protocol::Timing& timing) { return timing.event_us > kSlowUs; };
  if (timings.size() < 3 || !std::all_of(timings.begin(), timings.end(), is_slow)) return false;
  timings.push_back(timings.back());
  return true;
}

// Checks a few rows of the output, chosen at random.
std::optional<Comparison> spot_check(const Oracle& oracle, DeviceCase& run, int shift,
                                     Random& random) {
  const int rows = run.data().spec().output().shape.rows();
  for (int i = 0; i < std::min(kRowsChecked, rows); ++i) {
    const int row = random.integer(0, rows - 1);
    if (auto wrong = compare(oracle, run.data(), shift, run.output(row, 1))) return wrong;
  }
  return std::nullopt;
}

// A baseline with its runner and its buffers.
class RunningBaseline {
 public:
  RunningBaseline(const Lab& lab, const Baseline& baseline, const Dataset& data)
      : lab_(lab), baseline_(baseline), data_(data) {
    Random random(1);
    if (baseline.is_scaled_up)
      smaller_.emplace(lab.counted_case(random), random, Dataset::Layout::Benchmark);
    or_throw_error([&] {
      runner_.load_stopwatch(build_stopwatch());
      runner_.load(baseline.module);
      buffers_ = std::make_unique<DeviceCase>(runner_, smaller_ ? *smaller_ : data);
      buffers_->launch();
    });
  }

  protocol::Timing time(const Oracle& oracle, int shift, Random& random) {
    protocol::Timing timing;
    or_throw_error([&] {
      timing = buffers_->time(shift);
      if (baseline_.output == Baseline::Output::Checked &&
          spot_check(smaller_ ? oracle_for(lab_, *smaller_, shift) : oracle, *buffers_, shift,
                     random))
        throw Error("the {} gave a wrong result on this GPU ({})", baseline_.name,
                    data_.spec().name);
    });
    const double extra_us =
        timing.event_us * (static_cast<double>(data_.spec().size()) /
                               static_cast<double>(buffers_->data().spec().size()) -
                           1);
    timing.event_us += extra_us;
    timing.wall_us += extra_us;
    timing.round_trip_us += extra_us;
    return timing;
  }

  protocol::Timing time_floor() {
    protocol::Timing timing;
    or_throw_error([&] { timing = runner_.time_floor(lab_, data_.spec()); });
    return timing;
  }

 private:
  void or_throw_error(const std::function<void()>& work) const {
    try {
      work();
    } catch (const RunnerFailure& failure) {
      throw Error(
          "the {} failed on this GPU, with the verdict \"{}\". Run `lab doctor` to check your "
          "set-up",
          baseline_.name, name_of(failure.outcome.verdict));
    }
  }

  const Lab& lab_;
  const Baseline& baseline_;
  const Dataset& data_;
  std::optional<Dataset> smaller_;
  Runner runner_;
  std::unique_ptr<DeviceCase> buffers_;
};

}  // namespace

bool can_time_reference(const Lab& lab) {
  return !is_withheld(lab, reference_file(lab)) || fs::exists(reference_object(lab));
}

fs::path build_course_kernel(const Lab& lab, const fs::path& file) {
  const int capability = require_gpu("timing").capability;
  if (!is_withheld(lab, file))
    return build_for_gpu(lab, load_source(file), capability).required(file);
  if (!can_time_reference(lab)) {
    throw Error(
        "this edition's reference solutions were compiled for another version of CUDA, so {} is "
        "missing",
        display_path(reference_object(lab)));
  }
  return link_module(lab, reference_object(lab)).required(reference_object(lab));
}

Baseline starter_baseline(const Lab& lab) {
  return {"starter", build_course_kernel(lab, starter_file(lab)), Baseline::Output::Checked,
          lab.starter_is_one_block};
}

RoundTimes time_rounds(const Lab& lab, const Dataset& data, DeviceCase* student,
                       const std::vector<Baseline>& baselines, Random random) {
  std::deque<RunningBaseline> running;
  for (const Baseline& baseline : baselines) running.emplace_back(lab, baseline, data);
  RoundTimes times{{}, std::vector<Timings>(baselines.size())};
  std::vector<int> shifts(Dataset::kSpareRows);
  std::iota(shifts.begin(), shifts.end(), 1);

  for (int round = 0; round < kWarmUpRounds + kRounds; ++round) {
    std::swap(shifts[round], shifts[random.integer(round, Dataset::kSpareRows - 1)]);
    const int shift = shifts[round];
    const Oracle oracle = oracle_for(lab, data, shift);
    if (student != nullptr && !repeat_if_slow(times.student)) {
      times.student.push_back(student->time(times.last_shift = shift));
      times.wrong = spot_check(oracle, *student, shift, random);
      if (times.wrong) return times;
    }
    for (size_t i = 0; i < running.size(); ++i) {
      if (!repeat_if_slow(times.baselines[i]))
        times.baselines[i].push_back(running[i].time(oracle, shift, random));
      if (i == 0) times.floor.push_back(running[i].time_floor());
    }
  }
  const auto drop_warm_up = [](Timings& timings) {
    if (!timings.empty()) timings.erase(timings.begin(), timings.begin() + kWarmUpRounds);
  };
  drop_warm_up(times.student);
  drop_warm_up(times.floor);
  for (Timings& timings : times.baselines) drop_warm_up(timings);
  return times;
}

RoundTimes time_baselines(const Lab& lab, const Dataset& data,
                          const std::vector<Baseline>& baselines, Random random) {
  if (!require_gpu("timing").exclusive) return time_rounds(lab, data, nullptr, baselines, random);
  RoundTimes times;
  for (const Baseline& baseline : baselines) {
    RoundTimes own = time_rounds(lab, data, nullptr, {baseline}, random);
    times.baselines.push_back(std::move(own.baselines[0]));
    if (times.floor.empty()) times.floor = std::move(own.floor);
  }
  return times;
}

}  // namespace warplab
