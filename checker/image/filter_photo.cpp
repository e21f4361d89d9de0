#include "image/filter_photo.hpp"

#include <algorithm>
#include <cmath>

#include "compile/module.hpp"
#include "harness/check.hpp"
#include "harness/examiner.hpp"
#include "harness/gpu.hpp"

namespace warplab {
namespace {

Photo photo_of(Stage& stage) {
  const Dataset& data = stage.data();
  const Buffer& buffer = data.spec().output();
  const OutputRows rows = stage.whole_output();
  Photo photo{buffer.shape, buffer.channels};
  photo.values.reserve(buffer.shape.cells() * buffer.channels);
  for (int row = 0; row < rows.count; ++row) {
    for (int i = 0; i < buffer.row_values(); ++i) {
      const double value =
          load_element(buffer.element, &rows.bytes[row * data.pitch(data.buffer_count() - 1)], i);
      photo.values.push_back(
          std::isnan(value) ? 0 : static_cast<uint8_t>(std::lround(std::clamp(value, 0.0, 255.0))));
    }
  }
  return photo;
}

}  // namespace

Filtered filter_photo(const Lab& lab, const Source& source, const Photo& photo, bool on_gpu) {
  Filtered filtered;
  CheckResult& result = filtered.result;
  result.lab = lab.name;
  result.file = source.path.string();
  result.on_gpu = on_gpu;
  result.device_name = on_gpu ? require_gpu("--on gpu").name : "simulator";
  const Built built = on_gpu ? build_for_gpu(lab, source, require_gpu("--on gpu").capability)
                             : build_for_simulator(lab, source);
  result.diagnostics = built.diagnostics;
  if (!built.ok()) {
    result.verdict = Verdict::CompileError;
    return filtered;
  }

  Random random(1);
  const Dataset data(lab.photo_case(photo, random), Random(1), Dataset::Layout::Ragged);
  Child child(on_gpu ? std::nullopt : std::optional(SimulatorSetup{}));
  Examiner examiner(lab, child);
  examiner.attempt(data.spec().name, [&] {
    child.load(built.product);
    Stage stage(child, data);
    stage.launch();
    examiner.judge(stage, 0);
    filtered.photo = photo_of(stage);
  });
  result.cases = 1;
  examiner.report(result);
  place_findings(result, source);
  return filtered;
}

}  // namespace warplab
