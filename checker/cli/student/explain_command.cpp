#include "cli/student/checking.hpp"
#include "cli/student/commands.hpp"
#include "cli/student/output.hpp"
#include "judge/compile/lab_loader.hpp"
#include "report/json/explain_json.hpp"
#include "report/text/explain_text.hpp"

namespace warplab {

int explain_command(const Options& options, ExplainPage page) {
  const Lab& lab = find_lab(options.lab);
  const Output output(options.json, stdout, options.html);
  CheckOptions how = check_options(options);
  how.backend = Backend::Simulator;
  how.explain_wrong = true;
  const CheckResult result = check_one(lab, options, how);
  output.text(explain_text(result, how.profile, output.style()));
  output.json(explain_json(result, how.profile));
  output.html([&] { return page(result, how.profile); });
  return exit_code_of(result.verdict);
}

}  // namespace warplab
