#include "report/html/prose_html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <tuple>
#include <utility>

#include "report/html/highlight.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// A backtick with no partner stays as it is.
std::string with_code_spans(std::string_view text,
                            const std::function<std::string(std::string_view)>& plain) {
  std::string markup;
  for (size_t open = text.find('`'); open != std::string_view::npos; open = text.find('`')) {
    const size_t close = text.find('`', open + 1);
    if (close == std::string_view::npos) break;
    markup += plain(text.substr(0, open));
    markup +=
        "<code>" + highlighted(std::string(text.substr(open + 1, close - open - 1))) + "</code>";
    text.remove_prefix(close + 1);
  }
  return markup + plain(text);
}

// The parts of file names and identifiers, such as "kernel.cu" and "my_tile", are not words.
bool continues_word(std::string_view text, size_t at) {
  const auto is_letter = [&](size_t i) {
    return i < text.size() && std::isalnum(static_cast<unsigned char>(text[i])) != 0;
  };
  return is_letter(at) ||
         (at < text.size() && contains("._-/", text.substr(at, 1)) && is_letter(at + 1));
}

// The length of the term or its plural at the start of `text`, or 0. A sentence may capitalize it.
size_t length_of_term(std::string_view text, const std::string& name) {
  if (text.size() < name.size() || text.substr(1, name.size() - 1) != name.substr(1) ||
      (text[0] != name[0] && std::tolower(static_cast<unsigned char>(text[0])) != name[0]))
    return 0;
  for (const std::string_view ending : {"", "s", "es"}) {
    if (starts_with(text.substr(name.size()), ending) &&
        !continues_word(text, name.size() + ending.size()))
      return name.size() + ending.size();
  }
  return 0;
}

std::string id_of(const GlossaryEntry& entry) {
  return "term-" + replace_all(lower_case(entry.names[0]), " ", "-");
}

std::vector<GlossaryEntry> course_glossary() {
  const fs::path file = original_course_folder() / "docs/glossary.md";
  return fs::exists(file) ? parse_glossary(read_file(file)) : std::vector<GlossaryEntry>();
}

}  // namespace

std::vector<GlossaryEntry> parse_glossary(std::string_view markdown) {
  std::vector<GlossaryEntry> entries;
  bool is_past_heading = false;
  for (const std::string& line : split(markdown, '\n')) {
    const std::vector<std::string> cells = split(line, '|');
    if (!starts_with(line, "|") || cells.size() < 3) continue;
    if (is_past_heading) {
      GlossaryEntry entry{{}, std::string(trim(cells[2]))};
      for (const std::string& name : split(cells[1], ',')) {
        if (!trim(name).empty()) entry.names.push_back(replace_all(trim(name), "`", ""));
      }
      if (!entry.names.empty()) entries.push_back(std::move(entry));
    }
    is_past_heading |= contains(cells[1], "---");
  }
  return entries;
}

Prose::Prose() : Prose(course_glossary()) {}

Prose::Prose(std::vector<GlossaryEntry> glossary) : glossary_(std::move(glossary)) {}

std::string Prose::markup(std::string_view text) {
  std::set<size_t> linked;
  return with_code_spans(text, [&](std::string_view plain) { return with_links(plain, linked); });
}

std::string Prose::with_links(std::string_view text, std::set<size_t>& linked) {
  std::string markup;
  size_t done = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (at > 0 && text[at - 1] != ' ' && text[at - 1] != '(') continue;
    // The longest term wins, so "bank conflict" is not taken for "bank".
    size_t length = 0;
    size_t index = 0;
    for (size_t i = 0; i < glossary_.size(); ++i) {
      for (const std::string& name : glossary_[i].names) {
        const size_t own = length_of_term(text.substr(at), name);
        if (own > length) std::tie(length, index) = std::tie(own, i);
      }
    }
    if (length > 0 && linked.insert(index).second) {
      used_.insert(index);
      markup += fmt::format(R"({}<a class="term" href="#{}" title="{}">{}</a>)",
                            escaped(std::string(text.substr(done, at - done))),
                            escaped(id_of(glossary_[index])),
                            escaped(replace_all(glossary_[index].meaning, "`", "")),
                            escaped(std::string(text.substr(at, length))));
      done = at + length;
    }
    at += length;
  }
  return markup + escaped(std::string(text.substr(done)));
}

Field Prose::definitions() const {
  return unless_empty(field_list(used_, [&](size_t index) {
    const GlossaryEntry& entry = glossary_[index];
    const auto plain = [](std::string_view text) { return escaped(std::string(text)); };
    return Fields{{"id", id_of(entry)},
                  {"term", join(entry.names, ", ")},
                  {"meaning", with_code_spans(entry.meaning, plain)}};
  }));
}

}  // namespace warplab
