// The page that ranks similar submissions, and shows their matching parts side by side.
#pragma once

#include <string>
#include <vector>

#include "model/grading/similarity.hpp"

namespace warplab {

struct ExcerptLine {
  std::string file;
  int number = 0;
  std::string text;
};

struct MatchingPart {
  std::vector<ExcerptLine> in_a;
  std::vector<ExcerptLine> in_b;
};

struct PairOnPage {
  SimilarPair pair;
  std::string name_of_a;
  std::string name_of_b;
  size_t matching_tokens = 0;
  std::vector<MatchingPart> parts;  // only the pairs near the top have them
};

struct SimilarityPage {
  std::string lab;
  size_t submissions = 0;
  size_t past_submissions = 0;
  size_t published_solutions = 0;
  std::vector<PairOnPage> pairs;
  std::string not_compared;
};

std::string similarity_html(const SimilarityPage& page);

// The sentence for Similarity::not_compared.
std::string not_compared_words(const std::string& reason);

}  // namespace warplab
