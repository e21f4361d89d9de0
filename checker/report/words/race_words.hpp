// The advice that fits each kind of race, and the sentences about races between streams.
#pragma once

#include <string>

#include "model/findings/finding.hpp"

namespace warplab {

// Neither has a full stop at its end.
std::string race_advice(const finding::Race& race, const ArrayName& array);
// `place` is the bytes at stake, and `other_line` the other side's line.
std::string stream_race_words(const finding::StreamRace& race, const std::string& place,
                              const std::string& other_line);

const char* verb_for(AccessType type);

}  // namespace warplab
