// The values of a case as tables for the terminal, with the wrong ones marked.
#pragma once

#include "judge/results/result.hpp"
#include "report/text/style.hpp"

namespace warplab {

// The expected output beside the actual one, around the first wrong value.
std::string mismatch_text(const Mismatch& mismatch, const Style& style);

// For `lab check --case`: the settings and the inputs too, and more of each.
std::string case_view_text(const CaseView& view, const CaseResult& shown_case, const Style& style);

}  // namespace warplab
