// The command line. docs/commands.md describes it.
#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>

#include "build_config.hpp"
#include "cli/commands.hpp"
#include "report/style.hpp"
#include "support/interrupt.hpp"

namespace warplab {
namespace {

constexpr int kUsageOrSetUp = 2;

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", config::kVersion);
    app_.footer(
        "With no command: shows your progress and checks the first unfinished lab.\n"
        "LAB is a number (4), a name (bank-conflicts) or a folder.");
    app_.require_subcommand(0, 1);
    json(&app_);

    CLI::App* check = add("check", "Is the kernel right, and how fast is it?", check_command);
    lab(check, "A lab, or \"all\"")->required();
    file(check);
    json(check);
    seed(check);
    check->add_option("--on", options_.on, "Where to run (default: the GPU, if there is one)")
        ->check(CLI::IsMember({"gpu", "simulator"}));
    check->add_flag("--no-timing", options_.untimed, "Leave out the benchmarks");

    profile(check);

    CLI::App* explain = add("explain", "Why is the kernel slow, line by line?", explain_command);
    lab(explain)->required();
    file(explain);
    json(explain);
    html(explain);
    seed(explain);
    profile(explain);

    CLI::App* run =
        add("run", "Run any CUDA program on the simulator; its arguments go after --", run_command);
    run->add_option("FILE", options_.files, "Its source files")->required();
    run->add_option("-I", options_.include_folders, "A folder of headers")->allow_extra_args(false);
    run->add_option("-D", options_.defines, "NAME or NAME=VALUE")->allow_extra_args(false);
    run->add_flag("--debug", options_.debug,
                  "Check an unoptimised build too, where more mistakes show");
    run->add_option_function<double>(
           "--host-seconds", [this](double seconds) { options_.host_seconds = seconds; },
           "The time that host code may take (default: 30, or any at a terminal)")
        ->check(CLI::PositiveNumber);
    json(run);
    html(run);
    profile(run);

    lab(add("start", "Copy a lab's starter to kernel.cu, for you to edit", start_command))
        ->required();
    lab(add("reset", "Go back to the starter, keeping a backup", reset_command))->required();
    json(add("list", "The labs, and how far you have come", list_command));

    CLI::App* bench =
        add("bench", "Time the starter, steps, reference and libraries on a GPU", bench_command);
    lab(bench, "A lab (default: all)");
    json(bench);
    seed(bench);

    CLI::App* calibrate =
        add("calibrate", "Measure this GPU, and write a profile for estimates", calibrate_command);
    calibrate->add_option("--out", options_.out,
                          "The file to write (default: in .warplab/profiles/)");
    json(calibrate);
    add("warm-up", "Estimate the starters and references ahead of the first check",
        warm_up_command);

    json(add("doctor", "Diagnose the set-up", doctor_command));
  }

  int run(int argc, char** argv) {
    char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
    if (dashes != argv + argc && std::find(argv, dashes, std::string_view("run")) != dashes) {
      options_.arguments.assign(dashes + 1, argv + argc);
      argc = static_cast<int>(dashes - argv);
    }
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : kUsageOrSetUp;
    }
    return chosen_(options_);
  }

 private:
  using Handler = int (*)(const Options&);

  CLI::App* add(const char* name, const char* description, Handler handler) {
    return app_.add_subcommand(name, description)->footer("")->callback([this, handler] {
      chosen_ = handler;
    });
  }
  CLI::Option* lab(CLI::App* command, const char* description = "A lab") {
    return command->add_option("LAB", options_.lab, description);
  }
  void file(CLI::App* command) {
    command->add_option("--file", options_.file,
                        "The kernel (default: kernel.cu, else the starter)");
  }
  void json(CLI::App* command) {
    command->add_option("--json", options_.json,
                        "Write the result to this file, or - for standard output");
  }
  void html(CLI::App* command) {
    command->add_option("--html", options_.html, "Write a page with pictures to this file");
  }
  void profile(CLI::App* command) {
    command->add_option("--profile", options_.profile,
                        "Estimate for the GPU of this file from `calibrate` (default: an H100)");
  }
  void seed(CLI::App* command) {
    const auto digits = [](const std::string& text) {
      const bool whole = !text.empty() && text.size() <= 19 &&
                         text.find_first_not_of("0123456789") == std::string::npos;
      return std::string(whole ? "" : "must be a whole number of at most 19 digits");
    };
    const auto store = [this](const std::string& text) { options_.seed = std::stoull(text); };
    command
        ->add_option_function<std::string>("--seed", store,
                                           "Replay the random data of an earlier run")
        ->check(digits);
  }

  CLI::App app_{"warplab: learn why a GPU kernel is slow", "lab"};
  Options options_;
  Handler chosen_ = next_command;
};

}  // namespace
}  // namespace warplab

int main(int argc, char** argv) {
  try {
    warplab::catch_interrupts();
    return warplab::CommandLine().run(argc, argv);
  } catch (const warplab::Interrupted& interrupted) {
    // Dying of the signal tells a calling shell loop to stop too.
    std::signal(interrupted.signal, SIG_DFL);
    std::raise(interrupted.signal);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "lab: %s\n", warplab::printable(error.what()).c_str());
  }
  return warplab::kUsageOrSetUp;
}
