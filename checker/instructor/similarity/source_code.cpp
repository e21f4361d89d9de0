#include "instructor/similarity/source_code.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <string>
#include <utility>

#include "judge/compile/tokens.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// These can be added or removed almost anywhere, so they are an easy disguise.
bool is_decoration(std::string_view token) {
  static const std::set<std::string_view> kDecorations{
      "{", "}", "const", "constexpr", "static", "inline", "__restrict__", "__forceinline__"};
  return kDecorations.count(token) > 0;
}

bool cannot_be_renamed(std::string_view name, std::string_view before) {
  static const std::set<std::string_view> kComponents{"x", "y", "z", "w"};
  static const std::set<std::string_view> kFixed{
      "abs",    "blockDim", "blockIdx", "break",    "case",      "continue", "do",
      "else",   "for",      "gridDim",  "if",       "max",       "min",      "return",
      "sizeof", "struct",   "switch",   "template", "threadIdx", "while"};
  if (before == ".") return kComponents.count(name) > 0;
  return kFixed.count(name) > 0 || starts_with(name, "__") || starts_with(name, "cuda") ||
         starts_with(name, "atomic");
}

// The tool reads only letters and digits, and would join words of a single letter.
std::string word_for(std::string_view token, std::string_view before) {
  const auto first = static_cast<unsigned char>(token[0]);
  if (std::isdigit(first) != 0) return "number";
  if (first == '"' || first == '\'') return "string";
  if (std::isalpha(first) == 0 && first != '_' && first < 0x80)
    return "mark" + std::to_string(first);
  if (!cannot_be_renamed(token, before)) return "name";
  constexpr size_t kLongest = 40;
  std::string word = "the";
  for (const char c : token.substr(0, kLongest)) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0) word += c;
  }
  return word;
}

// A long table of numbers would match every other table, so it counts as a single number.
bool continues_table(const std::vector<CodeToken>& tokens, const std::string& word) {
  constexpr size_t kLongestList = 8;  // tokens, which is four numbers and their commas
  const auto is_in_table = [](const std::string& one) {
    return one == "number" || one == word_for(",", "") || one == word_for("-", "");
  };
  return is_in_table(word) && tokens.size() >= kLongestList &&
         std::all_of(tokens.end() - kLongestList, tokens.end(),
                     [&](const CodeToken& token) { return is_in_table(token.word); });
}

void add_tokens(SourceCode& code) {
  const std::string_view text = code.files.back().text;
  std::string_view before;
  size_t skip_until = 0;
  for (const std::string_view token : tokens_of(text)) {
    const auto begin = static_cast<size_t>(token.data() - text.data());
    if (begin < skip_until || is_decoration(token)) continue;
    if (before == "#" && (token == "include" || token == "pragma")) {
      code.tokens.pop_back();
      skip_until = text.find('\n', begin);
    } else if (code.tokens.size() == kMostComparedTokens) {
      return;
    } else if (std::string word = word_for(token, before); !continues_table(code.tokens, word)) {
      code.tokens.push_back({std::move(word), code.files.size() - 1, begin, begin + token.size()});
    }
    before = token;
  }
}

}  // namespace

SourceCode read_source_code(const fs::path& path) {
  const bool is_folder = fs::is_directory(path);
  std::set<fs::path> paths;
  if (is_folder) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
      if (entry.is_regular_file()) paths.insert(entry.path());
    }
  } else if (fs::exists(path)) {
    paths.insert(path);
  }
  SourceCode code;
  std::set<std::string> seen;  // a header is stored once for each way that it is included
  for (const fs::path& file : paths) {
    if (code.tokens.size() == kMostComparedTokens) break;
    std::string text = read_file(file);
    if (!seen.insert(content_hash(text)).second) continue;
    code.files.push_back(
        {is_folder ? file.lexically_relative(path) : file.filename(), std::move(text)});
    add_tokens(code);
  }
  return code;
}

}  // namespace warplab
