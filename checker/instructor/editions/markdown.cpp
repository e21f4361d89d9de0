#include "instructor/editions/markdown.hpp"

#include <algorithm>
#include <regex>
#include <string_view>

#include "course/lessons/generated.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using BlockKind = MarkdownBlock::Kind;

BlockKind kind_of_block_at(std::string_view line) {
  if (starts_with(line, kGeneratedOpen)) return BlockKind::Generated;
  if (starts_with(line, "```") || starts_with(line, "~~~")) return BlockKind::Code;
  if (starts_with(line, "|")) return BlockKind::Table;
  const bool stands_alone = line.empty() || line == "---" || starts_with(line, "#") ||
                            starts_with(line, "<details") || starts_with(line, "</details");
  return stands_alone ? BlockKind::Line : BlockKind::Text;
}

bool starts_list_item(std::string_view line) {
  const std::string_view rest =
      line.substr(std::min(line.find_first_not_of("0123456789"), line.size()));
  return rest.size() < line.size() ? starts_with(rest, ". ")
                                   : starts_with(line, "- ") || starts_with(line, "* ");
}

std::string unlinked(const std::string& text,
                     const std::function<bool(const std::string&)>& exists) {
  // A target has a dot or a slash, unlike the argument in code such as `table[i](x)`.
  static const std::regex kLink(R"((!?)\[([^\]]*)\]\(([^)#:\s]*[./][^)#:\s]*)(#[^)]*)?\))");
  std::string result;
  auto rest = text.begin();
  for (std::smatch link; std::regex_search(rest, text.end(), link, kLink); rest = link[0].second) {
    result += link.prefix();
    if (exists(replace_all(link.str(3), "%20", " "))) {
      result += link.str();
    } else if (link.length(1) == 0) {
      result += link.str(2);
      if (contains(link.str(3), "solutions/")) result += " (your instructor has it)";
    }
  }
  return result.append(rest, text.end());
}

}  // namespace

std::vector<MarkdownBlock> markdown_blocks(const std::string& page) {
  const std::vector<std::string> lines = split(page, '\n');
  std::vector<MarkdownBlock> blocks;
  for (size_t next = 0; next < lines.size();) {
    const std::string_view first = trim(lines[next]);
    MarkdownBlock& block = blocks.emplace_back(MarkdownBlock{kind_of_block_at(first)});
    const auto take = [&] { block.text += lines[next++] + "\n"; };
    const auto take_while = [&](const std::function<bool(std::string_view)>& belongs) {
      while (next < lines.size() && belongs(trim(lines[next]))) take();
    };
    take();
    if (block.kind == BlockKind::Generated) {
      const std::string_view words = first.substr(0, first.rfind(')'));
      block.directive = split(words.substr(kGeneratedOpen.size()), ' ');
      block.text.clear();
      take_while([](std::string_view line) { return line != kGeneratedClose; });
      block.text = std::string(trim(block.text)) + "\n";
      ++next;
    } else if (block.kind == BlockKind::Code) {
      take_while([&](std::string_view line) { return !starts_with(line, first.substr(0, 3)); });
      if (next < lines.size()) take();
    } else if (block.kind != BlockKind::Line) {
      take_while([&](std::string_view line) {
        return kind_of_block_at(line) == block.kind && !starts_list_item(line);
      });
    }
  }
  return blocks;
}

std::string without_speaker_notes(const std::string& deck) {
  static const std::regex kSetting(
      R"(<!--\s*(fit\s*-->|_?(class|color|footer|header|paginate|size|style|theme|background\w*):))");
  std::string text;
  size_t rest = 0;
  for (size_t open = 0; (open = deck.find("<!--", rest)) != std::string::npos;) {
    const size_t end = std::min(deck.find("-->", open), deck.size() - 3) + 3;
    const bool is_setting = std::regex_search(deck.substr(open, end - open), kSetting);
    text += deck.substr(rest, (is_setting ? end : open) - rest);
    rest = end;
  }
  return text + deck.substr(rest);
}

std::string without_dead_links(const std::string& page,
                               const std::function<bool(const std::string&)>& exists) {
  static const std::regex kLinkCell(R"(^\| *\[[^\]]*\]\([^)]*\) *\|)");
  std::string text;
  for (const MarkdownBlock& block : markdown_blocks(page)) {
    if (block.kind != BlockKind::Table) {
      text += block.kind == BlockKind::Code ? block.text : unlinked(block.text, exists);
      continue;
    }
    for (const std::string& row : split(block.text, '\n')) {
      const std::string fixed = unlinked(row, exists);
      if (!std::regex_search(row, kLinkCell) || std::regex_search(fixed, kLinkCell))
        text += fixed + "\n";
    }
  }
  return text;
}

}  // namespace warplab
