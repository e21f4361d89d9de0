// The lab's cases, its right answers and its targets.
#include <algorithm>
#include <array>

#include "lab/lab.hpp"

namespace warplab {
namespace {

constexpr Shape kLargest{2048, 2048, 100};
constexpr Shape kBenchmark{2048, 2048, 64};

Case make_case(Shape shape, Fill fill = random_integers(0, 255)) {
  Case spec{std::to_string(shape.depth) + (shape.depth == 1 ? " frame of " : " frames of ") +
                Shape{shape.width, shape.height}.name(),
            {input("in", Element::U8, shape, std::move(fill)), output(Element::U8, shape)}};
  for (Buffer& buffer : spec.buffers) {
    buffer.on_host = true;
    buffer.positional = true;  // so that it stays where `prepare` saw it
    buffer.row_alignment = 0;
  }
  return spec;
}

// The numbers of frames leave every remainder that a few streams or batches could get wrong.
std::vector<Case> cases(Random& /*random*/) {
  std::vector<Case> all{make_case({7, 6, 4}, random_integers(254, 255))};
  for (const Shape shape : {Shape{1, 1, 1},
                            {3, 2, 2},
                            {2, 3, 3},
                            {17, 9, 5},
                            {16, 8, 8},
                            {5, 7, 9},
                            {6, 4, 14},
                            {9, 5, 35},
                            {131, 19, 7},
                            {256, 16, 6}})
    all.push_back(make_case(shape));
  return all;
}

std::vector<Case> cases_of_size(Shape shape, Random& /*random*/) {
  if (!shape.fits_in(kLargest)) return {};
  return {make_case(shape)};
}

// Two of the largest frames show a buffer that is too small, as all hundred would.
std::vector<Case> cases_with_sizes(const std::vector<int>& sizes, Random& /*random*/) {
  const bool is_large = sizes[0] > 1 && sizes[1] > 1;
  return {make_case({sizes[0], sizes[1], is_large ? 2 : sizes[2]})};
}

void oracle(const Inputs& inputs, int row, ExpectedRow& expected) {
  constexpr std::array kWeights{1, 4, 6, 4, 1};
  const Shape shape = inputs.shape(0);
  const int y = row % shape.height;
  std::vector<int> down(shape.width);
  for (int j = 0; j < 5; ++j) {
    const auto* pixels =
        inputs.row<uint8_t>(0, row - y + std::clamp(y + j - 2, 0, shape.height - 1));
    for (int x = 0; x < shape.width; ++x) down[x] += kWeights[j] * pixels[x];
  }
  for (int x = 0; x < shape.width; ++x) {
    int sum = 128;
    for (int i = 0; i < 5; ++i)
      sum += kWeights[i] * down[std::clamp(x + i - 2, 0, shape.width - 1)];
    expected.value[x] = sum >> 8;
  }
}

// A kernel that reads host memory itself makes no copy, and so gains nothing here.
double percent_not_pinned(const Timeline& timeline) {
  const auto video_bytes = static_cast<double>(kBenchmark.cells());
  double missing = 0;
  for (const Engine direction : {Engine::Upload, Engine::Download}) {
    double pinned = 0;
    for (const TimelineEntry& entry : timeline)
      pinned += entry.engine == direction && !entry.pageable ? entry.bytes : 0;
    missing += std::max(0.0, video_bytes - pinned);
  }
  return 100 * missing / (2 * video_bytes);
}

// With no overlap, a frame takes at least an upload and a download, which is about 160 µs.
double microseconds_per_frame(const Timeline& timeline) {
  return length_us(timeline) / kBenchmark.depth;
}

Lab describe() {
  Lab lab;
  lab.title = "Four streams changed nothing";
  lab.cases = cases;
  lab.cases_of_size = cases_of_size;
  lab.limits = {{"width", kLargest.width}, {"height", kLargest.height}, {"frames", kLargest.depth}};
  lab.cases_with_sizes = cases_with_sizes;
  lab.counted_case = [](Random&) { return make_case({512, 128, 2}); };
  lab.benchmarks = [](Random&) { return std::vector{make_case(kBenchmark)}; };
  lab.scale_model = [](Random&) { return make_case({256, 64, kBenchmark.depth}); };
  lab.oracle = oracle;
  lab.targets = {
      timeline_target("pinned-copies", 1, "percent of the pixels not copied with pinned memory",
                      percent_not_pinned),
      timeline_target("time-per-frame", 110, "µs per frame on the estimated timeline",
                      microseconds_per_frame)};
  lab.least_speedup = 3;
  lab.floor = Floor::Transfer;
  lab.goal.share_of_floor = 0.95;
  return lab;
}

}  // namespace
}  // namespace warplab

WARPLAB_LAB(warplab::describe);
