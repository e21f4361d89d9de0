// The advice that fits each kind of race, and the sentences about races between streams.
#pragma once

#include <string>

#include "model/findings/finding.hpp"

namespace warplab {

// Neither has a full stop at its end. `last_line` is the lower of the race's two lines in the file.
std::string race_advice(const finding::Race& race, const ArrayName& array, int last_line);
// `place` is the bytes that both access, and `other_line` the other side's line.
std::string stream_race_words(const finding::StreamRace& race, const std::string& place,
                              const std::string& other_line);

const char* verb_for(AccessType type);

}  // namespace warplab
