// The command that joins a term's gradings into one sheet and one page.
#include <cstddef>
#include <string>

#include "cli/instructor/commands.hpp"
#include "cli/student/output.hpp"
#include "instructor/term/term.hpp"
#include "report/grades/term_reports.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace warplab {
namespace {

// It would be easy to name the platform's gradebook here, or a sheet that has columns added by
// hand.
void refuse_to_replace_other_file(const char* flag, const fs::path& file) {
  if (fs::is_directory(file))
    throw Error("{} needs a file, and {} is a folder", flag, file.string());
  if (!fs::is_regular_file(file) || fs::is_empty(file)) return;
  if (!is_term_report(decode_text(read_file(file)))) {
    throw Error(
        "{} already exists, and is not as this command writes it. Nothing was written. Delete it, "
        "or give another name with {}",
        file.string(), flag);
  }
}

}  // namespace

int gradebook_command(const Options& options) {
  const Output output(options.json, stdout, options.html);
  const fs::path sheet = options.out;
  const fs::path page =
      options.html.empty() ? fs::path(sheet).replace_extension(".html") : fs::path(options.html);
  if (fs::weakly_canonical(fs::absolute(sheet)) == fs::weakly_canonical(fs::absolute(page)))
    throw Error("the sheet and the page need different names. Give --out a name that ends in .csv");
  refuse_to_replace_other_file("--out", sheet);
  refuse_to_replace_other_file("--html", page);

  const Term term = combine_gradings({{options.files.begin(), options.files.end()},
                                      options.weights,
                                      static_cast<size_t>(options.drop_lowest)});
  write_file(sheet, term_csv(term));
  write_file(page, term_html(term));
  if (!options.json.empty()) output.json(term_json(term));
  output.text(term_text(term, sheet, page));
  return 0;
}

}  // namespace warplab
