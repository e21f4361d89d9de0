#pragma once

#include "harness/result.hpp"
#include "report/style.hpp"

namespace warplab {

// Expected beside actual around the first wrong cell, with wrong cells marked.
std::string mismatch_text(const Mismatch& mismatch, const Style& style);

}  // namespace warplab
