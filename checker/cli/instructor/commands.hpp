// The commands of `warplab-instructor`. Each prints its result and returns the exit code.
#pragma once

#include "cli/arguments/options.hpp"

namespace warplab {

int slides_command(const Options& options);
int docs_command(const Options& options);
int export_command(const Options& options);
int grade_command(const Options& options);
int gradebook_command(const Options& options);
int grade_one_command(const Options& options);
int grade_task_command(const Options& options);
int grade_reports_command(const Options& options);

}  // namespace warplab
