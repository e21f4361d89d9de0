#include "instructor/similarity/matching_parts.hpp"

#include <algorithm>
#include <set>
#include <string>

namespace warplab {
namespace {

// The lines that hold those tokens. Of a very long line, only the part with the tokens is shown.
std::vector<ExcerptLine> lines_with(const SourceCode& code, const std::set<size_t>& positions) {
  constexpr size_t kLongestWholeLine = 200;
  constexpr size_t kLongestExcerpt = 2000;
  std::vector<ExcerptLine> lines;
  size_t counted_to = 0;
  int number = 1;
  for (auto next = positions.begin(); next != positions.end();) {
    const CodeToken& first = code.tokens.at(*next);
    const SourceFile& file = code.files[first.file];
    const std::string& text = file.text;
    if (!lines.empty() && lines.back().file != file.name) {
      counted_to = 0;
      number = 1;
    }
    number +=
        static_cast<int>(std::count(text.data() + counted_to, text.data() + first.begin, '\n'));
    counted_to = first.begin;

    size_t begin = text.rfind('\n', first.begin) + 1;
    size_t end = std::min(text.find('\n', first.begin), text.size());
    size_t end_of_tokens = first.end;
    for (; next != positions.end(); ++next) {
      const CodeToken& token = code.tokens.at(*next);
      if (token.file != first.file || token.begin >= end) break;
      end_of_tokens = token.end;
    }
    if (end - begin > kLongestWholeLine) {
      begin = first.begin;
      end = std::min(end_of_tokens, begin + kLongestExcerpt);
    }
    lines.push_back({file.name, number, text.substr(begin, end - begin)});
  }
  return lines;
}

// A changed token or a moved statement splits a run, and the pieces read better as one part.
bool belong_together(const SharedRun& earlier, const SharedRun& later) {
  constexpr size_t kLargestGap = 40;
  return later.start <= earlier.start + earlier.length + kLargestGap &&
         later.other_start <= earlier.other_start + earlier.length + kLargestGap &&
         earlier.other_start <= later.other_start + later.length + kLargestGap;
}

}  // namespace

std::vector<MatchingPart> matching_parts(const SourceCode& a, const SourceCode& b,
                                         const std::vector<SharedRun>& runs) {
  std::vector<MatchingPart> parts;
  std::set<size_t> in_a;
  std::set<size_t> in_b;
  for (size_t i = 0; i < runs.size(); ++i) {
    for (size_t offset = 0; offset < runs[i].length; ++offset) {
      in_a.insert(runs[i].start + offset);
      in_b.insert(runs[i].other_start + offset);
    }
    if (i + 1 < runs.size() && belong_together(runs[i], runs[i + 1])) continue;
    parts.push_back({lines_with(a, in_a), lines_with(b, in_b)});
    in_a.clear();
    in_b.clear();
  }
  return parts;
}

}  // namespace warplab
