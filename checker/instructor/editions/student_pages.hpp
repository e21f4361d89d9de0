// Rewrites the course's pages so that they give away no lab's answer. docs/editions.md lists the
// rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "instructor/editions/markdown.hpp"
#include "instructor/editions/solution_lines.hpp"
#include "support/files.hpp"

namespace warplab {

class StudentPages {
 public:
  // For an edition that has these labs.
  explicit StudentPages(const std::vector<std::string>& released);

  // The course's other labs.
  const std::vector<std::string>& unreleased() const { return unreleased_; }
  bool quotes_solution(const std::string& text) const;

  // The page as the edition has it, or nothing if it is left out. `path` is relative to the course.
  std::optional<std::string> rewrite(const fs::path& path, const std::string& page) const;

 private:
  struct Page;

  // A note to put in place of the block, or "" if it may be shown.
  std::string note_instead_of(const MarkdownBlock& block, const Page& page) const;
  std::string rewrite(const MarkdownBlock& block, const Page& page) const;
  std::string rewrite_text(const std::vector<MarkdownBlock>& blocks, const Page& page) const;
  std::optional<std::string> rewrite_deck(const std::string& deck, const Page& page) const;

  std::vector<std::string> unreleased_;
  SolutionLines solutions_;
};

}  // namespace warplab
