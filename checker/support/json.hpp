// The one JSON type that warplab uses. Its objects keep their keys in the order they were added.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace warplab {

using Json = nlohmann::ordered_json;

template <class Items, class Convert>
Json json_list(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

// In both, bytes that are not UTF-8, as a student's program may print, become U+FFFD.
inline std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}
inline std::string dump_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace warplab

// Like the library's NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE, which works only for its unordered type.
#define WARPLAB_JSON_FIELDS(Type, ...)                                                    \
  inline void to_json(warplab::Json& nlohmann_json_j, const Type& nlohmann_json_t) {      \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))              \
  }                                                                                       \
  inline void from_json(const warplab::Json& nlohmann_json_j,                             \
                        Type& nlohmann_json_t) { /* NOLINT(bugprone-macro-parentheses) */ \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__))            \
  }
