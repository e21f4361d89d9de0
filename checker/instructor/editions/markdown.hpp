// Splits a Markdown page into the blocks that an edition keeps or leaves out, and fixes its links.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace warplab {

struct MarkdownBlock {
  // Text is a paragraph or an item of a list. A Line is blank, a heading, a rule or an HTML tag.
  enum class Kind : uint8_t { Text, Line, Table, Code, Generated };

  Kind kind = Kind::Line;
  std::string text;                    // whole lines, without the marks around a generated block
  std::vector<std::string> directive;  // the words of a generated block's directive
};

std::vector<MarkdownBlock> markdown_blocks(const std::string& page);

// Removes the comments that Marp shows as speaker's notes, and keeps those that are its settings.
std::string without_speaker_notes(const std::string& deck);

// A link to a file that does not exist becomes plain text. A picture that does not exist is
// removed, and so is a table's row that starts with nothing but such a link. `exists` is given the
// link's path, relative to the page.
std::string without_dead_links(const std::string& page,
                               const std::function<bool(const std::string&)>& exists);

}  // namespace warplab
