// Ranks pairs of submissions by how much of their own code matches, and writes a page that shows
// the matching parts side by side. The result never changes a score.
#pragma once

#include <string>
#include <vector>

#include "model/grading/similarity.hpp"
#include "support/files.hpp"

namespace warplab {

struct SubmissionToCompare {
  std::string id;
  std::string name;
  fs::path sources;  // the folder with the kernel and its headers, or one file
  std::string team;  // submissions with the same team, unless it is "", are not paired
};

struct SimilarityRequest {
  std::string lab;  // its full name
  std::vector<SubmissionToCompare> submissions;
  // Earlier terms. Each is a folder that `grade` wrote, a folder of such folders, a platform's
  // download, or a folder with a file or a folder per student.
  std::vector<fs::path> past;
  fs::path page;  // the HTML file to write, or "" for none
};

// If the comparison tool is missing or fails, or an earlier term cannot be read, the result and the
// page say so, and nothing is thrown. The same request always gives the same result and page.
Similarity compare_submissions(const SimilarityRequest& request);

// Throws Error if one of these holds no submissions for the lab. Call it before grading starts.
void require_readable_past(const std::string& lab, const std::vector<fs::path>& past);

}  // namespace warplab
