#include "report/words/cause_words.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <variant>

#include "report/words/basic_words.hpp"
#include "report/words/words_for_causes.hpp"

namespace warplab {

std::string large_figure(double value) {
  if (value < 10'000) return figure(value);
  std::string digits = fmt::format("{:.0f}", value);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string bytes_text(double bytes) {
  if (bytes >= 1e9) return figure(bytes / 1e9) + " GB";
  return bytes >= 1e6 ? figure(bytes / 1e6) + " MB" : amount_of(std::round(bytes), "byte");
}

std::string amount_of(double amount, const std::string& noun) {
  const std::string number = large_figure(amount);
  return fmt::format("{} {}{}", number, noun, number == "1" ? "" : "s");
}

CauseWords cause_words(const Cause& cause) {
  return std::visit([](const auto& details) { return words_for(details); }, cause.details);
}

std::string title_words(const Cause& cause) {
  const std::string title = cause_words(cause).title;
  return cause.benchmark.empty() ? title
                                 : fmt::format("{} (on the benchmark {})", title, cause.benchmark);
}

std::string gain_words(const Cause& cause) {
  if (cause.kind == CauseKind::DeletedLoads) return "";
  if (cause.speedup < kWorthFixing)
    return "Fixing this would gain little for now, because other things take more of the time.";
  return fmt::format("Fixing only this would make the {} about {} faster (estimated).",
                     cause.is_on_host() ? "program" : "kernel", speedup_text(cause.speedup));
}

std::string speedup_text(double speedup) {
  return speedup < 10 ? fmt::format("{:.{}f}×", speedup, speedup < 1.095 ? 2 : 1)
                      : large_figure(speedup) + "×";
}

const char* limit_words(Limit limit) {
  constexpr std::array kWords{"the bandwidth of DRAM",
                              "the bandwidth of the L2 cache",
                              "the number of passes through L1 and shared memory",
                              "the number of instructions",
                              "the number of texture fetches",
                              "atomics that must take turns",
                              "the number of blocks that must be started",
                              "latency (warps wait, and too few others are ready to run)",
                              "the fixed cost of a launch",
                              "the copies between the host and the GPU"};
  return kWords.at(static_cast<size_t>(limit));
}

std::string summary_words(const Explanation& explanation, const std::string& device) {
  const bool is_one_launch =
      explanation.launches.size() == 1 && explanation.launches[0].launches == 1;
  const char* subject = is_one_launch ? "The kernel takes" : "Together, the launches take";
  const std::string time =
      fmt::format("{} an estimated {} on the {}.",
                  explanation.is_about_copies() ? "The copies and kernels take" : subject,
                  duration_text(explanation.estimate.time_us), device);
  if (explanation.at_floor) {
    return time + " That is at or near the floor, so no code could do this job much faster.";
  }
  if (!explanation.is_about_copies() && !explanation.causes.empty() &&
      explanation.causes[0].is_on_host()) {
    return fmt::format("{} With its copies and waits, the program takes {}.", time,
                       duration_text(length_us(explanation.timeline)));
  }
  return fmt::format(
      "{} The bottleneck is {}.{}", time, limit_words(explanation.estimate.binding()),
      explanation.causes.empty() ? " We found no single fix that would gain 3% or more." : "");
}

std::string target_name(const TargetResult& target) {
  return fmt::format("at most {:g} {}", target.limit, target.what);
}

std::string speed_requirement_words(const CheckResult& result) {
  return fmt::format(
      "at least {:.2f}× as fast as the starter on the benchmark (yours: {})", result.speedup_needed,
      result.speedup_for_targets > 0 ? fmt::format("{:.2f}×", result.speedup_for_targets)
                                     : "no estimate");
}

std::string target_value_words(const TargetResult& target) {
  const double value = target.value.value_or(0);
  return value >= 100 ? large_figure(value) : fmt::format("{:.3g}", value);
}

std::string target_words(const TargetResult& target) {
  return fmt::format("{} (yours: {})", target_name(target), target_value_words(target));
}

std::string target_lines_words(const TargetResult& target) {
  constexpr std::array kVerbs{"contribute", "run", "take"};
  constexpr std::array kObjects{"the most", "the most instructions", "the most time"};
  const bool is_one = target.lines.largest.size() == 1;
  const auto basis = static_cast<size_t>(target.lines.share_of);
  return fmt::format("{} {}{} {}:", is_one ? "This line" : "These lines", kVerbs.at(basis),
                     is_one ? "s" : "", kObjects.at(basis));
}

std::string stretch_goal_words(const CheckResult& result) {
  return fmt::format("stretch goal (optional): within 10% of the reference's time{}",
                     result.speeds.at(0).measured ? "" : ", as estimated");
}

}  // namespace warplab
