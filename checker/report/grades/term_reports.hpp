// A term's gradebook as a sheet, a page, JSON and a summary for the terminal.
#pragma once

#include <string>

#include "model/grading/term.hpp"

namespace warplab {

std::string term_csv(const Term& term);
std::string term_html(const Term& term);
std::string term_json(const Term& term);
std::string term_text(const Term& term, const std::string& sheet, const std::string& page);

// Whether a file's text is an earlier result of term_csv or term_html, and so may be replaced.
bool is_term_report(const std::string& text);

}  // namespace warplab
