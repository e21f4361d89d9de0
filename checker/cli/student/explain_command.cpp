#include "cli/student/checking.hpp"
#include "cli/student/commands.hpp"
#include "cli/student/output.hpp"
#include "judge/assembly/disassemble.hpp"
#include "judge/compile/lab_loader.hpp"
#include "report/json/explain_json.hpp"
#include "report/text/explain_text.hpp"

namespace warplab {

namespace {

void add_assembly(const Lab& lab, CheckResult& result) {
  if (result.explanations.empty() || result.explanations[0].assembly) return;
  Explanation& headline = result.explanations[0];
  headline.assembly = assembly_of(lab, load_source(result.file), headline.launches);
}

}  // namespace

int explain_command(const Options& options, ExplainPage page) {
  const Lab& lab = find_lab(options.lab);
  const Output output(options.json, stdout, options.html);
  CheckOptions how = check_options(options);
  how.backend = Backend::Simulator;
  how.explain_wrong = true;
  CheckResult result = check_one(lab, options, how);
  if (options.ptx) add_assembly(lab, result);
  output.text(explain_text(result, how.profile, output.style()));
  output.json(explain_json(result, how.profile));
  output.html([&] {
    add_assembly(lab, result);
    return page(result, how.profile);
  });
  return exit_code_of(result.verdict);
}

}  // namespace warplab
