#include "report/trace/trace_html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "judge/compile/source.hpp"
#include "report/html/highlight.hpp"
#include "report/html/prose_html.hpp"
#include "report/html/templates.hpp"
#include "report/trace/trace_page_data.hpp"
#include "report/trace/trace_words.hpp"
#include "report/words/basic_words.hpp"
#include "report/words/finding_words.hpp"
#include "report/words/problem_words.hpp"

namespace warplab {
namespace {

constexpr const char* kIntroduction =
    "A warp is 32 threads that run together, and each of them is one lane. A step is one line of "
    "source, run by the lanes that are active. An access to global memory costs one sector for "
    "each piece of 32 bytes that it touches. An access to shared memory takes one wavefront, or "
    "several if there is a bank conflict.";

using LineIndices = std::map<int, int>;  // from a line's number to its index in Trace::lines

// Lines that are far from any that ran are left out.
Fields file_fields(const std::string& file, const LineIndices& indices) {
  constexpr int kNearbyLines = 40;
  const std::vector<std::string> code = highlighted_lines(lines_of(file));
  std::set<int> shown;
  for (const auto& [number, index] : indices) {
    const int last = std::min(number + kNearbyLines, static_cast<int>(code.size()));
    for (int near = std::max(1, number - kNearbyLines); near <= last; ++near) shown.insert(near);
    shown.insert(number);
  }
  return {
      {"name", fs::path(file).filename().string()},
      {"lines", field_list(shown, [&](int number) {
         const auto index = indices.find(number);
         const auto at = static_cast<size_t>(number - 1);
         return Fields{
             {"number", std::to_string(number)},
             {"after_gap", number > 1 && shown.count(number - 1) == 0},
             {"index", unless_empty(index != indices.end() ? std::to_string(index->second) : "")},
             {"code", at < code.size() ? code[at] : ""}};
       })}};
}

FieldList source_fields(const Trace& trace) {
  std::map<std::string, LineIndices> files;
  for (size_t i = 0; i < trace.lines.size(); ++i) {
    if (!trace.lines[i].file.empty())
      files[trace.lines[i].file][trace.lines[i].line] = static_cast<int>(i);
  }
  return field_list(files, [](const auto& file) { return file_fields(file.first, file.second); });
}

// A button that goes to the step. If the page lacks that step, it is the command that shows it.
Fields side_fields(const TraceResult& result, const Trace& trace, const TraceCommand& command,
                   const TraceMark& mark) {
  const WarpTrace& warp = trace.warps[mark.warp];
  const TraceStep* step = warp.step(mark.step);
  if (step == nullptr) {
    return {{"button", false},
            {"command", command.for_warp(result, warp, fmt::format("--from {}", mark.step))}};
  }
  const SourceLine& place = trace.lines[step->line];
  const bool blocks_differ = trace.warps.front().block.xyz != trace.warps.back().block.xyz;
  return {
      {"button", true},
      {"side", std::to_string(mark.warp)},
      {"step", std::to_string(mark.step)},
      {"lane", std::to_string(mark.lane)},
      {"access", unless_empty(mark.access ? std::to_string(*mark.access) : "")},
      {"label", fmt::format("{}, lane {}, line {}",
                            blocks_differ ? warp_words(warp) : fmt::format("warp {}", warp.warp),
                            mark.lane, place.line)},
      {"code", highlighted(line_of(place.file, place.line))}};
}

Fields finding_fields(const TraceResult& result, const TraceCommand& command, size_t index,
                      Prose& prose) {
  const Finding& finding = result.findings[index];
  std::string message = finding_words(finding) + ".";
  FieldList sides;
  if (result.trace) {
    const TracedFinding& traced = result.trace->findings[index];
    message += " " + mark_words(*result.trace, traced);
    for (const std::optional<TraceMark>& mark : {traced.own, traced.other}) {
      if (mark) sides.emplace_back(side_fields(result, *result.trace, command, *mark));
    }
  }
  return {{"kind", name_of(finding.kind)},
          {"place", unless_empty(sides.empty() && finding.line > 0
                                     ? file_and_line(finding.file, finding.line)
                                     : "")},
          {"message", prose.markup(message)},
          {"sides", sides}};
}

FieldList slow_fields(const Trace& trace) {
  constexpr size_t kMostSlowButtons = 6;
  std::vector<SlowAccess> all = slow_accesses(trace, trace.warps.front());
  all.resize(std::min(all.size(), kMostSlowButtons));
  std::string last_cost;
  return field_list(all, [&](const SlowAccess& slow) {
    const std::string cost = cost_words(trace, *slow.access);
    const bool is_repeated = std::exchange(last_cost, cost) == cost;
    return Fields{{"step", std::to_string(slow.step)},
                  {"access", std::to_string(slow.index)},
                  {"line", std::to_string(slow.line.line)},
                  {"cost", unless_empty(is_repeated ? "" : cost)}};
  });
}

FieldList limit_fields(const TraceResult& result, const WarpTrace& warp,
                       const TraceCommand& command, Prose& prose) {
  std::vector<std::string> sentences = limit_words(result, warp);
  if (result.problem) sentences.insert(sentences.begin(), problem_words(result.problem));
  FieldList limits = field_list(sentences, [&](const std::string& sentence) {
    return Fields{{"text", prose.markup(sentence)}, {"command", false}};
  });
  if (warp.first_step > 1 || warp.last_step() < warp.total_steps) {
    const int64_t next = warp.last_step() < warp.total_steps ? warp.last_step() + 1 : 1;
    limits.emplace_back(
        Fields{{"text", fmt::format("This page has steps {} to {} of {}. For another part, run:",
                                    warp.first_step, warp.last_step(), warp.total_steps)},
               {"command",
                command.for_warp(result, warp, fmt::format("--from {} --html next.html", next))}});
  }
  return limits;
}

}  // namespace

std::string trace_html(const TraceResult& result, const TraceCommand& command) {
  Prose prose;
  FieldList findings;
  for (size_t i = 0; i < result.findings.size(); ++i)
    findings.emplace_back(finding_fields(result, command, i, prose));
  Fields fields{{"launch", launch_words(result)}, {"findings", findings}};
  if (!result.trace) {
    const std::string problem = problem_words(result.problem);
    fields.emplace("kernel", "Nothing to trace");
    fields.emplace(
        "limits",
        FieldList{Fields{{"text", prose.markup(result.verdict == Verdict::CompileError
                                                   ? "The code does not compile."
                                                   : "No kernel was launched. " + problem)},
                         {"command", unless_empty(diagnostics_words(result.diagnostics))}}});
    fields.emplace("terms", prose.definitions());
    return render_page("Nothing to trace", render("trace.html", fields), {"trace.css"});
  }
  const Trace& trace = *result.trace;
  const bool has_steps = !trace.warps.front().steps.empty();
  FieldList warps;
  for (const WarpTrace& warp : trace.warps) {
    warps.emplace_back(Fields{{"side", std::to_string(warps.size())}, {"label", warp_words(warp)}});
  }
  const WarpTrace& chosen = trace.warps.front();
  fields.insert({{"kernel", trace.kernel},
                 {"warp", fmt::format("{}, {}", warp_words(chosen), threads_words(trace, chosen))},
                 {"limits", limit_fields(result, chosen, command, prose)},
                 {"introduction", prose.markup(kIntroduction)},
                 {"slow", unless_empty(slow_fields(trace))},
                 {"has_steps", has_steps},
                 {"warps", warps.size() > 1 ? unless_empty(warps) : Field(false)},
                 {"files", source_fields(trace)},
                 {"data", trace_page_data(trace)}});
  fields.emplace("terms", prose.definitions());
  return render_page("Trace of " + trace.kernel, render("trace.html", fields),
                     {"trace.css", has_steps ? "trace.js" : ""});
}

}  // namespace warplab
