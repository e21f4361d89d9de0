#include "judge/causes/source_clues.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>

#include "judge/compile/source.hpp"
#include "judge/compile/tokens.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using Tokens = std::vector<std::string_view>;

std::string_view token_before(const Tokens& tokens, size_t index, size_t distance) {
  return index >= distance ? tokens[index - distance] : "";
}

bool is_digit_character(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }

// Whether tokens[first] to tokens[last] are all that stands in a cast.
bool is_cast(const Tokens& tokens, size_t first, size_t last) {
  const std::string_view type = token_before(tokens, first, 2);
  if (token_before(tokens, first, 1) == ")") return token_before(tokens, first, 3) == "(";
  const bool is_type = type == "float" || type == ">" ||
                       (!type.empty() && std::isupper(static_cast<unsigned char>(type[0])) != 0);
  return is_type && tokens[first - 1] == "(" && last + 1 < tokens.size() && tokens[last + 1] == ")";
}

// What stands between "template" and the brace that opens a function or a class.
struct TemplateHead {
  std::vector<std::string> parameters;  // "" for one that is not a type
  bool is_kernel = false;
};

// `index` is at the "<" after "template", and is moved to the matching ">".
std::vector<std::string> read_parameters(const Tokens& tokens, size_t& index) {
  std::vector<std::string> parameters{""};
  for (int depth = 0; index + 1 < tokens.size(); ++index) {
    const std::string_view token = tokens[index];
    depth += token == "<" ? 1 : 0;
    if (token == ">" && --depth == 0) break;
    if (depth == 1 && token == ",") parameters.emplace_back();
    if (depth == 1 && (token == "class" || token == "typename") && parameters.back().empty())
      parameters.back() = tokens[index + 1];
  }
  return parameters;
}

// The templates that enclose the last of those tokens, the outermost first.
std::vector<TemplateHead> enclosing_templates(const Tokens& tokens) {
  std::vector<TemplateHead> open;
  TemplateHead next;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == "template" && i + 1 < tokens.size() && tokens[i + 1] == "<") {
      next.parameters = read_parameters(tokens, ++i);
    } else if (tokens[i] == "__global__") {
      next.is_kernel = true;
    } else if (tokens[i] == "{" || tokens[i] == ";") {
      if (tokens[i] == "{") open.push_back(next);
      next = {};
    } else if (tokens[i] == "}" && !open.empty()) {
      open.pop_back();
    }
  }
  return open;
}

}  // namespace

std::vector<std::string> double_literals_on(const SourceLine& place) {
  const std::string line = line_of(place.file, place.line);
  const Tokens tokens = tokens_of(line);
  std::vector<std::string> literals;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!is_digit_character(tokens[i][0])) continue;
    // A leading point and the sign of an exponent are tokens of their own.
    const size_t first = token_before(tokens, i, 1) == "." ? i - 1 : i;
    const std::string digits = lower_case(std::string(tokens[i]));
    if (starts_with(digits, "0x")) continue;
    if (digits.back() == 'e' && i + 2 < tokens.size()) i += 2;
    std::string literal;
    for (size_t part = first; part <= i; ++part) literal += tokens[part];
    const bool has_suffix = !is_digit_character(literal.back()) && literal.back() != '.';
    if (!has_suffix && literal.find_first_of(".eE") != std::string::npos &&
        !is_cast(tokens, first, i) && std::count(literals.begin(), literals.end(), literal) == 0)
      literals.push_back(literal);
  }
  return literals;
}

std::optional<cause::DoublePrecision::TypeParameter> type_parameter_at(const SourceLine& place,
                                                                       const std::string& kernel) {
  std::vector<std::string> lines = lines_of(place.file);
  lines.resize(std::min<size_t>(lines.size(), place.line));
  // A function that fits on this line is still open at the line's last semicolon.
  if (!lines.empty()) lines.back() = lines.back().substr(0, lines.back().rfind(';'));
  const std::string text = join(lines, "\n");
  const size_t angle = std::min(kernel.find('<'), kernel.size() - 1);
  const std::vector<std::string> arguments =
      split(kernel.substr(angle + 1, kernel.size() - angle - 2), ',');

  for (const TemplateHead& head : enclosing_templates(tokens_of(text))) {
    for (size_t i = 0; i < head.parameters.size(); ++i) {
      const bool is_float = head.is_kernel && i < arguments.size() && trim(arguments[i]) == "float";
      if (!head.parameters[i].empty() && (is_float || !head.is_kernel))
        return cause::DoublePrecision::TypeParameter{head.parameters[i], is_float};
    }
  }
  return std::nullopt;
}

bool indexes_rows(const SourceLine& place) {
  const std::string line = line_of(place.file, place.line);
  const Tokens tokens = tokens_of(line);
  const auto joins_subscripts = [](std::string_view a, std::string_view b) {
    return a == "]" && b == "[";
  };
  return std::adjacent_find(tokens.begin(), tokens.end(), joins_subscripts) != tokens.end();
}

std::string runtime_call_on(const SourceLine& place) {
  const std::string line = line_of(place.file, place.line);
  const Tokens tokens = tokens_of(line);
  const auto is_call = [](std::string_view name, std::string_view next) {
    return starts_with(name, "cuda") && next == "(" &&
           !contains(lower_case(std::string(name)), "check");
  };
  const auto call = std::adjacent_find(tokens.begin(), tokens.end(), is_call);
  return call == tokens.end() ? "" : std::string(*call);
}

}  // namespace warplab
