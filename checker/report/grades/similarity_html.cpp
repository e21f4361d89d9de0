#include "report/grades/similarity_html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "report/grades/class_text.hpp"
#include "report/html/templates.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr size_t kMostPairsOnPage = 1000;
constexpr size_t kMostLinesPerPair = 300;

// The lines as one listing, with a file's name where it starts and a mark where lines are skipped.
std::string excerpt_text(const std::vector<ExcerptLine>& lines, size_t most) {
  std::string text;
  for (size_t i = 0; i < std::min(lines.size(), most); ++i) {
    const ExcerptLine& line = lines[i];
    if (i == 0 || lines[i - 1].file != line.file) {
      text += line.file + "\n";
    } else if (lines[i - 1].number + 1 != line.number) {
      text += "   ⋮\n";
    }
    text += fmt::format("{:>4}  {}\n", line.number, replace_all(line.text, "\t", "  "));
  }
  return text;
}

Fields similar_pair_fields(const PairOnPage& shown, size_t rank) {
  FieldList parts;
  size_t lines = 0;
  for (const MatchingPart& part : shown.parts) {
    const size_t room = kMostLinesPerPair - std::min(lines, kMostLinesPerPair);
    lines += std::max(part.in_a.size(), part.in_b.size());
    if (room == 0) break;
    parts.emplace_back(
        Fields{{"left", excerpt_text(part.in_a, room)}, {"right", excerpt_text(part.in_b, room)}});
  }
  return {{"rank", std::to_string(rank)},
          {"a", who_words(shown.pair.a, shown.name_of_a)},
          {"b", who_words(shown.pair.b, shown.name_of_b)},
          {"share", fmt::format("{:.0f}%", 100 * shown.pair.share)},
          {"tokens", std::to_string(shown.matching_tokens)},
          {"has_code", !parts.empty()},
          {"parts", parts},
          {"is_cut", lines > kMostLinesPerPair}};
}

}  // namespace

std::string similarity_html(const SimilarityPage& page) {
  FieldList pairs;
  for (size_t i = 0; i < std::min(page.pairs.size(), kMostPairsOnPage); ++i)
    pairs.emplace_back(similar_pair_fields(page.pairs[i], i + 1));
  const size_t unlisted = page.pairs.size() - pairs.size();
  return render_page(
      page.lab + ": similar submissions",
      render("similarity.html",
             {{"lab", page.lab},
              {"not_compared", unless_empty(page.not_compared)},
              {"submissions", counted(page.submissions, "submission")},
              {"past", counted(page.past_submissions, "submission")},
              {"published", counted(page.published_solutions, "published solution")},
              {"pairs", unless_empty(pairs)},
              {"unlisted", unless_empty(unlisted > 0 ? counted(unlisted, "more pair") : "")}}));
}

std::string not_compared_words(const std::string& reason) {
  return fmt::format("No comparison for similarity was made: {}.", reason);
}

}  // namespace warplab
