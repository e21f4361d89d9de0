// The commands that look after the student's files, progress and set-up.
#include <algorithm>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "course/workspace.hpp"
#include "lab/catalog.hpp"
#include "report/course_text.hpp"
#include "report/json.hpp"

namespace warplab {

int start_command(const Options& options) {
  const Output output("");
  for (const Lab* lab : find_labs(options.lab)) {
    output.text(start_text(*lab, start_lab(*lab)));
  }
  return 0;
}

int reset_command(const Options& options) {
  const Lab& lab = find_lab(options.lab);
  Output("").text(reset_text(lab, reset_lab(lab)));
  return 0;
}

int list_command(const Options& options) {
  const Output output(options.json);
  const std::vector<Standing> standings = all_standings();
  output.text(list_text(standings, output.style()));
  output.json(list_json(standings));
  return 0;
}

int next_command(const Options& options) {
  const Output output(options.json);
  const std::vector<Standing> standings = all_standings();
  output.text(list_text(standings, output.style()) + "\n");
  const Standing* next = first_unfinished(standings);
  if (next == nullptr) {
    output.json(list_json(standings));
    return 0;
  }
  Options chosen = options;
  chosen.lab = next->lab->name;
  return check_command(chosen);
}

int doctor_command(const Options& options) {
  const Output output(options.json);
  const std::vector<Diagnosis> all = diagnose_setup();
  output.text(doctor_text(all, output.style()));
  output.json(doctor_json(all));
  const auto broken = [](const Diagnosis& part) { return part.required && !part.ok; };
  return std::any_of(all.begin(), all.end(), broken) ? 2 : 0;
}

}  // namespace warplab
