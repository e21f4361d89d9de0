// Turns the report's sentences into markup. Text in `backticks` becomes code, and each term of
// docs/glossary.md links to its definition at the foot of the page.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "report/html/templates.hpp"

namespace warplab {

struct GlossaryEntry {
  std::vector<std::string> names;  // "device" and "host" share one entry
  std::string meaning;
};

// The rows of a Markdown table of terms and meanings.
std::vector<GlossaryEntry> parse_glossary(std::string_view markdown);

// One page has one of these, which remembers the terms that the page has used.
class Prose {
 public:
  // It uses the course's glossary. A course without its docs gets pages without links.
  Prose();
  explicit Prose(std::vector<GlossaryEntry> glossary);

  // For a {{{triple brace}}} field. A term is linked the first time that it occurs in `text`.
  std::string markup(std::string_view text);

  // For the template terms.html. Call it after the last markup().
  Field definitions() const;

 private:
  std::string with_links(std::string_view text, std::set<size_t>& linked);

  std::vector<GlossaryEntry> glossary_;
  std::set<size_t> used_;
};

}  // namespace warplab
