// The parts of the course's text that are made from real files and recorded measurements.
// docs/adding-a-lab.md lists the directives.
#pragma once

#include <map>

#include "judge/check/check.hpp"

namespace warplab {

// These are definitions of links that nothing uses, which Markdown hides. Marp would take a
// comment for a speaker's note.
constexpr std::string_view kGeneratedOpen = "[generated]: <> (";
constexpr std::string_view kGeneratedClose = "[end]: <>";

// A file's whole check on the simulator.
using Checker = std::function<const CheckResult&(const Lab&, const fs::path&)>;

CheckOptions options_for_text();

// What each Markdown file and figure should hold now. Throws Error for a directive that is wrong.
std::map<fs::path, std::string> generate_course_text(const Checker& checker);

// One directive's text. `figures` gets any picture that it refers to.
std::string expand(const std::vector<std::string>& words, const fs::path& page,
                   const Checker& checker, std::map<fs::path, std::string>& figures);

}  // namespace warplab
