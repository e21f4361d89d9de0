// How the types that both messages and traces contain are written as JSON.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "model/findings/finding.hpp"
#include "model/findings/problem.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace nlohmann {

template <class T>
struct adl_serializer<std::optional<T>> {
  static void to_json(warplab::Json& json, const std::optional<T>& value) {
    if (value) json = *value;
  }
  static void from_json(const warplab::Json& json, std::optional<T>& value) {
    if (!json.is_null()) value = json.get<T>();
  }
};

// A variant is the pair [index, value].
template <class... Types>
struct adl_serializer<std::variant<Types...>> {
  static void to_json(warplab::Json& json, const std::variant<Types...>& value) {
    json.push_back(value.index());
    std::visit([&](const auto& held) { json.push_back(warplab::Json(held)); }, value);
  }
  static void from_json(const warplab::Json& json, std::variant<Types...>& value) {
    const auto wanted = json.at(0).get<size_t>();
    size_t index = 0;
    if (wanted >= sizeof...(Types)) throw std::out_of_range("a message is of an unknown type");
    ((index++ == wanted ? void(value = json.at(1).get<Types>()) : void()), ...);
  }
};

}  // namespace nlohmann

namespace warplab {

// nlohmann-json finds all these functions by their names.
WARPLAB_JSON_FIELDS(SourceLine, file, line)

inline void to_json(Json& json, const ArrayName& array) {
  json = Json::array({array.kind, array.name, array.made_at});
}
inline void from_json(const Json& json, ArrayName& array) {
  if (json.is_array()) {
    array = {json.at(0), json.at(1), json.at(2)};
    return;
  }
  // The first release stored words, such as "the shared array `tile`".
  const std::vector<std::string> parts = split(json.get<std::string>(), '`');
  if (parts.size() > 1)
    array = {parts[0].empty() ? ArrayName::Kind::Global : ArrayName::Kind::Shared, parts[1]};
}

WARPLAB_JSON_FIELDS(Coordinates, xyz, dimensions)
WARPLAB_JSON_FIELDS(ThreadLocation, file, line, block, thread)

WARPLAB_JSON_FIELDS(ArrayOffset, array, offset, element_size, pitch)
WARPLAB_JSON_FIELDS(MemoryAccess, type, bytes)
WARPLAB_JSON_FIELDS(Feature, kind, name)

namespace finding {
WARPLAB_JSON_FIELDS(OutsideArray, access, reason, array_bytes, furthest_offset, threads_per_block)
WARPLAB_JSON_FIELDS(WildAddress, access, reason, address)
WARPLAB_JSON_FIELDS(ProtectedStore, access, writable_row_bytes)
WARPLAB_JSON_FIELDS(Misaligned, access, address)
WARPLAB_JSON_FIELDS(Race, type, other_type, between, reason, is_volatile, has_block_fences, attempt,
                    attempt_line)
WARPLAB_JSON_FIELDS(StreamRace::Side, work, type, kernel, stream, queued_at)
WARPLAB_JSON_FIELDS(StreamRace, own, other, in_one_graph)
WARPLAB_JSON_FIELDS(Uninitialized, source, use, used_at, source_lane, has_async_copies)
WARPLAB_JSON_FIELDS(WrongMask, reason, mask, lane)
WARPLAB_JSON_FIELDS(BadFunctionPointer, address)
WARPLAB_JSON_FIELDS(StackOverflow, function, depth, limit_bytes)
WARPLAB_JSON_FIELDS(FailedCall, call, error, rule, numbers, side, symbol)
// The simulator never sends these.
WARPLAB_JSON_FIELDS(GpuError, cuda_message)
WARPLAB_JSON_FIELDS(GpuTimeout, seconds)
WARPLAB_JSON_FIELDS(StrayWrite, buffer)
WARPLAB_JSON_FIELDS(WrongOutput, case_name)
WARPLAB_JSON_FIELDS(TooFewStores, stored_bytes)
}  // namespace finding

WARPLAB_JSON_FIELDS(Finding, kind, details, file, line, count, kernel, memory, thread, other)

}  // namespace warplab
