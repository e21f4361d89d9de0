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

// Bytes that are not UTF-8, as a student's program may print, become U+FFFD.
inline std::string dump(const Json& json, int indent = 2) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace warplab
