#include "timing/race.hpp"

#include <numeric>

#include "compile/module.hpp"
#include "harness/gpu.hpp"
#include "lab/compiled_reference.hpp"
#include "support/error.hpp"

namespace warplab {
namespace {

constexpr int kWarmUpRounds = 4;
constexpr int kRounds = 31;
constexpr int kRowsChecked = 6;
static_assert(kWarmUpRounds + kRounds <= Dataset::kSpareRows);

template <class Work>
void on_our_behalf(const std::string& name, Work work) {
  try {
    work();
  } catch (const ChildFailure& failure) {
    throw Error("the {} failed on this GPU: {}", name, failure.reason());
  }
}

}  // namespace

bool can_race(const Lab& lab) {
  return !is_withheld(lab, reference_file(lab)) || fs::exists(reference_object(lab));
}

fs::path build_ours(const Lab& lab, const fs::path& file) {
  const int capability = require_gpu("timing").capability;
  if (!is_withheld(lab, file))
    return build_for_gpu(lab, load_source(file), capability).required(file);
  if (!can_race(lab)) {
    throw Error("this course has its references only for another version of CUDA: it lacks {}",
                display_path(reference_object(lab)));
  }
  return link_module(lab, reference_object(lab)).required(reference_object(lab));
}

Rival::Rival(std::string rival_name, const fs::path& module, bool check_output)
    : name(std::move(rival_name)), verified(check_output) {
  on_our_behalf(name, [&] { child.load(module); });
}

Race::Race(const Lab& lab, const Dataset& data, std::vector<Rival*> rivals, Random random)
    : lab_(lab),
      data_(data),
      rivals_(std::move(rivals)),
      random_(random),
      rival_laps_(rivals_.size()) {
  for (Rival* rival : rivals_) {
    on_our_behalf(rival->name, [&] { stages_.emplace_back(rival->child, data).launch(); });
  }
}

std::optional<Comparison> Race::spot_check(Stage& stage) {
  for (int i = 0; i < kRowsChecked; ++i) {
    const int row = random_.integer(0, data_.spec().output().shape.rows() - 1);
    if (auto wrong = compare(lab_.oracle, data_, shift_, stage.output(row, 1))) return wrong;
  }
  return std::nullopt;
}

void Race::run_rivals(bool counted) {
  for (size_t i = 0; i < rivals_.size(); ++i) {
    Rival& rival = *rivals_[i];
    on_our_behalf(rival.name, [&] {
      const protocol::Timing lap = stages_[i].time(shift_);
      if (counted) rival_laps_[i].push_back(lap);
      if (rival.verified && spot_check(stages_[i])) {
        throw Error("the {} gave a wrong result on this GPU ({})", rival.name, data_.spec().name);
      }
      if (i > 0) return;
      const protocol::Timing floor =
          rival.child.time_floor(lab_.floor, bytes_moved(lab_, data_.spec()));
      if (counted) floor_laps_.push_back(floor);
    });
  }
}

std::optional<Comparison> Race::run(Stage* guest) {
  std::vector<int> shifts(Dataset::kSpareRows);
  std::iota(shifts.begin(), shifts.end(), 1);
  for (int round = 0; round < kWarmUpRounds + kRounds; ++round) {
    std::swap(shifts[round], shifts[random_.integer(round, Dataset::kSpareRows - 1)]);
    shift_ = shifts[round];
    const bool counted = round >= kWarmUpRounds;
    if (guest != nullptr) {
      const protocol::Timing lap = guest->time(shift_);
      if (counted) guest_laps_.push_back(lap);
      if (auto wrong = spot_check(*guest)) return wrong;
    }
    run_rivals(counted);
  }
  for (size_t i = 0; i < rivals_.size(); ++i) {
    on_our_behalf(rivals_[i]->name, [&] { stages_[i].release(); });
  }
  return std::nullopt;
}

}  // namespace warplab
