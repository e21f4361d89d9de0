#include "tests/fuzz/targets.hpp"

#include <stdexcept>

#include "instructor/grading/lateness.hpp"
#include "instructor/grading/upload.hpp"
#include "instructor/intake/entries.hpp"
#include "instructor/intake/owners.hpp"
#include "judge/compile/tokens.hpp"
#include "simulator/passes/link_kernel.hpp"
#include "simulator/program/library.hpp"
#include "simulator/ptx/fat_binary.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab::fuzz {
namespace {

void ensure(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

void read_ptx(const std::string& bytes) {
  try {
    sim::Library library;
    const sim::LoadedModule& module = library.add(ptx::parse(bytes));
    for (const ptx::Function& function : module.syntax.functions) {
      if (function.is_kernel && function.defined) sim::link_kernel(library, module, function);
    }
  } catch (const ptx::SyntaxError&) {
    return;
  }
}

void read_fat_binary(const std::string& bytes) {
  try {
    ensure(ptx::read_fat_binary(bytes).text.size() <= bytes.size(), "the PTX lies outside");
  } catch (const ptx::SyntaxError&) {
    return;
  }
}

// A name a line.
void read_names(const std::string& bytes) {
  std::vector<std::string> paths;
  for (const std::string& line : split(bytes, '\n')) {
    const std::string path = safe_path(decode_text(line, kZipCodePage));
    ensure(!starts_with(path, "/") && !contains("/" + path + "/", "/../"), "a path leads outside");
    if (!path.empty() && !is_system_file(path)) paths.push_back(path);
  }
  Owners owners(paths, bytes.size() % 2 == 0);
  for (const std::string& path : paths) {
    if (Owners::is_receipt(path)) owners.read_receipt(path, bytes);
  }
  for (const std::string& path : paths) without_resubmission_mark(owners.of(path).file);
  fingerprint_of(decode_text(bytes));
}

void read_roster(const std::string& bytes) {
  try {
    const Roster roster(decode_text(bytes), "", bytes.size() % 4 == 0 ? "lab" : "",
                        "01-naive-sobel");
    Upload upload(roster, Plan(), {});
    for (const RosterEntry& entry : roster.entries()) {
      upload.enter(entry, 50, false);
      lateness_of({}, &entry, {}, {});
    }
    const std::string text = upload.text();
    const Table table = parse_csv(text, ',');
    ensure(valid_utf8(text) == text, "the sheet is not UTF-8");
    for (const Row& row : table) ensure(row.size() == table[0].size(), "a cell has moved");
  } catch (const Error&) {
    return;
  }
}

}  // namespace

const std::map<std::string, Target>& targets() {
  static const std::map<std::string, Target> kTargets{{"ptx", read_ptx},
                                                      {"fat-binary", read_fat_binary},
                                                      {"names", read_names},
                                                      {"roster", read_roster}};
  return kTargets;
}

}  // namespace warplab::fuzz
