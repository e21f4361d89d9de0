#include "cli/pictures/commands.hpp"

#include "cli/student/commands.hpp"
#include "course/pictures/photo_file.hpp"
#include "judge/check/filter_photo.hpp"
#include "judge/compile/lab_loader.hpp"
#include "report/html/html.hpp"
#include "report/json/json.hpp"
#include "report/text/terminal.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

int image_command(const Options& options) {
  const Lab& lab = find_lab(options.lab);
  const Output output(options.json);
  if (!lab.photo_case) throw Error("{} does not work on pictures", lab.name);
  if (lower_case(fs::path(options.out).extension()) != ".png")
    throw Error("the result is a PNG, so give it a name that ends in .png, not {}", options.out);
  const Photo photo = read_photo(options.picture);
  if (fs::exists(options.out) && fs::equivalent(options.picture, options.out))
    throw Error("{} is the input picture. Choose another name for the result", options.out);

  Filtered filtered;
  {
    const StatusLine status;
    status.show(lab.name + ": filtering " + photo.shape.name());
    filtered =
        filter_photo(lab, load_source(current_file(lab, options.file)), photo, wants_gpu(options));
  }
  if (filtered.photo) write_png(options.out, *filtered.photo);
  output.text(photo_text(filtered.result, filtered.photo ? options.out : "", output.style()));
  output.json(check_json(filtered.result));
  return exit_code_of(filtered.result.verdict);
}

}  // namespace

int run_picture_command(const Options& options) {
  if (options.command == Subcommand::Image) return image_command(options);
  if (options.command == Subcommand::Trace) return trace_command(options);
  if (options.command == Subcommand::Explain) return explain_command(options, explain_html);
  if (options.command == Subcommand::Run) return run_command(options, run_html);
  throw Error("warplab-pictures does not have this command. Run it through warplab");
}

}  // namespace warplab
