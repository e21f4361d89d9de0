// Which of a student's files is the kernel, and which others it needs.
#pragma once

#include <map>

#include "instructor/intake/download.hpp"
#include "model/lab/lab.hpp"

namespace warplab {

struct Choice {
  std::string problem;  // if we cannot tell; then there is nothing else
  std::string submitted_file;
  bool late = false;
  std::vector<std::string> notes;

  // Texts by safe relative paths, laid out so that each #include finds its file.
  std::map<std::string, std::string> files;
  std::string main;
  std::string whole_text;  // the headers', and then the kernel's
  std::string attempt;     // the one that the kernel is from
};

Choice choose_kernel(const Lab& lab, const Submission& submission);

}  // namespace warplab
