// Tells which lab a kernel was written for, without compiling it.
#pragma once

#include <map>
#include <set>
#include <string>

namespace warplab {

class LabRecognizer {
 public:
  explicit LabRecognizer(std::string lab);

  // Another lab, if the code is that lab's starter, or has its launch() and not ours. Otherwise "".
  std::string other_lab_for(const std::string& code, const std::string& fingerprint) const;

 private:
  struct KnownLab {
    std::set<std::string> signatures;
    std::string starter;  // its fingerprint
  };

  std::string lab_;
  std::map<std::string, KnownLab> labs_;
};

}  // namespace warplab
