#include "report/html/highlight.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <string_view>

#include "judge/compile/tokens.hpp"
#include "report/html/templates.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::string coloured(const char* colour, std::string_view text) {
  std::string safe = escaped(std::string(text));
  if (colour == nullptr || text.empty()) return safe;
  return fmt::format("<span class=\"hl-{}\">{}</span>", colour, safe);
}

bool is_listed(std::string_view word, std::string_view list) {
  return contains(list, fmt::format(" {} ", word));
}

bool is_type_name(std::string_view word) {
  constexpr std::string_view kTypes =
      " auto bool char dim double float half int long longlong short signed uchar uint ulong "
      "ulonglong unsigned ushort void __half __nv_bfloat ";
  // CUDA's vector types end in a number, as float4 does.
  return ends_with(word, "_t") ||
         is_listed(word.substr(0, word.find_last_not_of("0123456789") + 1), kTypes);
}

const char* colour_of_token(std::string_view token) {
  constexpr std::string_view kKeywords =
      " alignas alignof asm break case catch class const const_cast constexpr continue decltype "
      "default delete do else enum explicit extern for friend goto if inline namespace new "
      "noexcept operator private protected public reinterpret_cast return sizeof static "
      "static_assert static_cast struct switch template this throw try typedef typename union "
      "using virtual volatile while ";
  constexpr std::string_view kBuiltins = " blockDim blockIdx gridDim threadIdx warpSize ";
  if (token[0] == '"' || token[0] == '\'') return "string";
  if (std::isdigit(static_cast<unsigned char>(token[0])) != 0 ||
      is_listed(token, " true false nullptr "))
    return "number";
  if (is_type_name(token)) return "type";
  const bool reserved = starts_with(token, "__");
  if (is_listed(token, kKeywords) || (reserved && ends_with(token, "__"))) return "keyword";
  if (reserved || is_listed(token, kBuiltins) || starts_with(token, "cuda") ||
      starts_with(token, "atomic"))
    return "builtin";
  return nullptr;
}

class MarkedLines {
 public:
  void add(const char* colour, std::string_view text) {
    for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
      lines_.back() += coloured(colour, text.substr(0, end));
      lines_.emplace_back();
      text.remove_prefix(end + 1);
    }
    lines_.back() += coloured(colour, text);
  }

  // Only spacing and comments lie between tokens.
  void add_gap(std::string_view gap) {
    const size_t comment = std::min(gap.find('/'), gap.size());
    add(nullptr, gap.substr(0, comment));
    add("comment", gap.substr(comment));
  }

  const std::vector<std::string>& lines() const { return lines_; }

 private:
  std::vector<std::string> lines_{""};
};

}  // namespace

std::vector<std::string> highlighted_lines(const std::vector<std::string>& lines) {
  if (lines.empty()) return {};
  std::string text;
  for (const std::string& line : lines) text += line + "\n";
  text.pop_back();

  MarkedLines marked;
  size_t done = 0;
  bool after_hash = false;
  for (const std::string_view token : tokens_of(text)) {
    const auto start = static_cast<size_t>(token.data() - text.data());
    marked.add_gap(std::string_view(text).substr(done, start - done));
    marked.add(after_hash || token == "#" ? "directive" : colour_of_token(token), token);
    after_hash = token == "#";
    done = start + token.size();
  }
  marked.add_gap(std::string_view(text).substr(done));
  return marked.lines();
}

std::string highlighted(const std::string& code) { return join(highlighted_lines({code}), "\n"); }

std::string highlighted_assembly(const std::string& instruction) {
  // A predicate, such as @%p1, may come before the operation.
  const size_t start = starts_with(instruction, "@") ? instruction.find(' ') + 1 : 0;
  const size_t end = std::min(instruction.find(' ', start), instruction.size());
  const std::string_view text = instruction;
  return coloured("builtin", text.substr(0, start)) +
         coloured(ends_with(text, ":") ? "comment" : "keyword", text.substr(start, end - start)) +
         coloured(nullptr, text.substr(end));
}

}  // namespace warplab
