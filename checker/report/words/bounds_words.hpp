// Sentences about places in an array, and about accesses that miss their array.
#pragma once

#include <string>

#include "model/findings/finding.hpp"

namespace warplab {

// "element 5 (byte offset 20) of `in`", or "column 5 of row 2 of `in`".
std::string array_place_words(const ArrayOffset& memory);

// These go on from "reads 4 bytes at ", and have no full stop at their end.
std::string outside_array_words(const finding::OutsideArray& outside, const ArrayOffset& memory);
std::string wild_address_words(const finding::WildAddress& wild);

// A whole message, since no thread is known.
std::string stray_write_words(const finding::StrayWrite& stray);

}  // namespace warplab
