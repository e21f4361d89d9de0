#include "report/trace/trace_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <variant>

#include "model/trace/trace_request.hpp"
#include "report/trace/trace_guide.hpp"
#include "report/words/basic_words.hpp"
#include "report/words/problem_words.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using Space = TraceArray::Space;

int64_t divide_down(int64_t value, int64_t by) { return value / by - (value % by < 0 ? 1 : 0); }

std::string pointer_words(const Trace& trace, const TracePointer& pointer) {
  using Target = TracePointer::Target;
  if (pointer.target == Target::Null) return "nullptr";
  if (pointer.target == Target::Local) return "&local";
  if (pointer.target == Target::Elsewhere)
    return fmt::format("{:#x}", static_cast<uint64_t>(pointer.offset));
  const std::string name = array_label(trace.arrays[pointer.array]);
  if (pointer.offset % pointer.element_size != 0)
    return fmt::format("{}{:+} bytes", name, pointer.offset);
  return fmt::format("{}{:+}", name, pointer.offset / pointer.element_size);
}

// "[3][5]". The page's `placeOf` follows the same rules.
std::string index_words(const TraceArray& array, int64_t offset) {
  const bool is_declared_with_rows = array.extents.size() > 1;
  const int64_t pitch =
      is_declared_with_rows ? array.extents.back() * array.element_size : array.pitch;
  if (pitch == 0) return fmt::format("[{}]", divide_down(offset, array.element_size));
  // Just before the array's start, column -1 is more likely meant than the end of row -1.
  int64_t row = offset < 0 && offset > -pitch / 2 ? 0 : divide_down(offset, pitch);
  std::string text = fmt::format("[{}]", divide_down(offset - row * pitch, array.element_size));
  for (size_t i = array.extents.size(); i > 2; --i) {
    const int64_t outer = divide_down(row, array.extents[i - 2]);
    text.insert(0, fmt::format("[{}]", row - outer * array.extents[i - 2]));
    row = outer;
  }
  return fmt::format("[{}]{}", row, text);
}

std::string point_words(const Coordinates& at) {
  if (at.dimensions == 1) return std::to_string(at.xyz[0]);
  return fmt::format("({})", fmt::join(at.xyz.begin(), at.xyz.begin() + at.dimensions, ", "));
}

int dimensions_of(const std::array<uint32_t, 3>& size) {
  return size[2] > 1 ? 3 : (size[1] > 1 ? 2 : 1);
}

std::string size_words(const std::array<uint32_t, 3>& size, const char* noun) {
  if (dimensions_of(size) == 1) return counted(size[0], noun);
  return fmt::format("{} {}s", fmt::join(size.begin(), size.begin() + dimensions_of(size), "×"),
                     noun);
}

}  // namespace

std::string value_words(const Trace& trace, const TraceValue& value) {
  if (const auto* pointer = std::get_if<TracePointer>(&value))
    return pointer_words(trace, *pointer);
  if (const auto* number = std::get_if<int64_t>(&value)) return std::to_string(*number);
  if (const auto* number = std::get_if<uint64_t>(&value)) return std::to_string(*number);
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
  return "?";
}

