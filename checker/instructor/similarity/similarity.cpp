#include "instructor/similarity/similarity.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "instructor/similarity/matching_parts.hpp"
#include "instructor/similarity/past_terms.hpp"
#include "instructor/similarity/sim_tool.hpp"
#include "model/lab/catalog.hpp"
#include "report/grades/similarity_html.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"

namespace warplab {
namespace {

// docs/similarity.md explains these. All lengths are in tokens.
constexpr size_t kShortestStarterRun = 12;
constexpr size_t kShortestRun = 10;
constexpr size_t kLeastOwnCode = 100;
constexpr size_t kLeastMatchingCode = 50;
constexpr double kLeastShare = 0.3;
constexpr size_t kPairsPerStudent = 5;
constexpr size_t kMostCandidates = 40;
constexpr size_t kPairsWithCode = 100;

using TextNumbers = std::vector<size_t>;

TextNumbers numbers_from(size_t first, size_t end) {
  TextNumbers numbers(end - first);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

struct RankedPair {
  size_t a = 0;
  size_t b = 0;
  double share = 0;
  size_t matching = 0;

  bool operator<(const RankedPair& other) const {
    return std::tie(other.share, other.matching, a, b) <
           std::tie(share, matching, other.a, other.b);
  }
};

// The texts are numbered: this term's submissions, then earlier terms', then the published
// solutions. Their tokens stay on disk, so that a large class takes little memory.
class Comparison {
 public:
  explicit Comparison(const SimilarityRequest& request)
      : texts_(request.submissions), students_(texts_.size()) {
    for (SubmissionToCompare& past : read_past_terms(request.lab, request.past, scratch_.path()))
      texts_.push_back(std::move(past));
    first_published_ = texts_.size();
    std::vector<fs::path> published = step_files(request.lab);
    published.push_back(reference_file(request.lab));
    for (const fs::path& file : other_solutions(request.lab)) published.push_back(file);
    for (const fs::path& file : published) {
      if (fs::exists(file)) texts_.push_back({file.lexically_relative(course_folder()), "", file});
    }
    remove_given_code(request.lab);
  }

  const SubmissionToCompare& text(size_t number) const { return texts_[number]; }
  size_t past_count() const { return first_published_ - students_; }
  size_t published_count() const { return texts_.size() - first_published_; }

  std::vector<RankedPair> ranked_pairs() const {
    const std::vector<TextNumbers> neighbours = find_neighbours();
    std::vector<std::vector<RankedPair>> found(students_);
    parallel_for(students_,
                 [&](size_t a) { found[a] = measure(a, candidates_for(a, neighbours)); });
    std::vector<RankedPair> all;
    for (const std::vector<RankedPair>& pairs : found)
      all.insert(all.end(), pairs.begin(), pairs.end());
    std::sort(all.begin(), all.end());

    // Without a limit, 200 students who followed the same hint would make 19,900 pairs.
    std::vector<RankedPair> kept;
    std::vector<size_t> listed(texts_.size());
    std::vector<bool> has_solution(students_);
    for (const RankedPair& pair : all) {
      const bool closest_solution = pair.b >= first_published_ && !has_solution[pair.a];
      if (!closest_solution && listed[pair.a] >= kPairsPerStudent &&
          (pair.b >= students_ || listed[pair.b] >= kPairsPerStudent))
        continue;
      if (closest_solution) has_solution[pair.a] = true;
      ++listed[pair.a];
      ++listed[pair.b];
      kept.push_back(pair);
    }
    return kept;
  }

  std::vector<MatchingPart> parts_of(const RankedPair& pair) const {
    return matching_parts(own_code(pair.a), own_code(pair.b),
                          tool_.shared_runs({pair.a}, {pair.b}, kShortestRun));
  }

 private:
  SourceCode own_code(size_t number) const {
    SourceCode code = read_source_code(texts_[number].sources);
    std::vector<CodeToken> own;
    for (size_t i = 0; i < code.tokens.size(); ++i) {
      if (!is_given_[number].at(i)) own.push_back(std::move(code.tokens[i]));
    }
    code.tokens = std::move(own);
    return code;
  }

  // Leaves the tool with only the code that is in neither the starter nor the course's headers.
  void remove_given_code(const std::string& lab) {
    std::vector<CodeToken> given = read_source_code(starter_file(lab)).tokens;
    for (const fs::path& header : lab_headers(lab)) {
      for (CodeToken& token : read_source_code(header).tokens) given.push_back(std::move(token));
    }
    const size_t given_text = texts_.size();
    tool_.write_text(given_text, given);
    is_given_.resize(texts_.size());
    own_length_.resize(texts_.size());
    // The tool's time grows with the square of the number of texts that have the same code.
    constexpr size_t kBatch = 25;
    parallel_for((texts_.size() + kBatch - 1) / kBatch, [&](size_t batch) {
      const TextNumbers numbers =
          numbers_from(batch * kBatch, std::min((batch + 1) * kBatch, texts_.size()));
      for (const size_t number : numbers) {
        const SourceCode code = read_source_code(texts_[number].sources);
        is_given_[number].resize(code.tokens.size());
        tool_.write_text(number, code.tokens);
      }
      for (const SharedRun& run : tool_.shared_runs(numbers, {given_text}, kShortestStarterRun)) {
        for (size_t i = 0; i < run.length; ++i) is_given_.at(run.text).at(run.start + i) = true;
      }
      for (const size_t number : numbers) {
        const SourceCode own = own_code(number);
        own_length_[number] = own.tokens.size();
        tool_.write_text(number, own.tokens);
      }
    });
  }

  // For each submission, those that it has the most code in common with, closest first.
  std::vector<TextNumbers> find_neighbours() const {
    std::vector<Contribution> links = tool_.contributions(
        numbers_from(0, students_), numbers_from(students_, first_published_), kShortestRun);
    std::sort(links.begin(), links.end(), [](const Contribution& a, const Contribution& b) {
      return std::tie(b.percent, a.text, a.other_text) < std::tie(a.percent, b.text, b.other_text);
    });
    std::vector<TextNumbers> neighbours(first_published_);
    for (const Contribution& link : links) {
      neighbours.at(link.text).push_back(link.other_text);
      neighbours.at(link.other_text).push_back(link.text);
    }
    return neighbours;
  }

  // The later texts that are worth comparing in full with this one: every published solution, and
  // the nearest submissions. Two copies of one original are neighbours of a neighbour.
  TextNumbers candidates_for(size_t a, const std::vector<TextNumbers>& neighbours) const {
    if (own_length_[a] < kLeastMatchingCode) return {};
    TextNumbers near{a};
    std::set<size_t> chosen{a};
    for (size_t i = 0; i < near.size(); ++i) {
      for (const size_t other : neighbours[near[i]]) {
        if (near.size() < kMostCandidates && chosen.insert(other).second) near.push_back(other);
      }
    }
    const size_t always_from = first_published_ <= kMostCandidates ? 0 : first_published_;
    for (const size_t other : numbers_from(always_from, texts_.size())) chosen.insert(other);
    TextNumbers candidates;
    for (const size_t b : chosen) {
      const bool partners = !texts_[a].team.empty() && texts_[a].team == texts_[b].team;
      if (b > a && !partners && own_length_[b] >= kLeastMatchingCode) candidates.push_back(b);
    }
    return candidates;
  }

  std::vector<RankedPair> measure(size_t a, const TextNumbers& candidates) const {
    std::map<size_t, size_t> matched_in_a;
    std::map<size_t, std::vector<bool>> matched_in_b;  // two runs may match the same part of b
    for (const SharedRun& run : tool_.shared_runs({a}, candidates, kShortestRun)) {
      matched_in_a[run.other_text] += run.length;
      std::vector<bool>& matched = matched_in_b[run.other_text];
      matched.resize(own_length_.at(run.other_text));
      for (size_t i = 0; i < run.length; ++i) matched.at(run.other_start + i) = true;
    }
    std::vector<RankedPair> pairs;
    for (const auto& [b, matched] : matched_in_b) {
      const auto in_b = static_cast<size_t>(std::count(matched.begin(), matched.end(), true));
      const size_t own =
          std::max(own_length_[a], kLeastOwnCode) + std::max(own_length_[b], kLeastOwnCode);
      const double share = static_cast<double>(matched_in_a[b] + in_b) / static_cast<double>(own);
      if (share >= kLeastShare && in_b >= kLeastMatchingCode)
        pairs.push_back({a, b, std::round(share * 1000) / 1000, in_b});
    }
    return pairs;
  }

  SimTool tool_;
  TemporaryFolder scratch_;
  std::vector<SubmissionToCompare> texts_;
  size_t students_;
  size_t first_published_ = 0;
  std::vector<std::vector<bool>> is_given_;  // for each token of each text
  std::vector<size_t> own_length_;
};

}  // namespace

Similarity compare_submissions(const SimilarityRequest& request) {
  Similarity similarity;
  SimilarityPage page{request.lab, request.submissions.size()};
  try {
    const Comparison comparison(request);
    page.past_submissions = comparison.past_count();
    page.published_solutions = comparison.published_count();
    for (const RankedPair& pair : comparison.ranked_pairs()) {
      const SubmissionToCompare& a = comparison.text(pair.a);
      const SubmissionToCompare& b = comparison.text(pair.b);
      similarity.pairs.push_back({a.id, b.id, pair.share});
      if (request.page.empty()) continue;
      page.pairs.push_back({similarity.pairs.back(), a.name, b.name, pair.matching});
      if (page.pairs.size() <= kPairsWithCode) page.pairs.back().parts = comparison.parts_of(pair);
    }
  } catch (const Error& error) {
    similarity = {{}, not_compared_words(error.what())};
    page.pairs.clear();
    page.not_compared = similarity.not_compared;
  }
  if (!request.page.empty()) write_file(request.page, similarity_html(page));
  return similarity;
}

}  // namespace warplab
