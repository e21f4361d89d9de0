// The values of one case, for `lab check --case`: its inputs, and its expected and actual output.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "judge/cases/comparison.hpp"

namespace warplab {

// Whether a kernel sees the buffer as one flat array, and not as rows.
bool is_flat(const Case& spec, const Buffer& buffer);

// All of a small buffer, or the part of a large one that is around one cell.
struct Excerpt {
  std::string name;
  Element element = Element::U8;
  int channels = 1;
  bool is_flat = false;
  Cell extent{};  // of the whole buffer
  Cell first{};
  Cell size{};
  Cell centre{};               // the first wrong cell, or the nearest one that this buffer has
  std::vector<double> values;  // channels first, then along x, y and z

  // Into `values`. The cell counts from the start of the buffer.
  size_t index(Cell cell, int channel) const;
};

struct ActualValue {
  std::optional<Mark> mark;  // none if the run did not get as far as this value
  double value = 0;
  double tolerance = 0;
};

struct CaseView {
  std::vector<ShownSetting> settings;
  std::vector<Excerpt> inputs;
  Excerpt expected;
  std::vector<ActualValue> actual;  // one for each expected value
  int launch = 1;                   // which call of launch() this shows
  bool is_sample = false;           // only some of the blocks ran
};

// What a run has left in the output. With no `read_row`, it has left nothing.
struct RunOutput {
  std::function<OutputRows(int row)> read_row;
  // Whether the value that starts at that byte of the buffer is final. By default, all of them are.
  std::function<bool(uint64_t offset)> is_final = [](uint64_t /*offset*/) { return true; };
};

// The output around its first wrong value, with no inputs.
CaseView view_comparison(const Comparison& comparison);

// `focus` is the place in the output that must be in view.
CaseView view_case(const Lab& lab, const Dataset& data, const RunOutput& output, Position focus);

}  // namespace warplab
