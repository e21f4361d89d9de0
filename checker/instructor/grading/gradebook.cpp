#include "instructor/grading/gradebook.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "report/grades/class_data.hpp"
#include "report/grades/class_html.hpp"
#include "support/error.hpp"

namespace warplab {
namespace {

constexpr std::array kOutputs{"results.json", "grades.csv", "upload.csv",
                              "junit.xml",    "class.html", "feedback"};

// Those that only left the starter as it was have nothing to do with each other.
void find_duplicates(std::vector<Grade>& grades) {
  constexpr size_t kMostListed = 50;
  std::map<std::string, std::vector<std::string>> groups;
  for (const Grade& grade : grades) {
    if (!grade.submission.fingerprint.empty() && grade.submission.equals != kTheStarter)
      groups[grade.submission.fingerprint].push_back(grade.submission.id);
  }
  for (Grade& grade : grades) {
    for (const std::string& id : groups[grade.submission.fingerprint]) {
      if (id != grade.submission.id && grade.same_as.size() < kMostListed)
        grade.same_as.push_back(id);
    }
  }
}

void fill_roster(Gradebook& book, const fs::path& upload) {
  const Plan& plan = book.plan;
  const Roster roster(plan.roster, "the roster", plan.column, plan.lab);
  book.column = roster.grade_heading();
  std::set<std::string> enrolled;
  std::map<std::string, int> handed_in;
  for (const Grade& grade : book.grades) ++handed_in[Roster::key_of(grade.submission.id)];
  for (const Student& student : roster.students()) {
    const std::string key = Roster::key_of(student.id);
    if (enrolled.insert(key).second && handed_in.count(key) == 0) book.missing.push_back(student);
  }
  std::map<std::string, double> shares;
  for (const Grade& grade : book.grades) {
    const std::string key = Roster::key_of(grade.submission.id);
    // Of "Ada" and "ada", neither can be taken for the roster's.
    if (enrolled.count(key) == 0 || handed_in[key] > 1) {
      book.not_enrolled.push_back({grade.submission.id, grade.submission.name});
    } else if (grade.score) {
      shares[key] = *grade.score / plan.scoring.out_of;
    }
  }
  write_file(upload, csv_text(roster.filled(shares, plan.scoring.out_of)));
}

}  // namespace

void claim_folder(const Store& store, const std::string& lab, const fs::path& roster) {
  const std::optional<Plan> earlier = store.plan();
  if (earlier && earlier->lab != lab)
    throw Error("{} holds the grades of {}. Give another --out", display_path(store.out()),
                earlier->lab);
  for (const char* name : kOutputs) {
    const fs::path file = store.out() / name;
    std::error_code no_roster;
    const bool ours =
        fs::exists(store.work() / "plan.json") && !fs::equivalent(file, roster, no_roster);
    if (fs::exists(file) && !ours)
      throw Error("grading would write over {}. Move it, or give another --out",
                  display_path(file));
  }
}

Gradebook write_reports(const Store& store) {
  const FileLock only_us(store.lock("reports"));
  std::optional<Plan> plan = store.plan();
  if (!plan)
    throw Error("{} has no plan of a grading. Run `grade` again", display_path(store.out()));
  Gradebook book{std::move(*plan)};
  const fs::path feedback = store.out() / "feedback";
  const std::vector<fs::path> earlier = files_in(feedback, ".html");
  std::set<fs::path> stale(earlier.begin(), earlier.end());
  for (const PlannedSubmission& submission : book.plan.submissions) {
    Grade grade = grade_of(submission, store.record(submission.key), book.plan.scoring);
    write_file(feedback / grade.file_name(), feedback_html(grade, book.plan));
    stale.erase(feedback / grade.file_name());
    std::string().swap(grade.record.html);
    std::string().swap(grade.record.text);
    book.grades.push_back(std::move(grade));
  }
  for (const fs::path& page : stale) fs::remove(page);
  find_duplicates(book.grades);
  if (book.plan.roster.empty()) {
    fs::remove(store.out() / "upload.csv");  // it would have old grades in it
  } else {
    fill_roster(book, store.out() / "upload.csv");
  }
  write_file(store.out() / "grades.csv", grades_csv(book));
  write_file(store.out() / "junit.xml", junit_xml(book));
  write_file(store.out() / "class.html", class_html(book));
  write_file(store.out() / "results.json", results_json(book));
  return book;
}

}  // namespace warplab
