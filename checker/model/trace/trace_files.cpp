#include "model/trace/trace_files.hpp"

#include <fstream>
#include <variant>

#include "model/protocol/json_encoding.hpp"

namespace nlohmann {

template <>
struct adl_serializer<std::monostate> {
  static void to_json(warplab::Json& /*json*/, const std::monostate& /*nothing*/) {}
  static void from_json(const warplab::Json& /*json*/, std::monostate& /*nothing*/) {}
};

}  // namespace nlohmann

namespace warplab {

WARPLAB_JSON_FIELDS(TraceChoice, launch, block, warp, first_step, steps)
WARPLAB_JSON_FIELDS(TraceRequest, choice, finding, wrong_output, found_nothing, runs_to_the_end)

WARPLAB_JSON_FIELDS(TraceArray, name, space, bytes, element_size, pitch, row_bytes, extents,
                    alignment)
WARPLAB_JSON_FIELDS(TracePointer, target, array, offset, element_size)
WARPLAB_JSON_FIELDS(WarpRequest, lanes, bytes, offsets, cost, least_cost, lanes_per_phase)
WARPLAB_JSON_FIELDS(TraceAccess, array, kind, request, stray, unwritten, values, optimized,
                    changed_to)
WARPLAB_JSON_FIELDS(TraceVariable, name, row)
WARPLAB_JSON_FIELDS(TraceStep, line, function, active, barrier, variables, accesses,
                    accesses_left_out)
WARPLAB_JSON_FIELDS(SharedStore, step, array, element, thread, line, is_garbage, values)
WARPLAB_JSON_FIELDS(WarpTrace, block, warp, first_step, total_steps, end, steps, shared_stores,
                    has_all_later_stores)
WARPLAB_JSON_FIELDS(TraceMark, warp, step, lane, access)
WARPLAB_JSON_FIELDS(TracedFinding, finding, own, other)
WARPLAB_JSON_FIELDS(Trace, kernel, launch, grid, block_size, failure, unsupported, warps, findings,
                    wrong_store, wrong_store_is_only_near, arrays, lines, names, rows)

namespace {

// CBOR is a binary form of JSON. Unlike JSON's text, it can hold NaN and any bytes in a string.
void write_cbor(const fs::path& file, const Json& json) {
  std::string bytes;
  Json::to_cbor(json, bytes);
  write_file(file, bytes);
}

Json read_cbor(const fs::path& file) { return Json::from_cbor(read_file(file)); }

}  // namespace

void TraceFiles::write_request(const TraceRequest& request) const {
  write_cbor(folder_ / "request", request);
}

TraceRequest TraceFiles::read_request() const { return read_cbor(folder_ / "request"); }

void TraceFiles::add_launch(const std::string& kernel) const {
  std::ofstream(folder_ / "launches", std::ios::app) << kernel << '\n';
}

std::vector<std::string> TraceFiles::read_launches() const {
  std::vector<std::string> kernels;
  std::ifstream file(folder_ / "launches");
  for (std::string kernel; std::getline(file, kernel);) kernels.push_back(kernel);
  return kernels;
}

void TraceFiles::write_trace(const Trace& trace) const { write_cbor(folder_ / "trace", trace); }

std::optional<Trace> TraceFiles::read_trace() const {
  if (!fs::exists(folder_ / "trace")) return std::nullopt;
  return read_cbor(folder_ / "trace").get<Trace>();
}

}  // namespace warplab
