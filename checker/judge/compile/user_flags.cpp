#include "judge/compile/user_flags.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "judge/compile/libraries.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::deque<std::string> words_of(const std::string& text) {
  std::deque<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (const char c : text) {
    if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) throw Error("--nvcc: a quotation mark is not closed in: {}", text);
  return words;
}

class FlagReader {
 public:
  explicit FlagReader(const std::string& text) : words_(words_of(text)) {}

  bool done() const { return words_.empty(); }

  std::string next() {
    const std::string word = words_.front();
    words_.pop_front();
    return word;
  }

  bool take(std::initializer_list<std::string_view> names) {
    if (std::count(names.begin(), names.end(), words_.front()) == 0) return false;
    next();
    return true;
  }

  // The value of "-arch X" or "-arch=X", and of "-IX" if the name is one letter.
  std::optional<std::string> take_value(std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      if (starts_with(words_.front(), std::string(name) + "="))
        return next().substr(name.size() + 1);
      if (words_.front() == name) {
        next();
        if (done()) throw Error("--nvcc: {} needs a value", name);
        return next();
      }
      if (name.size() == 2 && starts_with(words_.front(), name)) return next().substr(2);
    }
    return std::nullopt;
  }

 private:
  std::deque<std::string> words_;
};

// nvcc pastes its arguments into shell commands.
std::string checked(const std::string& word) {
  const size_t at = word.find_first_of("$`;&|<>()\\\"'\n");
  if (at != std::string::npos)
    throw Error("--nvcc: the character {} is not allowed in a flag, but {} contains it", word[at],
                word);
  return word;
}

void read_flag(FlagReader& flags, ProgramSources& sources) {
  if (flags.take({"-lineinfo", "--generate-line-info", "-g", "--debug"}) ||
      flags.take_value({"-arch", "--gpu-architecture", "-gencode", "--generate-code", "-code",
                        "--gpu-code", "-cudart", "--cudart"}))
    return;
  if (flags.take({"-G", "--device-debug"})) {
    sources.debug = true;
  } else if (const auto separately = flags.take_value({"-rdc", "--relocatable-device-code"})) {
    sources.separately = *separately == "true";
  } else if (const auto define = flags.take_value({"-D", "--define-macro"})) {
    sources.defines.push_back(*define);
  } else if (const auto folder = flags.take_value({"-I", "--include-path"})) {
    sources.include_folders.emplace_back(*folder);
  } else if (const auto place = flags.take_value({"-L", "--library-path"})) {
    const std::string path = fs::absolute(*place);
    sources.linker_flags.insert(sources.linker_flags.end(),
                                {"-L" + path, "-Xlinker", "-rpath", "-Xlinker", path});
  } else if (const auto libraries = flags.take_value({"-l", "--library"})) {
    // The simulator has what it supports of NVIDIA's libraries, and names any other call of theirs.
    for (const std::string& name : split(*libraries, ',')) {
      if (!is_nvidia_library(name) && !starts_with(name, "cuda"))
        sources.linker_flags.push_back("-l" + name);
    }
  } else if (const auto options = flags.take_value({"-Xcompiler", "--compiler-options"})) {
    sources.compiler_flags.insert(sources.compiler_flags.end(), {"-Xcompiler", checked(*options)});
    if (contains(*options, "-fopenmp")) sources.linker_flags.emplace_back("-fopenmp");
  } else {
    const std::string word = checked(flags.next());
    constexpr std::array kRefused{
        "-o",      "--output-file", "-c",       "--compile", "-ptx",    "--ptx",   "-cubin",
        "--cubin", "-fatbin",       "--fatbin", "-E",        "-M",      "-dc",     "-dlink",
        "-lib",    "-shared",       "-run",     "--run",     "-dryrun", "--dryrun"};
    if (std::count(kRefused.begin(), kRefused.end(), word.substr(0, word.find('='))) > 0)
      throw Error("--nvcc: leave out {}, because warplab builds and runs the program itself", word);
    sources.compiler_flags.push_back(word);
  }
}

}  // namespace

void add_user_flags(const std::vector<std::string>& texts, ProgramSources& sources) {
  for (const std::string& text : texts) {
    for (FlagReader flags(text); !flags.done();) read_flag(flags, sources);
  }
}

}  // namespace warplab
