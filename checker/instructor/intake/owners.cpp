#include "instructor/intake/owners.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <regex>
#include <set>

#include "instructor/intake/entries.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr size_t kLongestName = 1024;  // std::regex recurses on each character

// The first part of a path, and what follows it.
std::pair<std::string, std::string> cut(const std::string& path) {
  const size_t slash = path.find('/');
  return {path.substr(0, slash), slash == std::string::npos ? "" : path.substr(slash + 1)};
}

// The groups, from 1 on; none if it does not match.
std::vector<std::string> match(const std::string& name, const std::regex& pattern) {
  std::smatch groups;
  if (name.size() > kLongestName || !std::regex_match(name, groups, pattern)) return {};
  return {groups.begin(), groups.end()};
}

std::string sortable(const std::string& number) {
  return std::string(20 - std::min<size_t>(20, number.size()), '0') + number;
}

// For Blackboard, the id is still "<Assignment>_<user>".
std::optional<Owner> by_platform(const std::string& name) {
  const auto pattern = [](const char* text) { return std::regex(text, std::regex::icase); };
  static const std::regex kMoodle =
      pattern(R"((.*?)(?:_(\d+))?_assignsubmission_(?:file|onlinetext)_?(.*))");
  static const std::regex kBlackboard =
      pattern(R"((.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt))");
  static const std::regex kAnonymous = pattern(R"((LATE_)?anon_([a-z0-9]+)_(?:(\d+)_)?(.+))");
  static const std::regex kCanvas = pattern(R"((.*?)(_LATE)?_(\d+)_(\d+)_(.+))");
  static const std::regex kCanvasText = pattern(R"((.*?)(_LATE)?_(\d+)_((?:text|link)\.html))");
  const auto before = [&](const std::string& file) {
    return name.substr(0, name.size() - file.size() - 1);
  };
  // Moodle's default group has no number.
  if (const auto g = match(name, kMoodle); !g.empty())
    return Owner{Platform::Moodle, g[2].empty() ? g[1] : g[2], g[1], g[3]};
  if (const auto g = match(name, kBlackboard); !g.empty())
    return Owner{Platform::Blackboard, g[1], "", g[3], g[2], false, false, g[1]};
  if (const auto g = match(name, kAnonymous); !g.empty())
    return Owner{Platform::Canvas,
                 g[2],
                 "anonymous " + g[2],
                 g[4],
                 sortable(g[3]),
                 !g[1].empty(),
                 false,
                 g[3].empty() ? "" : before(g[4])};
  if (const auto g = match(name, kCanvas); !g.empty())
    return Owner{Platform::Canvas, g[3],          g[1],  g[5],
                 sortable(g[4]),   !g[2].empty(), false, before(g[5])};
  if (const auto g = match(name, kCanvasText); !g.empty())
    return Owner{Platform::Canvas, g[3], g[1], g[4], sortable(""), !g[2].empty()};
  return std::nullopt;
}

// "student.a.cu.txt" belongs to student.a.
std::string stem_of(const std::string& name) {
  const std::string lower = lower_case(name);
  for (const char* inner : {".cu.", ".cuh.", ".cpp.", ".h.", ".hpp.", ".tar."}) {
    if (const size_t at = lower.rfind(inner); at != std::string::npos) return name.substr(0, at);
  }
  return name.substr(0, name.rfind('.'));
}

// The one folder that holds everything, with its "/", if it is not a student's. Otherwise "".
std::string wrapper_of(const std::vector<std::string>& paths, bool from_archive) {
  const std::string top = paths.empty() ? "" : cut(paths[0]).first;
  if (paths.empty() || by_platform(top)) return "";
  std::set<std::string> students;
  bool by_a_platform = false;
  bool has_kernel = false;
  for (const std::string& path : paths) {
    if (!starts_with(path, top + "/")) return "";
    const std::string rest = path.substr(top.size() + 1);
    const std::string name = lower_case(cut(rest).first);
    by_a_platform |= by_platform(name).has_value();
    has_kernel |= starts_with(name, "kernel.");
    if (contains(rest, "/") || contains(name, ".cu") || is_archive_name(name))
      students.insert(stem_of(name));
  }
  return by_a_platform || (from_archive && students.size() > 1 && !has_kernel) ? top + "/" : "";
}

}  // namespace

