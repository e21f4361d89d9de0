// Tables that people type or save, such as rosters and adjustments. They come with any separator
// and encoding, and with title rows above the header.
#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "report/grades/csv.hpp"
#include "support/files.hpp"

namespace warplab {

// The text of such a file, or of a rubric. Throws Error if it is too large or is not text.
std::string read_instructor_file(const fs::path& path);

struct Sheet {
  std::string name;           // of the file
  Table rows;                 // the header first, and all of one length
  std::vector<size_t> lines;  // where each row starts in the file

  const Row& header() const { return rows[0]; }
  // The column with the first of these headings. They are in lower case, and have no spaces.
  std::optional<size_t> column_named(std::initializer_list<const char*> names) const;
  // "roster.csv:7".
  std::string place_of(size_t row) const;
};

// The header is the row with the most headings that `is_header` accepts, which is shown the sheet's
// first rows. Returns nothing if it accepts none. Throws Error if a row is longer than the header.
std::optional<Sheet> read_sheet(const std::string& text, const std::string& name,
                                const std::function<bool(const Sheet&)>& is_header);

// Without the spaces around it, non-breaking ones included.
std::string trimmed_cell(const std::string& cell);

// In lower case, with one space wherever there was punctuation, and one at each end.
std::string words_of(const std::string& text);

// The same for two spellings of an id: a spreadsheet drops zeros, and people change the case.
std::string key_of(const std::string& id);

}  // namespace warplab
