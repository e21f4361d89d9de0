#include "instructor/term/term.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "instructor/term/lab_results.hpp"
#include "instructor/term/student_keys.hpp"
#include "model/lab/catalog.hpp"
#include "report/grades/class_text.hpp"
#include "report/grades/csv.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using ScoreStatus = TermScore::Status;

// In the order of their labs.
std::vector<LabResults> read_gradings(const std::vector<fs::path>& folders) {
  std::vector<LabResults> gradings;
  std::set<fs::path> seen;
  for (const fs::path& folder : folders) {
    LabResults results = read_lab_results(folder);
    if (seen.insert(fs::canonical(folder)).second) gradings.push_back(std::move(results));
  }
  std::stable_sort(gradings.begin(), gradings.end(), [](const LabResults& a, const LabResults& b) {
    return a.lab.name < b.lab.name;
  });
  return gradings;
}

// Folders of one lab become one column.
Term join_gradings(const std::vector<LabResults>& gradings) {
  const StudentKeys keys(gradings);
  Term term;
  std::map<std::string, TermStudent> students;
  std::map<std::string, std::set<size_t>> labs_of;          // by student
  std::map<std::string, const LabResults*> has_score_from;  // by student, for the present lab
  for (const LabResults& grading : gradings) {
    if (term.labs.empty() || term.labs.back().name != grading.lab.name) {
      term.labs.push_back(grading.lab);
      has_score_from.clear();
    } else if (term.labs.back().out_of != grading.lab.out_of) {
      throw Error("{} grades {} out of {}, but another of the folders grades it out of {}",
                  grading.folder.string(), grading.lab.name, grading.lab.out_of,
                  term.labs.back().out_of);
    }
    for (const LabResult& result : grading.students) {
      const std::string key = keys.key_of(result);
      TermStudent& student = students.try_emplace(key, TermStudent{result.id}).first->second;
      // Without a roster, the name is only what a file was called.
      if (result.name.size() > student.name.size() || student.name == student.id)
        student.name = result.name;
      if (!result.email.empty()) student.email = result.email;
      labs_of[key].insert(term.labs.size() - 1);
      student.scores.resize(term.labs.size());
      TermScore& score = student.scores.back();
      // Two sections may share a roster, and then both repeat what was entered on the platform.
      const bool is_repeated = score.status == result.score.status &&
                               score.points == result.score.points &&
                               (score.status == ScoreStatus::Excused || result.score.from_platform);
      if (result.score.status == ScoreStatus::Missing || is_repeated) continue;
      if (const auto [first, is_new] = has_score_from.emplace(key, &grading); !is_new) {
        throw Error("{} has a result for {} in both {} and {}. Give only the folder that counts",
                    who_words(result.id, result.name), grading.lab.name,
                    first->second->folder.string(), grading.folder.string());
      }
      score = result.score;
    }
  }
  std::set<size_t> matched;
  for (auto& [key, student] : students) {
    if (labs_of[key].size() > 1) matched.insert(labs_of[key].begin(), labs_of[key].end());
    student.scores.resize(term.labs.size());
    term.students.push_back(std::move(student));
  }
  for (size_t lab = 0; lab < term.labs.size() && term.labs.size() > 1; ++lab) {
    if (matched.count(lab) == 0) term.unmatched_labs.push_back(term.labs[lab].name);
  }
  std::stable_sort(term.students.begin(), term.students.end(),
                   [](const TermStudent& a, const TermStudent& b) {
                     return lower_case(a.name) < lower_case(b.name);
                   });
  return term;
}

// A grading may be of a lab that this course does not have, so the catalog is not asked.
TermLab& lab_named(const std::string& word, std::vector<TermLab>& labs) {
  std::vector<TermLab*> found;
  std::vector<std::string> names;
  for (TermLab& lab : labs) {
    names.push_back(lab.name);
    if (word == lab.name || word == lab.name.substr(lab.name.find('-') + 1) ||
        (number_in(word) && number_in(word) == number_in(lab_number(lab.name))))
      found.push_back(&lab);
  }
  if (found.size() == 1) return *found[0];
  throw Error("--weight: \"{}\" names {} of the graded labs, which are: {}", word,
              found.empty() ? "none" : "more than one", join(names, ", "));
}

void apply_weights(const std::vector<std::string>& weights, std::vector<TermLab>& labs) {
  constexpr double kLargestWeight = 1e6;
  std::set<std::string> weighted;
  for (const std::string& text : weights) {
    const size_t equals = text.find('=');
    const std::optional<double> weight =
        equals == std::string::npos ? std::nullopt : number_in(text.substr(equals + 1));
    if (!weight || *weight < 0 || *weight > kLargestWeight) {
      throw Error("--weight takes a lab and a number from 0 to {}, such as 4=2, and not \"{}\"",
                  kLargestWeight, text);
    }
    TermLab& lab = lab_named(std::string(trim(text.substr(0, equals))), labs);
    if (!weighted.insert(lab.name).second) throw Error("--weight is given twice for {}", lab.name);
    lab.weight = *weight;
  }
}

void add_up(const std::vector<TermLab>& labs, size_t drop_lowest, TermStudent& student) {
  std::vector<size_t> counting;
  for (size_t lab = 0; lab < labs.size(); ++lab) {
    const ScoreStatus status = student.scores[lab].status;
    if (labs[lab].weight == 0 || status == ScoreStatus::Excused) continue;
    if (status == ScoreStatus::Ungraded) return;
    counting.push_back(lab);
  }
  if (counting.empty()) return;
  const auto share = [&](size_t lab) { return student.scores[lab].points / labs[lab].out_of; };
  // Of two equally low scores, dropping the one with more weight helps the student more.
  std::stable_sort(counting.begin(), counting.end(), [&](size_t a, size_t b) {
    return std::pair(share(a), -labs[a].weight) < std::pair(share(b), -labs[b].weight);
  });
  double earned = 0;
  double possible = 0;
  for (size_t rank = 0; rank < counting.size(); ++rank) {
    const size_t lab = counting[rank];
    student.scores[lab].dropped = rank < std::min(drop_lowest, counting.size() - 1);
    if (student.scores[lab].dropped) continue;
    earned += labs[lab].weight * share(lab);
    possible += labs[lab].weight;
  }
  student.total = 100 * earned / possible;
}

}  // namespace

Term combine_gradings(const TermRequest& request) {
  Term term = join_gradings(read_gradings(request.folders));
  apply_weights(request.weights, term.labs);
  const auto counting = static_cast<size_t>(std::count_if(
      term.labs.begin(), term.labs.end(), [](const TermLab& lab) { return lab.weight > 0; }));
  if (counting == 0) throw Error("every lab has a weight of 0, so there can be no total");
  if (request.drop_lowest >= counting) {
    throw Error("--drop-lowest {} would leave no score, since the total counts only {}",
                request.drop_lowest, counted(counting, "lab"));
  }
  term.drop_lowest = request.drop_lowest;
  for (TermStudent& student : term.students) add_up(term.labs, term.drop_lowest, student);
  return term;
}

}  // namespace warplab
