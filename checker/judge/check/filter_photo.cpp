#include "judge/check/filter_photo.hpp"

#include <algorithm>
#include <cmath>

#include "judge/check/case_checker.hpp"
#include "judge/check/check.hpp"
#include "judge/compile/module.hpp"
#include "judge/execution/gpu.hpp"

namespace warplab {
namespace {

Photo photo_of(DeviceCase& device_case) {
  const Dataset& data = device_case.data();
  const Buffer& buffer = data.spec().output();
  const OutputRows rows = device_case.whole_output();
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
  const BuildResult built = on_gpu ? build_for_gpu(lab, source, require_gpu("--on gpu").capability)
                                   : build_for_simulator(lab, source);
  result.diagnostics = built.diagnostics;
  if (!built.ok()) {
    result.verdict = Verdict::CompileError;
    return filtered;
  }

  Random random(1);
  const Dataset data(lab.photo_case(photo, random), Random(1), Dataset::Layout::Ragged);
  Runner runner(on_gpu ? std::nullopt : std::optional(SimulatorSetup{}));
  CaseChecker checker(lab, runner);
  checker.attempt(data.spec().name, [&] {
    runner.load(built.product);
    DeviceCase device_case(runner, data);
    device_case.launch();
    checker.judge(device_case, 0, data.spec().name);
    filtered.photo = photo_of(device_case);
  });
  result.cases = 1;
  checker.report(result);
  place_findings(result, source);
  return filtered;
}

}  // namespace warplab
