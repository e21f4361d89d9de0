// Numbers, times, arrays and commands, as they appear in sentences.
#pragma once

#include <string>
#include <string_view>

#include "model/findings/place.hpp"

namespace warplab {

// "2", "2.5", "49": with a decimal only where it matters.
std::string figure(double value);

// "44.3 µs", "912 µs", "12.5 ms".
std::string duration_text(double microseconds);

// For a sentence: "`in`", "the shared array `tile`", "the allocation made at main.cu:7".
std::string array_words(const ArrayName& array);

// For a field of JSON: the bare name, or the same words if the array has no name.
std::string array_field(const ArrayName& array);

// "kernel.cu:31".
std::string file_and_line(const std::string& file, int line);

// A command for the user to type next: "./lab hint 4", or "warplab hint 4" once installed.
std::string command_text(std::string_view rest);

// "case 9 (17×15)", or "launch 2 of case 9 (17×15)". A case with the number 0 has only its name.
std::string case_words(int number, const std::string& name, int launch = 1);

}  // namespace warplab
