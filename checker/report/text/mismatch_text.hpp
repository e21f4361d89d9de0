// A wrong output as a table for the terminal.
#pragma once

#include "judge/results/result.hpp"
#include "report/text/style.hpp"

namespace warplab {

// Expected beside actual around the first wrong cell, with wrong cells marked.
std::string mismatch_text(const Mismatch& mismatch, const Style& style);

}  // namespace warplab
