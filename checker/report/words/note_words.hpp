// Sentences for the notes of a result.
#pragma once

#include "model/findings/note.hpp"

namespace warplab {

// One text per note, in order. A note that says the same as an earlier one is left out.
std::vector<std::string> notes_words(const std::vector<Note>& notes);

}  // namespace warplab
