#include "instructor/grading/gradebook.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "instructor/grading/class_list.hpp"
#include "instructor/grading/feedback_zip.hpp"
#include "instructor/grading/grade.hpp"
#include "instructor/grading/upload.hpp"
#include "instructor/similarity/similarity.hpp"
#include "report/grades/class_data.hpp"
#include "report/grades/class_html.hpp"
#include "report/grades/class_text.hpp"
#include "support/error.hpp"

namespace warplab {
namespace {

constexpr std::array kOutputs{"results.json", "grades.csv", "upload.csv",
                              "junit.xml",    "class.html", "feedback"};
// Release 5d0c7e7 did not write these, so in one of its folders they are the instructor's.
constexpr std::array kNewerOutputs{"feedback.zip", "similarity.html"};

// Students who only left the starter as it was have nothing to do with each other, and partners
// are meant to have the same code.
void find_duplicates(std::vector<Grade>& grades) {
  constexpr size_t kMostListed = 50;
  std::map<std::string, std::vector<const Grade*>> groups;
  for (const Grade& grade : grades) {
    if (!grade.submission.fingerprint.empty() && grade.submission.equals != kTheStarter)
      groups[grade.submission.fingerprint].push_back(&grade);
  }
  for (Grade& grade : grades) {
    for (const Grade* other : groups[grade.submission.fingerprint]) {
      if (grade.same_as.size() == kMostListed) break;
      if (other != &grade && (grade.team.empty() || grade.team != other->team))
        grade.same_as.push_back(other->submission.id);
    }
  }
}

// Release 5d0c7e7 kept no list of them, but its upload.csv has a cell for each score that it gave.
WrittenCells cells_written_earlier(const Store& store, const Plan& plan) {
  if (std::optional<WrittenCells> written = store.written_cells()) return *std::move(written);
  const fs::path file = store.out() / "upload.csv";
  if (!fs::exists(file)) return {};
  try {
    const Roster upload(read_instructor_file(file), file, plan.column, plan.lab);
    WrittenCells written{upload.grade_heading()};
    for (const auto& [id, score] : store.reported_scores()) {
      const RosterEntry* entry = upload.find(id);
      if (score && entry != nullptr) written.cells.push_back({key_of(id), entry->cell});
    }
    return written;
  } catch (const Error&) {
    return {};  // then every grade in the roster is kept, which harms nothing
  }
}

void write_feedback(const Store& store, const ClassList& list, Upload* upload, Gradebook& book) {
  const fs::path folder = store.out() / "feedback";
  const std::vector<fs::path> earlier = files_in(folder, ".html");
  std::set<fs::path> stale(earlier.begin(), earlier.end());
  FeedbackZip zip(store);
  // With groups, some versions of Moodle take a folder's number for a group's, and others for a
  // participant's. So no name in the zip would be safe.
  const bool has_groups = std::any_of(list.members.begin(), list.members.end(),
                                      [](const ClassMember& one) { return !one.group.empty(); });
  if (has_groups) add_notice(book.notices, Notice::Kind::GroupFeedback);
  book.grades.reserve(list.members.size());
  for (const ClassMember& member : list.members) {
    Grade grade = grade_of(member, store.record(member.submission.key), book.plan.scoring);
    if (upload != nullptr && list.roster && member.on_roster) {
      grade.standing = upload->enter(*list.roster->find(member.submission.id), grade.score,
                                     member.adjustment.excused);
    } else if (upload != nullptr) {
      book.not_enrolled.push_back({member.submission.id, member.submission.name});
    }
    const std::string page = feedback_html(grade, book.plan);
    write_file(folder / grade.file_name(), page);
    stale.erase(folder / grade.file_name());
    if (!has_groups) zip.add(grade, page, book.notices);
    // Only one student's report is in memory at a time.
    std::string().swap(grade.record.html);
    std::string().swap(grade.record.text);
    book.grades.push_back(std::move(grade));
  }
  for (const fs::path& page : stale) fs::remove(page);
  book.zipped_pages = zip.finish();
}

void write_grades_and_upload(const Store& store, Gradebook& book) {
  const ClassList list = class_list(book.plan);
  book.notices = list.notices;
  if (!list.roster) {
    write_feedback(store, list, nullptr, book);
    return;
  }
  Upload upload(*list.roster, book.plan, cells_written_earlier(store, book.plan));
  write_feedback(store, list, &upload, book);
  for (const MissingStudent& student : list.missing) {
    const RosterEntry& entry = *list.roster->find(student.id);
    book.missing.push_back(
        {entry.id, entry.name, upload.enter(entry, std::nullopt, student.excused)});
  }
  book.column = list.roster->grade_heading();
  book.cells = upload.cells();
  book.notices.insert(book.notices.end(), upload.notices().begin(), upload.notices().end());
  store.save(upload.written());
  write_file(store.out() / "upload.csv", upload.text());
}

// Results that are more likely to come from a mistake in the command than from the class.
void add_doubts(Gradebook& book) {
  const auto all = [&](const auto& test) {
    constexpr size_t kFewest = 3;
    return book.grades.size() >= kFewest &&
           std::all_of(book.grades.begin(), book.grades.end(), test);
  };
  const Scoring& scoring = book.plan.scoring;
  for (const Grade& grade : book.grades) {
    if (scoring.penalizes_lateness() && grade.lateness.kind == Lateness::Kind::Unknown &&
        grade.score && !grade.adjustment.score && !grade.standing.excused)
      add_notice(book.notices, Notice::Kind::LatenessUnknown,
                 who_words(grade.submission.id, grade.submission.name));
  }
  if (!scoring.late.due.empty() && all([](const Grade& one) { return one.lateness.is_late(); }))
    add_notice(book.notices, Notice::Kind::EveryoneLate);
  if (all([](const Grade& one) { return one.verdict == "compile-error"; }))
    add_notice(book.notices, Notice::Kind::NothingCompiles);
  if (book.not_enrolled.size() == book.grades.size())
    add_notice(book.notices, Notice::Kind::NobodyOnRoster);
}

void compare_the_class(const Store& store, Gradebook& book) {
  const Plan& plan = book.plan;
  SimilarityRequest request{
      plan.lab, {}, {plan.past.begin(), plan.past.end()}, store.out() / "similarity.html"};
  std::set<std::string> keys{""};
  for (const Grade& grade : book.grades) {
    // A shared submission is compared once, under the name of the student who handed it in.
    const PlannedSubmission& submission = grade.submission;
    if (grade.partner.empty() && keys.insert(submission.key).second)
      request.submissions.push_back(
          {submission.id, submission.name, store.sources(submission.key), grade.team});
  }
  book.similarity = compare_submissions(request);
  if (!book.similarity.not_compared.empty())
    add_notice(book.notices, Notice::Kind::NotCompared, book.similarity.not_compared);
}

}  // namespace

void claim_folder(const Store& store, const std::string& lab, const std::vector<fs::path>& inputs) {
  const std::optional<Plan> earlier = store.plan();
  if (earlier && earlier->lab != lab)
    throw Error("{} holds the grades of {}. Give another --out for {}", display_path(store.out()),
                earlier->lab, lab);
  const auto claim = [&](const char* name, bool may_be_ours) {
    const fs::path file = store.out() / name;
    const bool is_input = std::any_of(inputs.begin(), inputs.end(), [&](const fs::path& input) {
      std::error_code absent;
      return fs::equivalent(file, input, absent);
    });
    if (fs::exists(file) && (is_input || !may_be_ours))
      throw Error("grading would write over {}. Move it, or give another --out",
                  display_path(file));
  };
  const bool has_plan = fs::exists(store.plan_file());
  for (const char* name : kOutputs) claim(name, has_plan);
  const bool is_from_release = earlier && !earlier->rubric;
  for (const char* name : kNewerOutputs) claim(name, has_plan && !is_from_release);
}

Gradebook write_reports(const Store& store) {
  const FileLock only_us(store.lock("reports"));
  std::optional<Plan> plan = store.plan();
  if (!plan)
    throw Error("{} is missing or damaged. Run `grade` again", display_path(store.plan_file()));
  Gradebook book{std::move(*plan)};
  write_grades_and_upload(store, book);
  find_duplicates(book.grades);
  add_doubts(book);
  if (book.plan.compares_submissions) compare_the_class(store, book);
  std::stable_sort(book.notices.begin(), book.notices.end(),
                   [](const Notice& a, const Notice& b) { return a.kind < b.kind; });
  write_file(store.out() / "grades.csv", grades_csv(book));
  write_file(store.out() / "junit.xml", junit_xml(book));
  write_file(store.out() / "class.html", class_html(book));
  write_file(store.out() / "results.json", results_json(book));
  return book;
}

}  // namespace warplab
