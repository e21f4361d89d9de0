#include <algorithm>
#include <array>
#include <cctype>
#include <tuple>

#include "simulator/ptx/operand_parser.hpp"

namespace warplab::ptx {
namespace {

constexpr uint64_t kLargestVariable = uint64_t{1} << 40U;

bool is_directive(std::string_view token) { return !token.empty() && token[0] == '.'; }

bool is_space(std::string_view token) {
  constexpr std::array<std::string_view, 6> kSpaces{".reg",    ".param", ".local",
                                                    ".shared", ".const", ".global"};
  return std::find(kSpaces.begin(), kSpaces.end(), token) != kSpaces.end();
}

// 0 if the word is not a type.
uint64_t size_of_type(std::string_view word) {
  if (word == "pred") return 1;
  if (word == "f16x2" || word == "bf16x2") return 4;
  if (word.size() < 2 || std::string_view("bsuf").find(word[0]) == std::string_view::npos) return 0;
  for (const uint64_t bits : {8, 16, 32, 64, 128}) {
    if (word.substr(word == "bf16" ? 2 : 1) == std::to_string(bits)) return bits / 8;
  }
  return 0;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : lexer_(text) {}

  Module parse_module() {
    while (!lexer_.peek().empty()) top_level();
    return std::move(module_);
  }

 private:
  using Position = std::tuple<int, int, int>;  // file, line, column

  int small_integer() { return static_cast<int>(parse_integer(lexer_)); }

  void skip_to(std::string_view token) {
    while (lexer_.take() != token) {
    }
  }

  void top_level() {
    bool external = false;
    while (lexer_.accept(".visible") || lexer_.accept(".weak") || lexer_.accept(".common") ||
           lexer_.peek() == ".extern") {
      external |= lexer_.accept(".extern");
    }
    if (is_space(lexer_.peek())) {
      declarations(module_.variables, 0, external);
      return;
    }
    const std::string_view directive = lexer_.take();
    if (directive == ".entry" || directive == ".func") {
      function(directive == ".entry");
    } else if (directive == ".version" || directive == ".address_size") {
      lexer_.take();
    } else if (directive == ".target") {
      do {
        module_.debug |= lexer_.take() == "debug";
      } while (lexer_.accept(","));
    } else if (directive == ".file") {
      file();
    } else if (directive == ".section") {
      skip_to("}");
    } else if (directive == ".pragma") {
      skip_to(";");
    } else {
      lexer_.fail("unknown directive " + std::string(directive));
    }
  }

  void file() {
    const int number = small_integer();
    std::string path = lexer_.take_string();
    if (lexer_.peek().substr(0, 1) == "\"") path += "/" + lexer_.take_string();
    module_.files[number] = path;
    while (lexer_.accept(",")) lexer_.take();
  }

  // Everything before the name.
  Variable variable_type() {
    Variable variable;
    variable.space = lexer_.take().substr(1);
    uint64_t lanes = 1;
    bool pointer = false;
    while (is_directive(lexer_.peek())) {
      const std::string_view word = lexer_.take().substr(1);
      pointer |= word == "ptr";  // what follows describes the memory that it points to
      variable.managed |= word == "attribute";
      if (word == "attribute") skip_to(")");
      if (word == "v2" || word == "v4") lanes = word[1] - '0';
      if (word == "align") {
        const uint64_t alignment = parse_integer(lexer_);
        if (alignment == 0 || alignment > 65536) lexer_.fail("impossible alignment");
        if (!pointer) variable.alignment = alignment;
      } else if (size_of_type(word) > 0) {
        variable.type = word;
        variable.element_size = size_of_type(word);
      }
    }
    if (variable.element_size == 0) lexer_.fail("a variable has no known type");
    variable.size = variable.element_size * lanes;
    variable.alignment = std::max(variable.alignment, variable.size);
    if (lanes > 1) variable.type = "vector";
    return variable;
  }

  Variable declarator(Variable variable) {
    variable.name = lexer_.take();
    if (lexer_.accept("<")) {
      variable.numbered = true;
      skip_to(">");
    }
    while (lexer_.accept("[")) {
      const uint64_t count = lexer_.peek() == "]" ? 0 : parse_integer(lexer_);
      if (__builtin_mul_overflow(variable.size, count, &variable.size) ||
          variable.size > kLargestVariable) {
        lexer_.fail("an array is too large");
      }
      lexer_.expect("]");
    }
    if (lexer_.accept("=")) {
      variable.initial = parse_initialiser(lexer_);
      variable.size = std::max(variable.size, variable.initial.size() * variable.element_size);
    }
    return variable;
  }

  void declarations(std::vector<Variable>& into, int scope, bool external) {
    Variable type = variable_type();
    type.scope = scope;
    type.external = external;
    do {
      into.push_back(declarator(type));
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  std::vector<Variable> parameter_list() {
    std::vector<Variable> list;
    if (!lexer_.accept("(")) return list;
    while (!lexer_.accept(")")) {
      if (!list.empty()) lexer_.expect(",");
      if (lexer_.peek() != ".param" && lexer_.peek() != ".reg") lexer_.expect(".param");
      list.push_back(declarator(variable_type()));
    }
    return list;
  }

  void function(bool is_kernel) {
    Function function;
    function.is_kernel = is_kernel;
    function.results = parameter_list();
    function.name = lexer_.take();
    function.parameters = parameter_list();
    while (!lexer_.accept(";")) {
      if (lexer_.accept("{")) {
        body(function);
        break;
      }
      const std::string_view word = lexer_.take();
      function.uses_clusters |= word == ".reqnctapercluster" || word == ".explicitcluster";
      if (word == ".pragma") skip_to(";");
      if (word != ".maxntid" && word != ".reqntid") continue;
      function.max_threads = parse_integer(lexer_);
      while (lexer_.accept(",")) function.max_threads *= parse_integer(lexer_);
    }
    module_.functions.push_back(std::move(function));
  }

  void body(Function& function) {
    function.defined = true;
    place_ = -1;
    for (int scope = 0; scope >= 0;) {
      if (lexer_.accept("{")) {
        function.scope_parents.push_back(scope);
        scope = static_cast<int>(function.scope_parents.size()) - 1;
      } else if (lexer_.accept("}")) {
        scope = function.scope_parents[scope];
      } else if (lexer_.accept(".loc")) {
        location();
      } else if (lexer_.accept(".pragma")) {
        skip_to(";");
      } else if (is_space(lexer_.peek())) {
        declarations(function.variables, scope, false);
      } else if (!lexer_.accept(";")) {
        statement(function, scope);
      }
    }
  }

  Position position() {
    const int file = small_integer();
    const int line = small_integer();
    return {file, line, small_integer()};
  }

  // `inlined_at` names the position of an earlier .loc, which may itself have been inlined.
  void location() {
    const Position here = position();
    Place place{std::get<0>(here), std::get<1>(here)};
    while (lexer_.accept(",")) {
      if (!lexer_.accept("inlined_at")) {
        lexer_.expect("function_name");
        parse_operand(lexer_);
        continue;
      }
      const Position caller = position();
      if (latest_.count(caller) == 0) add_place(caller, {std::get<0>(caller), std::get<1>(caller)});
      place.inlined_at = latest_[caller];
    }
    const int index = add_place(here, place);
    // Line 0 marks code that the compiler has moved or merged; the last real line is the best
    // guess.
    place_is_a_guess_ = place.line == 0 && place.inlined_at < 0;
    if (!place_is_a_guess_) place_ = index;
  }

  int add_place(const Position& position, const Place& place) {
    module_.places.push_back(place);
    return latest_[position] = static_cast<int>(module_.places.size()) - 1;
  }

  void statement(Function& function, int scope) {
    Instruction instruction;
    if (lexer_.accept("@")) {
      instruction.guard_negated = lexer_.accept("!");
      instruction.guard = lexer_.take();
    }
    instruction.opcode = lexer_.take();
    if (lexer_.accept(":")) {
      label(function, {instruction.opcode, scope, function.instructions.size()});
      return;
    }
    while (is_directive(lexer_.peek())) instruction.opcode += lexer_.take();
    while (!lexer_.accept(";")) {
      if (!instruction.operands.empty()) lexer_.expect(",");
      instruction.operands.push_back(parse_operand(lexer_));
    }
    instruction.scope = scope;
    instruction.place = place_;
    instruction.place_is_a_guess = place_is_a_guess_;
    function.instructions.push_back(std::move(instruction));
  }

  void label(Function& function, Label label) {
    if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
      skip_to(";");
    } else if (lexer_.accept(".branchtargets")) {
      do {
        label.targets.emplace_back(lexer_.take());
      } while (lexer_.accept(","));
    }
    function.labels.push_back(std::move(label));
  }

  Lexer lexer_;
  Module module_;
  std::map<Position, int> latest_;
  int place_ = -1;
  bool place_is_a_guess_ = false;
};

}  // namespace

Module parse(std::string_view text) { return Parser(text).parse_module(); }

}  // namespace warplab::ptx
