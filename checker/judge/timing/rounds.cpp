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

// Checks a few rows of the output, chosen at random.
std::optional<Comparison> spot_check(const Lab& lab, DeviceCase& run, int shift, Random& random) {
  const Oracle oracle = oracle_for(lab, run.data(), shift);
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
    or_throw_error([&] {
      runner_.load_stopwatch(build_stopwatch());
      runner_.load(baseline.module);
      buffers_ = std::make_unique<DeviceCase>(runner_, data);
      buffers_->launch();
    });
  }

  protocol::Timing time(int shift, Random& random) {
    protocol::Timing timing;
    or_throw_error([&] {
      timing = buffers_->time(shift);
      if (baseline_.output == Baseline::Output::Checked &&
          spot_check(lab_, *buffers_, shift, random))
        throw Error("the {} gave a wrong result on this GPU ({})", baseline_.name,
                    data_.spec().name);
    });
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
      throw Error("the {} failed on this GPU, with the verdict \"{}\". Run `lab doctor`",
                  baseline_.name, name_of(failure.outcome.verdict));
    }
  }

  const Lab& lab_;
  const Baseline& baseline_;
  const Dataset& data_;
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
    throw Error("this course has its references only for another version of CUDA: it lacks {}",
                display_path(reference_object(lab)));
  }
  return link_module(lab, reference_object(lab)).required(reference_object(lab));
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
    const int shift = times.last_shift = shifts[round];
    const auto keep = [&](Timings& timings, const protocol::Timing& timing) {
      if (round >= kWarmUpRounds) timings.push_back(timing);
    };
    if (student != nullptr) {
      keep(times.student, student->time(shift));
      times.wrong = spot_check(lab, *student, shift, random);
      if (times.wrong) break;
    }
    for (size_t i = 0; i < running.size(); ++i) {
      keep(times.baselines[i], running[i].time(shift, random));
      if (i == 0) keep(times.floor, running[i].time_floor());
    }
  }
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
