// Every command and flag, for CLI11.
#include <CLI/CLI.hpp>
#include <cstdio>

#include "build_config.hpp"
#include "cli/arguments/completion.hpp"
#include "cli/arguments/options.hpp"

namespace warplab {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", config::kVersion);
    app_.footer(
        "With no command, lab shows your progress and checks the first unfinished lab.\n"
        "LAB is a number (4), a name (bank-conflicts) or a folder.");
    app_.require_subcommand(0, 1);
    json(&app_);

    add_student_commands();
    add_run();
    add_trace();
    add_course_commands();
    add_grading();
    add_gradebook();
    add_editions();
  }

  const CLI::App& app() const { return app_; }

  ParsedArguments parse(int argc, char** argv) {
    char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
    const auto runs_a_program = [](std::string_view word) {
      return word == "run" || word == "trace";
    };
    if (dashes != argv + argc && std::any_of(argv, dashes, runs_a_program)) {
      options_.arguments.assign(dashes + 1, argv + argc);
      argc = static_cast<int>(dashes - argv);
    }
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return {std::nullopt, app_.exit(error) == 0 ? 0 : kUsageOrSetUpError};
    }
    return {options_};
  }

 private:
  void add_student_commands() {
    lab(add("start", "Copy a lab's starter to kernel.cu, for you to edit", Subcommand::Start))
        ->required();
    lab(add("reset", "Go back to the starter, and keep a backup", Subcommand::Reset))->required();
    json(add("list", "List the labs, and show your progress", Subcommand::List));

    CLI::App* check = add("check", "Test the kernel, and show how fast it is", Subcommand::Check);
    CLI::App* watch = add("watch", "Check again whenever the kernel is saved", Subcommand::Watch);
    CLI::App* explain =
        add("explain", "Show why the kernel is slow, line by line", Subcommand::Explain);
    CLI::App* hint = add("hint", "Give a hint, and a stronger one each time", Subcommand::Hint);
    lab(check, "A lab, or \"all\"")->required();
    lab(explain)->required();
    for (CLI::App* command : {watch, hint})
      lab(command, "A lab (default: the one you are working on)");
    for (CLI::App* command : {check, watch, explain, hint}) {
      file(command);
      seed(command);
      profile(command);
      if (command != hint) json(command);
      if (command != explain) on(command);
    }
    for (CLI::App* command : {check, watch})
      command->add_flag("--no-timing", options_.untimed, "Leave out the speeds and their causes");
    check->add_flag("--thorough", options_.thorough,
                    "Also simulate the whole benchmark, which takes a minute or so");
    number(check, "--case", options_.case_number, 1, "Run only this case, and show its inputs");
    html(explain);
    explain->add_flag("--ptx", options_.ptx, "Show the PTX and SASS of each source line");
    hint->add_option_function<size_t>(
            "--level", [this](size_t level) { options_.level = level; },
            "1 for the nudge, 2 for the idea, 3 for the lines")
        ->check(CLI::Range(1, 99));

    CLI::App* image = add("image", "Run the kernel on your own picture", Subcommand::Image);
    lab(image)->required();
    image->add_option("IN", options_.picture, "A PNG, JPEG, BMP or PGM file")->required();
    image->add_option("OUT", options_.out, "The PNG to write")->required();
    file(image);
    on(image);
    json(image);
  }

  void add_run() {
    CLI::App* run = add("run", "Run any CUDA program on the simulator; its arguments go after --",
                        Subcommand::Run);
    run->add_option("FILE", options_.files, "Its source files")->required();
    compiler_flags(run);
    run->add_flag("--debug", options_.debug,
                  "Check an unoptimised build too, where more mistakes show");
    run->add_option_function<double>(
           "--host-seconds", [this](double seconds) { options_.host_seconds = seconds; },
           "The time that host code may take (default: 30, or any at a terminal)")
        ->check(CLI::PositiveNumber);
    json(run);
    html(run);
    profile(run);
  }

  void add_trace() {
    CLI::App* trace =
        add("trace", "Follow one warp through the source, line by line", Subcommand::Trace);
    lab(trace, "A lab, or a CUDA program's file; the program's arguments go after --")->required();
    file(trace);
    number(trace, "--case", options_.case_number, 1, "The lab's case, as reports number it");
    number(trace, "--launch", options_.launch, 1, "The kernel launch, counted from 1");
    trace->add_option("--block", options_.block, "The block's index, as X,Y,Z");
    number(trace, "--warp", options_.warp, 0, "The warp within its block, counted from 0");
    number(trace, "--from", options_.first_step, 1, "The first step to show, counted from 1");
    number(trace, "--steps", options_.steps, 1, "The number of steps to show");
    compiler_flags(trace);
    seed(trace);
    json(trace);
    html(trace);
  }

  void add_course_commands() {
    CLI::App* experiment =
        add("experiment", "Rerun a walkthrough's side experiment", Subcommand::Experiment);
    experiment->add_option("NAME", options_.lab,
                           "Its name, its lab, or \"all\" (default: list them)");
    on(experiment);
    json(experiment);

    CLI::App* bench = add("bench", "Time the starter, steps, reference and libraries on a GPU",
                          Subcommand::Bench);
    lab(bench, "A lab (default: all)");
    json(bench);
    seed(bench);

    CLI::App* calibrate = add("calibrate", "Measure this GPU, and write a profile for estimates",
                              Subcommand::Calibrate);
    calibrate->add_option("--out", options_.out,
                          "The file to write (default: in .warplab/profiles/)");
    json(calibrate);

    add("slides", "Build the decks as HTML and PDF", Subcommand::Slides)
        ->add_option("--out", options_.out, "The folder to write (default: slides/built)");
    add("docs", "Bring the text's excerpts, tables and figures up to date", Subcommand::Docs)
        ->add_flag("--check", options_.check_only,
                   "Only list the pages that are out of date, and exit with 1 if there are any");
    add("warm-up", "Estimate the starters and references ahead of the first check",
        Subcommand::WarmUp);
    json(add("doctor", "Diagnose the set-up", Subcommand::Doctor));
  }

  void add_grading() {
    CLI::App* grade = add("grade", "Grade a whole class", Subcommand::Grade);
    grade->add_option("SUBMISSIONS", options_.file, "The platform's download, or a folder")
        ->required();
    grade->add_option("--lab", options_.lab, "The lab to grade")->required();
    grade->add_option("--out", options_.out, "The folder for the results; use it again to regrade")
        ->required();
    grade->add_option("--roster", options_.roster, "The platform's sheet of students, to fill in");
    grade->add_option("--column", options_.column, "The roster's column for these grades");
    grade->add_flag("--overwrite", options_.overwrite,
                    "Also replace the grades that someone else entered in the roster");
    grade->add_option("--adjust", options_.adjust,
                      "A CSV file of extensions, manual scores, partners and notes");
    grade->add_option("--past", options_.past, "An earlier term's submissions, to compare with")
        ->allow_extra_args(false);
    rubric(grade);
    grade->add_flag("--slurm", options_.slurm, "Do the work as a Slurm job array");
    grade
        ->add_option_function<int>(
            "--jobs", [this](int jobs) { options_.jobs = jobs; },
            "How many submissions to check at once (default: one per core)")
        ->check(CLI::Range(1, 1024));
    grade->add_flag("--weak-sandbox", options_.weak_sandbox,
                    "Use a weaker sandbox, on a machine that does not allow namespaces");
    grade->add_option("--gradescope", options_.gradescope,
                      "For one submission, write Gradescope's results to this file");
    seed(grade, "A secret seed for the data");
    on(grade);
    json(grade);

    for (const auto& [name, command] : {std::pair{"grade-one", Subcommand::GradeOne},
                                        {"grade-task", Subcommand::GradeTask},
                                        {"grade-reports", Subcommand::GradeReports}}) {
      CLI::App* inner = add(name, "", command)->group("");
      inner->add_option("DIR", options_.out)->required();
      inner->add_option("JOB", options_.job);
    }
  }

  void add_gradebook() {
    CLI::App* book =
        add("gradebook", "Combine several gradings into one sheet", Subcommand::Gradebook);
    book->add_option("DIR", options_.files, "The folders that `grade` wrote")->required();
    book->add_option("--out", options_.out, "The CSV file to write")->required();
    book->add_option("--weight", options_.weights, "LAB=WEIGHT, such as 4=2 (default: 1 each)")
        ->allow_extra_args(false);
    book->add_option("--drop-lowest", options_.drop_lowest,
                     "How many of each student's lowest scores to leave out")
        ->check(CLI::Range(0, 1000));
    html(book);
    json(book);
  }

  void add_editions() {
    add("update", "Take a later edition of the course, and keep your work", Subcommand::Update)
        ->add_option("EDITION", options_.file, "The folder of the later edition")
        ->required();
    CLI::App* init = add("init", "Make a workspace with the labs in it", Subcommand::Init);
    init->add_option("DIR", options_.out, "A new or empty folder")->required();

    add("new", "Make the two folders of a new lab", Subcommand::New)
        ->add_option("NAME", options_.lab,
                     "Such as \"transpose\", or \"21-transpose\" to choose its number")
        ->required();

    CLI::App* edition = add("export", "Make the course without its solutions, or an autograder",
                            Subcommand::Export);
    edition->add_option("KIND", options_.edition, "What to make")
        ->required()
        ->check(CLI::IsMember({"student", "gradescope"}));
    edition->add_option("DIR", options_.out, "The folder to write")->required();
    edition->add_option("--lab", options_.lab,
                        "For Gradescope, the one lab (default: a zip for each)");
    edition->add_option("--through", options_.through,
                        "For students, the last lab to include (default: all)");
    rubric(edition);

    add("completion", "Print a script that completes these commands in bash or zsh",
        Subcommand::Completion);
  }

  static void number(CLI::App* command, const char* flag, std::optional<int>& value, int least,
                     const char* description) {
    command->add_option_function<int>(
               flag, [&value](int given) { value = given; }, description)
        ->check(CLI::Range(least, 1'000'000'000));
  }
  void compiler_flags(CLI::App* command) {
    command->add_option("-I", options_.include_folders, "A folder of headers")
        ->allow_extra_args(false);
    command->add_option("-D", options_.defines, "NAME or NAME=VALUE")->allow_extra_args(false);
    command
        ->add_option("--nvcc", options_.nvcc_flags,
                     "Flags for nvcc, such as \"--use_fast_math -lcublas\"")
        ->allow_extra_args(false);
  }
  void rubric(CLI::App* command) {
    command->add_option("--rubric", options_.rubric, "A TOML file of weights, cases and limits");
  }
  CLI::App* add(const char* name, const char* description, Subcommand command) {
    return app_.add_subcommand(name, description)->footer("")->callback([this, command] {
      options_.command = command;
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
  void on(CLI::App* command) {
    command->add_option("--on", options_.on, "Where to run (default: the GPU, if there is one)")
        ->check(CLI::IsMember({"gpu", "simulator"}));
  }
  void html(CLI::App* command) {
    command->add_option("--html", options_.html, "Write a page with pictures to this file");
  }
  void profile(CLI::App* command) {
    command->add_option("--profile", options_.profile,
                        "Estimate for the GPU of this file from `calibrate` (default: an H100)");
  }
  void seed(CLI::App* command,
            const char* description = "Use the same random data as an earlier run") {
    const auto digits = [](const std::string& text) {
      const bool whole = !text.empty() && text.size() <= 19 &&
                         text.find_first_not_of("0123456789") == std::string::npos;
      return std::string(whole ? "" : "must be a whole number of at most 19 digits");
    };
    const auto store = [this](const std::string& text) { options_.seed = std::stoull(text); };
    command->add_option_function<std::string>("--seed", store, description)->check(digits);
  }

  CLI::App app_{"warplab: learn why a GPU kernel is slow", "lab"};
  Options options_;
};

}  // namespace
ParsedArguments parse_arguments(int argc, char** argv) { return CommandLine().parse(argc, argv); }

std::string completion_script() { return completion_script_for(CommandLine().app()); }

}  // namespace warplab
