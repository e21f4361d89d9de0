// How alike a class's submissions are. docs/similarity.md describes the method.
#pragma once

#include <string>
#include <vector>

namespace warplab {

struct SimilarPair {
  std::string a;  // a student's id
  // Another student's id, a published solution such as "solutions/07-reduction/reference.cu", or
  // an earlier term's student as "past:FOLDER/ID".
  std::string b;
  double share = 0;  // of the two's own code that matches, from 0 to 1
};

struct Similarity {
  std::vector<SimilarPair> pairs;  // most alike first
  std::string not_compared;        // if no comparison could be made, a sentence that says why
};

}  // namespace warplab