const char* name_of(Platform platform) {
  constexpr std::array kNames{"plain", "canvas", "moodle", "blackboard"};
  return kNames.at(static_cast<size_t>(platform));
}

Owners::Owners(const std::vector<std::string>& paths, bool from_archive) {
  std::vector<std::string> inner = paths;
  for (std::string top; !(top = wrapper_of(inner, from_archive)).empty(); wrapper_ += top) {
    inner.erase(std::remove(inner.begin(), inner.end(), top), inner.end());
    for (std::string& path : inner) path.erase(0, top.size());
  }
  std::optional<std::string> shared;
  for (const std::string& path : inner) {
    const std::optional<Owner> owner = by_platform(cut(path).first);
    if (!owner || owner->platform != Platform::Blackboard) continue;
    const std::string& id = owner->id;
    const std::string before = shared.value_or(id);
    shared = std::string(id.begin(),
                         std::mismatch(id.begin(), id.end(), before.begin(), before.end()).first);
  }
  if (shared) assignment_ = shared->substr(0, shared->rfind('_') + 1);
}

bool Owners::is_receipt(const std::string& path) {
  const std::optional<Owner> owner = by_platform(path.substr(path.rfind('/') + 1));
  return owner && owner->platform == Platform::Blackboard && owner->file.empty();
}

// It begins "Name: Student A (studenta)", in the course's language.
void Owners::read_receipt(const std::string& path, const std::string& text) {
  static const std::regex kFirstLine(R"([^:]*:\s*(.*?)\s*\(([^()]+)\)\s*)");
  const std::vector<std::string> groups = match(text.substr(0, text.find('\n')), kFirstLine);
  const std::optional<Owner> owner = by_platform(path.substr(path.rfind('/') + 1));
  if (owner && !groups.empty() && ends_with(owner->id, "_" + groups[2]))
    receipts_.push_back({owner->id, groups[2], groups[1]});
}

Owner Owners::of(const std::string& path) const {
  if (!starts_with(path, wrapper_)) return {};
  const std::string inner = path.substr(wrapper_.size());
  const auto [first, rest] = cut(inner);
  std::optional<Owner> owner = by_platform(first);
  const bool in_folder = contains(inner, "/");
  // Only Moodle makes folders, so any other is a student's, whatever its name looks like.
  if (in_folder && (!owner || owner->platform != Platform::Moodle))
    return {Platform::Plain, first, first, rest};
  if (!owner) {
    Owner plain{Platform::Plain, stem_of(first), stem_of(first), first};
    plain.loose = true;
    return plain;
  }
  if (in_folder) owner->file = rest;
  if (owner->platform != Platform::Blackboard) return *owner;

  const auto receipt = std::find_if(receipts_.begin(), receipts_.end(),
                                    [&](const Receipt& one) { return one.prefix == owner->id; });
  if (receipt != receipts_.end()) {
    std::tie(owner->id, owner->name) = std::tie(receipt->user, receipt->name);
  } else {
    const Receipt* known = receipts_.empty() ? nullptr : receipts_.data();
    const std::string told =
        known != nullptr ? known->prefix.substr(0, known->prefix.size() - known->user.size()) : "";
    const std::string& assignment =
        !told.empty() && starts_with(owner->id, told) ? told : assignment_;
    owner->name = owner->id.erase(0, starts_with(owner->id, assignment) ? assignment.size() : 0);
  }
  return *owner;
}

std::string without_resubmission_mark(const std::string& name) {
  static const std::regex kMark(
      R"((?:-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d{1,2})+(?=\.|$))", std::regex::icase);
  return name.size() > kLongestName ? name : std::regex_replace(name, kMark, "");
}

}  // namespace warplab
