// The structure of checker/ itself.
#include <set>

#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

using Graph = std::map<fs::path, std::set<fs::path>>;

std::vector<fs::path> checker_sources() {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(checker_folder())) {
    const fs::path name = entry.path().lexically_relative(checker_folder());
    if (*name.begin() != "tests" && (name.extension() == ".cpp" || name.extension() == ".hpp"))
      files.push_back(name);
  }
  return files;
}

// The first `depth` parts of the file's folder.
fs::path folder_of(const fs::path& file, int depth) {
  fs::path folder;
  for (const fs::path& part : file.parent_path()) {
    if (depth-- > 0) folder /= part;
  }
  return folder;
}

Graph includes_between_folders(int depth) {
  Graph graph;
  for (const fs::path& file : checker_sources()) {
    for (const std::string& line : lines_of(checker_folder() / file)) {
      if (!starts_with(line, "#include \"")) continue;
      const fs::path from = folder_of(file, depth);
      const fs::path to = folder_of(split(line, '"').at(1), depth);
      if (!to.empty() && to != from) graph[from].insert(to);
    }
  }
  return graph;
}

// Takes away folders that include nothing, until only cycles and what leads to them are left.
std::string folders_in_cycles(Graph graph) {
  for (size_t before = 0; before != graph.size();) {
    before = graph.size();
    for (auto folder = graph.begin(); folder != graph.end();) {
      const auto is_left = [&](const fs::path& other) { return graph.count(other) > 0; };
      const bool stays = std::any_of(folder->second.begin(), folder->second.end(), is_left);
      folder = stays ? std::next(folder) : graph.erase(folder);
    }
  }
  std::string names;
  for (const auto& folder : graph) names += folder.first.string() + " ";
  return names;
}

}  // namespace

TEST_CASE("no folders of the checker include each other in a cycle") {
  CHECK(folders_in_cycles({{"a", {"b"}}, {"b", {"a", "c"}}, {"c", {"d"}}}) == "a b ");
  for (const int depth : {1, 2, 3}) {
    const Graph graph = includes_between_folders(depth);
    CHECK(graph.size() >= 7);
    CHECK(folders_in_cycles(graph) == "");
  }
}

TEST_CASE(
    "a layer's compiler cannot find a header of a higher layer, or the simulator one of labs") {
  const auto finds = [](const std::string& source, const std::string& header) {
    for (const std::string& line : lines_of(tools_folder() / "compile_commands.json")) {
      if (!contains(line, "\"command\"") || !contains(line, source)) continue;
      for (const std::string& word : split(line, ' ')) {
        if (starts_with(word, "-I") && fs::exists(fs::path(word.substr(2)) / header)) return true;
      }
    }
    return false;
  };
  CHECK(finds("warplab_judge.dir", "model/lab/lab.hpp"));
  CHECK_FALSE(finds("warplab_judge.dir", "report/text/terminal.hpp"));
  CHECK(finds("warplab_sim_runtime.dir", "model/findings/finding.hpp"));
  CHECK_FALSE(finds("warplab_sim_runtime.dir", "model/lab/lab.hpp"));
}

TEST_CASE("every header opens by saying what it is for") {
  for (const fs::path& file : checker_sources()) {
    if (file.extension() == ".hpp")
      CHECK_MESSAGE(starts_with(read_file(checker_folder() / file), "// "), file);
  }
}

}  // namespace warplab::testing
