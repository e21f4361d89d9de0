// Times several kernels in turns, so that a drift in the GPU's speed hits them all alike.
#pragma once

#include <deque>

#include "harness/stage.hpp"

namespace warplab {

// False in a student edition that was made with another version of CUDA.
bool can_race(const Lab& lab);

// One of the course's own files, built for the GPU at hand. Throws Error if it does not compile.
fs::path build_ours(const Lab& lab, const fs::path& file);

// A kernel of ours or a library's, in a child of its own. Its failure is never the student's.
struct Rival {
  Rival(std::string rival_name, const fs::path& module, bool check_output = true);

  std::string name;
  bool verified;
  Child child;
};

class Race {
 public:
  // The first rival also times the floor.
  Race(const Lab& lab, const Dataset& data, std::vector<Rival*> rivals, Random random);

  // Every run has fresh inputs and has some rows of its output checked. Stops at the guest's first
  // wrong row, and returns it. The guest may be null.
  std::optional<Comparison> run(Stage* guest);

  const Laps& guest() const { return guest_laps_; }
  const Laps& rival(size_t index) const { return rival_laps_[index]; }
  const Laps& floor() const { return floor_laps_; }
  int last_shift() const { return shift_; }

 private:
  std::optional<Comparison> spot_check(Stage& stage);
  void run_rivals(bool counted);

  const Lab& lab_;
  const Dataset& data_;
  std::vector<Rival*> rivals_;
  Random random_;
  std::deque<Stage> stages_;
  int shift_ = 0;
  Laps guest_laps_;
  std::vector<Laps> rival_laps_;
  Laps floor_laps_;
};

}  // namespace warplab
