#include "instructor/editions/student_pages.hpp"

#include <algorithm>
#include <regex>
#include <string_view>

#include "model/lab/catalog.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr const char* kCodeLeftOut = "*This edition leaves out the solution's code.*\n";
constexpr const char* kAnswerLeftOut =
    "*This edition leaves out a part that would give away an answer.*\n";
constexpr const char* kNotReleased =
    "*This edition leaves out an example from a lab that has not been released yet.*\n";

// Whether a generated block shows only what a student is given anyway. Charts, drawings, causes and
// experiments all show what is wrong with a starter, or how it is fixed.
bool shows_no_answer(std::vector<std::string> directive) {
  directive.resize(3);
  const std::string& verb = directive[0];
  const std::string& file = directive[2];
  return verb == "bench" || verb == "targets" || verb == "findings" ||
         (verb == "code" && (file == "starter" || file == "problem")) ||
         (verb == "check" && file == "reference");
}

// The reference pages use the labs' kernels as examples, as in "lab 3's starter, which ...".
// Returns where the first sentence of that kind starts, or npos.
size_t start_of_remark_on_kernel(const std::string& text) {
  static const std::regex kRemark(
      R"(\blabs?\s\d+'s\s(starter|step|reference|solution)|(starter|step|reference|solution)s?\s(of|to)\slab\s\d)",
      std::regex::icase);
  std::smatch remark;
  if (!std::regex_search(text, remark, kRemark)) return std::string::npos;
  const std::string before = replace_all(remark.prefix().str(), "\n", " ");
  const size_t stop = before.rfind(". ");
  const bool is_item_number = stop <= before.find_first_not_of(" 0123456789");
  return stop == std::string::npos || is_item_number ? 0 : stop + 1;
}

}  // namespace

struct StudentPages::Page {
  std::string lab;  // that it belongs to, or ""
  // One lab's fix may be a line that another lab's starter has, so a lab's own pages are also
  // held against that lab alone.
  SolutionLines own_solutions;
  bool is_reference_page = false;
};

StudentPages::StudentPages(const std::vector<std::string>& released) : solutions_(lab_names()) {
  for (const std::string& lab : lab_names()) {
    if (std::count(released.begin(), released.end(), lab) == 0) unreleased_.push_back(lab);
  }
}

bool StudentPages::quotes_solution(const std::string& text) const {
  return !solutions_.quoted_in(text).empty();
}

std::string StudentPages::note_instead_of(const MarkdownBlock& block, const Page& page) const {
  const std::vector<std::string>& words = block.directive;
  if (quotes_solution(block.text) || !page.own_solutions.quoted_in(block.text).empty())
    return kCodeLeftOut;
  if (words.empty()) return "";
  if (!shows_no_answer(words)) return words[0] == "code" ? kCodeLeftOut : kAnswerLeftOut;
  const auto is_named = [&](const std::string& lab) {
    return words.size() > 1 && (words[1] == lab || words[1] == short_name(lab));
  };
  return page.lab.empty() && std::any_of(unreleased_.begin(), unreleased_.end(), is_named)
             ? kNotReleased
             : "";
}

std::string StudentPages::rewrite(const MarkdownBlock& block, const Page& page) const {
  const bool is_table = starts_with(trim(block.text), "|");
  if (block.kind != MarkdownBlock::Kind::Table) {
    if (std::string note = note_instead_of(block, page); !note.empty()) return note;
  }
  if (block.kind == MarkdownBlock::Kind::Text && page.is_reference_page) {
    const size_t remark = start_of_remark_on_kernel(block.text);
    if (remark != std::string::npos) return remark == 0 ? "" : block.text.substr(0, remark) + "\n";
  }
  const std::vector<std::string> lines = split(block.text, '\n');
  std::vector<std::string> kept;
  for (const std::string& line : lines) {
    const auto is_named = [&](const std::string& lab) { return contains(line, lab); };
    const bool is_row_to_drop =
        is_table &&
        (std::any_of(unreleased_.begin(), unreleased_.end(), is_named) ||
         !note_instead_of({block.kind, line}, page).empty() ||
         (page.is_reference_page && start_of_remark_on_kernel(line) != std::string::npos));
    // The tests need the solutions, so an edition has none.
    if (!is_row_to_drop && !starts_with(line, "./lab test")) kept.push_back(line);
  }
  constexpr size_t kHeadingRows = 2;
  if (is_table && kept.size() == kHeadingRows && lines.size() > kHeadingRows) return kAnswerLeftOut;
  return join(kept, "\n") + "\n";
}

// The words around a hint's code describe that code, so the whole level of the hint is left out.
std::string StudentPages::rewrite_text(const std::vector<MarkdownBlock>& blocks,
                                       const Page& page) const {
  std::string text;
  std::optional<size_t> start_of_level;
  bool level_has_solution = false;
  for (const MarkdownBlock& block : blocks) {
    if (start_of_level && starts_with(block.text, "</details>")) {
      if (level_has_solution) text = text.substr(0, *start_of_level) + "\n" + kCodeLeftOut + "\n";
      start_of_level.reset();
    }
    const std::string part = rewrite(block, page);
    level_has_solution |= part == kCodeLeftOut && block.kind != MarkdownBlock::Kind::Text;
    text += part;
    if (starts_with(block.text, "<details>")) {
      start_of_level = text.size();
      level_has_solution = false;
    }
  }
  return text;
}

// A lab's deck gives the answers after the slide "Your turn". Without that slide, there is no
// telling where they start.
std::optional<std::string> StudentPages::rewrite_deck(const std::string& deck,
                                                      const Page& page) const {
  std::vector<std::vector<MarkdownBlock>> slides(1);
  for (const MarkdownBlock& block : markdown_blocks(without_speaker_notes(deck))) {
    if (trim(block.text) == "---") {
      slides.emplace_back();
    } else {
      slides.back().push_back(block);
    }
  }
  const auto is_hidden = [&](const MarkdownBlock& block) {
    return !note_instead_of(block, page).empty();
  };
  const auto sets_the_task = [](const MarkdownBlock& block) {
    return starts_with(block.text, "#") && contains(lower_case(block.text), "# your turn");
  };
  std::vector<std::string> kept;
  for (const std::vector<MarkdownBlock>& slide : slides) {
    if (std::none_of(slide.begin(), slide.end(), is_hidden))
      kept.push_back(rewrite_text(slide, page));
    if (!page.lab.empty() && std::any_of(slide.begin(), slide.end(), sets_the_task))
      return join(kept, "---\n");
  }
  return page.lab.empty() ? std::optional(join(kept, "---\n")) : std::nullopt;
}

std::optional<std::string> StudentPages::rewrite(const fs::path& path,
                                                 const std::string& page) const {
  const fs::path top = *path.begin();
  std::vector<std::string> owner;
  for (const std::string& lab : lab_names()) {
    if (starts_with(path.string(), "labs/" + lab + "/") ||
        starts_with(path.string(), "slides/" + lab))
      owner = {lab};
  }
  const Page about{join(owner, ""), SolutionLines(owner), top != "labs" && top != "slides"};
  if (std::count(unreleased_.begin(), unreleased_.end(), about.lab) > 0) return std::nullopt;
  const std::optional<std::string> text =
      top == "slides" ? rewrite_deck(page, about) : rewrite_text(markdown_blocks(page), about);
  static const std::regex kGap("\n\n\n+");
  if (!text) return std::nullopt;
  return std::string(trim(std::regex_replace(*text, kGap, "\n\n"))) + "\n";
}

}  // namespace warplab
