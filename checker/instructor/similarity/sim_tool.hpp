// Runs sim_text, from Dick Grune's SIM (Debian's similarity-tester), which finds the runs of words
// that texts have in common.
#pragma once

#include <string>
#include <vector>

#include "instructor/similarity/source_code.hpp"
#include "support/files.hpp"

namespace warplab {

// Texts are known by number. Positions count tokens from 0.
struct SharedRun {
  size_t text = 0;
  size_t start = 0;
  size_t other_text = 0;
  size_t other_start = 0;
  size_t length = 0;
};

struct Contribution {
  size_t text = 0;
  size_t other_text = 0;
  int percent = 0;  // of `text`
};

// Its functions throw Error if the tool fails. Several threads may call them at once.
class SimTool {
 public:
  // Throws Error if the tool is not installed.
  SimTool();

  void write_text(size_t text, const std::vector<CodeToken>& tokens) const;

  // Compares each of `texts` with each of `others`. The runs do not overlap in the first text.
  std::vector<SharedRun> shared_runs(const std::vector<size_t>& texts,
                                     const std::vector<size_t>& others, size_t shortest) const;

  // Credits each part of one of `texts` to the one later text, of either list, that matches it
  // best. This is fast enough for thousands of texts, which comparing every pair is not.
  std::vector<Contribution> contributions(const std::vector<size_t>& texts,
                                          const std::vector<size_t>& others, size_t shortest) const;

 private:
  std::string run(std::vector<std::string> options, const std::vector<size_t>& texts,
                  const std::vector<size_t>& others, size_t shortest) const;

  fs::path program_;
  TemporaryFolder folder_;
};

}  // namespace warplab
