#include "instructor/grading/wrong_lab.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "judge/compile/tokens.hpp"
#include "model/lab/catalog.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// The parameter types of each launch() and prepare(), as "launch(Image<uint8_t>,int". A parameter's
// name and any "const" are left out, since a student may change those.
std::set<std::string> signatures_in(const std::string& code) {
  const std::vector<std::string_view> tokens = tokens_of(code);
  std::set<std::string> signatures;
  for (size_t at = 1; at + 1 < tokens.size(); ++at) {
    const bool is_declared = std::isalpha(static_cast<unsigned char>(tokens[at - 1][0])) != 0;
    if ((tokens[at] != "launch" && tokens[at] != "prepare") || tokens[at + 1] != "(" ||
        !is_declared)
      continue;
    std::string signature = std::string(tokens[at]) + "(";
    for (at += 2; at + 1 < tokens.size() && tokens[at] != ")"; ++at) {
      const bool is_name = std::isalpha(static_cast<unsigned char>(tokens[at][0])) != 0 &&
                           (tokens[at + 1] == "," || tokens[at + 1] == ")") &&
                           signature.back() != '(' && signature.back() != ',';
      if (!is_name && tokens[at] != "const" && tokens[at] != "__restrict__")
        signature += tokens[at];
    }
    signatures.insert(signature);
  }
  return signatures;
}

std::string text_if_any(const fs::path& file) { return fs::exists(file) ? read_file(file) : ""; }

}  // namespace

LabRecognizer::LabRecognizer(std::string lab) : lab_(std::move(lab)) {
  for (const std::string& name : lab_names()) {
    labs_[name] = {signatures_in(text_if_any(lab_folder(name) / "problem.hpp")),
                   fingerprint_of(text_if_any(starter_file(name)))};
  }
}

std::string LabRecognizer::other_lab_for(const std::string& code,
                                         const std::string& fingerprint) const {
  const KnownLab& own = labs_.at(lab_);
  if (fingerprint.empty() || fingerprint == own.starter) return "";
  const std::set<std::string> signatures = signatures_in(code);
  const auto shared_with = [&](const KnownLab& lab) {
    size_t count = 0;
    for (const std::string& signature : lab.signatures) {
      // Many labs have the same prepare(), so launch() counts for more.
      count += signatures.count(signature) * (starts_with(signature, "launch") ? 2 : 1);
    }
    return count;
  };
  std::string best;
  size_t most = std::max<size_t>(shared_with(own), 1);
  for (const auto& [name, lab] : labs_) {
    if (lab.starter == fingerprint) return name;
    if (shared_with(lab) <= most) continue;
    best = name;
    most = shared_with(lab);
  }
  return best;
}

}  // namespace warplab
