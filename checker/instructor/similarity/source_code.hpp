// A submission's code as a list of words that renaming and reformatting do not change.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace warplab {

struct SourceFile {
  std::string name;
  std::string text;
};

struct CodeToken {
  std::string word;  // all names that a student can choose have one word, and so do all numbers
  size_t file = 0;
  size_t begin = 0;  // in that file's text
  size_t end = 0;
};

struct SourceCode {
  std::vector<SourceFile> files;
  std::vector<CodeToken> tokens;
};

// Code past this many tokens is not compared. The longest reference has under a tenth of that.
constexpr size_t kMostComparedTokens = 20'000;

// Reads one file, or all the files below a folder.
SourceCode read_source_code(const fs::path& path);

}  // namespace warplab