std::string lanes_words(uint32_t lanes) {
  if (lanes == ~0U) return "all lanes";
  if (lanes == 0x5555'5555) return "the even lanes";
  if (lanes == 0xAAAA'AAAA) return "the odd lanes";
  std::vector<std::string> runs;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    if (!has_bit(lanes, lane)) continue;
    const int first = lane;
    while (lane + 1 < kWarpSize && has_bit(lanes, lane + 1)) ++lane;
    runs.push_back(lane > first ? fmt::format("{}–{}", first, lane) : std::to_string(first));
  }
  constexpr size_t kMostRuns = 4;
  if (runs.size() > kMostRuns) return counted(__builtin_popcount(lanes), "lane");
  return (__builtin_popcount(lanes) == 1 ? "lane " : "lanes ") + join(runs, ", ");
}

std::string array_label(const TraceArray& array) {
  if (!array.name.name.empty()) return array.name.name;
  if (array.space == Space::None) return "no array";
  if (array.space == Space::Texture) return "texture";
  if (array.name.made_at.line > 0)
    return fmt::format("(array from line {})", array.name.made_at.line);
  return "(" + array_field(array.name) + ")";
}

const char* name_of(TraceAccess::Kind kind) {
  return std::array{"load", "store", "atomic", "fetch"}[static_cast<size_t>(kind)];
}

const char* name_of(Space space) {
  return std::array{"global", "shared", "constant", "texture", "none"}[static_cast<size_t>(space)];
}

std::string access_words(const Trace& trace, const TraceAccess& access) {
  const TraceArray& array = trace.arrays[access.array];
  if (array.space == Space::None)
    return fmt::format("{} outside every array", name_of(access.kind));
  const std::string name = array_label(array);
  if (array.extents.empty() && array.bytes == array.element_size && array.space != Space::Global &&
      access.stray == 0)
    return fmt::format("{} {}", name_of(access.kind), name);
  const WarpRequest& request = access.request;
  const std::string first = index_words(array, request.offsets[__builtin_ctz(request.lanes)]);
  std::string last;  // of the last lane that differs from the first
  for (int lane = kWarpSize - 1; lane > 0 && last.empty(); --lane) {
    if (!has_bit(request.lanes, lane)) continue;
    if (const std::string own = index_words(array, request.offsets[lane]); own != first) last = own;
  }
  return fmt::format("{} {}{}{}", name_of(access.kind), name, first,
                     last.empty() ? "" : " … " + last);
}

std::string cost_words(const Trace& trace, const TraceAccess& access) {
  const WarpRequest& request = access.real_request();
  if (access.optimized == TraceAccess::Optimized::Removed) return "optimized away";
  if (request.cost == 0) return "";
  const Space space = trace.arrays[access.array].space;
  if (space == Space::Constant)
    return request.cost == 1 ? "1 address"
                             : fmt::format("{} addresses, served in turn", request.cost);
  std::string text = counted(request.cost, space == Space::Shared ? "wavefront" : "sector");
  if (is_slow(trace, access)) {
    text += fmt::format(" instead of {} ({})", request.least_cost,
                        space == Space::Shared ? "bank conflict" : "not coalesced");
  }
  if (access.changed_to && request.bytes > access.request.bytes)
    text += fmt::format(", as part of one {}-byte {}", request.bytes, name_of(access.kind));
  if (access.optimized == TraceAccess::Optimized::NotCompared) text += ", if it is not optimized";
  return text;
}

std::string mistake_words(const Trace& trace, const TraceAccess& access) {
  std::vector<std::string> parts;
  if (access.stray != 0) {
    const int64_t address =
        trace.arrays[access.array].alignment + access.request.offsets[__builtin_ctz(access.stray)];
    parts.push_back(fmt::format(
        "{} in {}", address % access.request.bytes != 0 ? "misaligned" : "out of bounds",
        lanes_words(access.stray)));
  }
  if (access.unwritten != 0)
    parts.push_back("reads unwritten memory in " + lanes_words(access.unwritten));
  return join(parts, "; ");
}

std::string optimized_words(const TraceAccess& access) {
  const char* kind = name_of(access.kind);
  if (access.optimized == TraceAccess::Optimized::Removed) {
    return fmt::format(
        "The optimized kernel does not make this {}, because it keeps the value in a register or "
        "never uses it. The drawing is of the unoptimized build.",
        kind);
  }
  if (!access.changed_to) return "";
  return fmt::format(
      "The optimized kernel makes this {} with an instruction that moves {} per lane, in {}. The "
      "cost and the drawing are those of that instruction.",
      kind, counted(access.changed_to->bytes, "byte"), lanes_words(access.changed_to->lanes));
}

std::string warp_words(const WarpTrace& warp) {
  return fmt::format("warp {} of block {}", warp.warp, point_words(warp.block));
}

std::string threads_words(const Trace& trace, const WarpTrace& warp) {
  const auto [width, height, depth] = trace.block_size;
  const auto thread_words = [&, width = width, height = height](uint32_t thread) {
    return point_words({{thread % width, thread / width % height, thread / width / height},
                        dimensions_of(trace.block_size)});
  };
  const int first = warp.warp * kWarpSize;
  const int last = std::min(first + kWarpSize, trace.threads_per_block()) - 1;
  if (first == last) return "thread " + thread_words(first);
  return fmt::format("threads {} to {}", thread_words(first), thread_words(last));
}

std::string launch_words(const TraceResult& result) {
  std::string text;
  if (const std::optional<TracedCase>& traced = result.lab_case)
    text = fmt::format("{}, case {} ({}), seed {}. ", traced->lab, traced->number, traced->name,
                       traced->seed);
  if (!result.trace) return std::string(trim(text));
  const Trace& trace = *result.trace;
  return text + fmt::format("Launch {}{} has {} of {}.", trace.launch,
                            result.launch_count ? fmt::format(" of {}", *result.launch_count) : "",
                            size_words(trace.grid, "block"),
                            size_words(trace.block_size, "thread"));
}

std::vector<std::string> limit_words(const TraceResult& result, const WarpTrace& warp) {
  using End = WarpTrace::End;
  std::vector<std::string> sentences;
  if (result.trace && result.trace->unsupported) {
    sentences.push_back(
        fmt::format("The trace stops early, because the simulator does not support {}.",
                    feature_words(*result.trace->unsupported)));
  } else if (warp.total_steps == 0) {
    sentences.emplace_back(
        warp.end == End::Exited
            ? "This warp has no steps, because none of the kernel's lines are in your own files."
            : "This warp has no steps, because another warp stopped the kernel before it started.");
  } else if (warp.end == End::Faulted) {
    sentences.push_back(fmt::format(
        "An error stopped the kernel when this warp had reached step {}.", warp.total_steps));
  } else if (warp.end == End::Endless) {
    sentences.emplace_back("This warp did not finish, because the kernel seems never to end.");
  } else if (warp.end == End::TooLong) {
    sentences.push_back(fmt::format(
        "A trace follows a warp for at most {} steps, and this one goes on.", kLongestTrace));
  }
  if (result.lab_case && result.lab_case->is_sampled && result.trace && result.trace->launch > 1) {
    sentences.emplace_back(
        "This case is too large to run whole, so only a few blocks of the earlier launches ran. "
        "Values that come from those launches may be wrong.");
  }
  return sentences;
}

std::string mark_words(const Trace& trace, const TracedFinding& traced) {
  if (traced.finding.kind != FindingKind::WrongOutput) return "";
  if (!traced.own) return "This warp does not store that value.";
  return trace.wrong_store_is_only_near
             ? "No thread stores that value, so the trace shows the store that comes nearest to it."
             : "The trace shows the last store to that value.";
}

}  // namespace warplab
