#include "instructor/editions/rubric_defaults.hpp"

#include <toml++/toml.h>

#include <sstream>

namespace warplab {

std::string with_default_seconds(const std::string& rubric, int seconds) {
  toml::table table = toml::parse(rubric);
  if (table["sandbox"]["seconds"]) return rubric;
  table.insert("sandbox", toml::table());
  table["sandbox"].ref<toml::table>().insert("seconds", seconds);
  std::ostringstream text;
  text << table << "\n";
  return text.str();
}

}  // namespace warplab
