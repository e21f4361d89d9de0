#include "report/words/compiler_words.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <set>
#include <string_view>

#include "support/text.hpp"

namespace warplab {
namespace {

struct KnownError {
  std::vector<std::string_view> marks;  // the compiler's line has one of these
  // {name} is the first quoted name in the line. {used} and {limit} are the two numbers after the
  // mark.
  std::string_view advice;
};

// The first entry that fits a line is used.
const std::vector<KnownError>& known_errors() {
  static const std::vector<KnownError> kErrors{
      {{"uses too much shared data"},
       "The kernel `{name}` declares {used} bytes of shared memory, but the limit for the "
       "__shared__ arrays of one block is {limit} bytes. Use a smaller tile or a smaller element "
       "type. To get more, declare the array as `extern __shared__`, pass its size in <<<grid, "
       "block, bytes>>>, and allow that size with cudaFuncSetAttribute and "
       "cudaFuncAttributeMaxDynamicSharedMemorySize."},
      {{"too much global constant data", "too much constant data"},
       "The __constant__ variables take {used} bytes together, but constant memory holds only "
       "{limit} bytes. Keep the large arrays in global memory instead: declare them __device__, or "
       "allocate them with cudaMalloc."},
      {{"Formal parameter space overflowed", "uses too much parameter space"},
       "The kernel's parameters take {used} bytes, but the limit is {limit} bytes. A struct is "
       "passed by value, together with any arrays inside it. Copy the large data to device memory, "
       "and pass a pointer to it instead."},
      {{"uses too much local data", "too much local memory"},
       "The local arrays of the kernel `{name}` are too large, since every thread gets its own "
       "copy of them. Make them smaller, or keep the data in memory from cudaMalloc."},
      {{"with max regcount of", "Register allocation failed", "Insufficient registers",
        "too many registers"},
       "The kernel needs more registers per thread than it is allowed. That limit comes from "
       "__launch_bounds__, __maxnreg__ or -maxrregcount. Raise or remove the limit, or ask for "
       "fewer threads per block."},
      {{"calling a constexpr __host__ function"},
       "`{name}` is host code, so a kernel cannot call it. In device code, write min, max and abs "
       "without std::, and use a plain array instead of std::array. If the function is your own, "
       "declare it `__host__ __device__`."},
      {{"calling a __host__ function"},
       "`{name}` is compiled only for the CPU, so device code cannot call it. If the function is "
       "your own, put `__device__` before it, or `__host__ __device__` if the CPU calls it too. If "
       "it is from a library, call it on the host and pass the result to the kernel. To print from "
       "a kernel, use printf."},
      {{"calling a __device__ function"},
       "`{name}` is compiled only for the GPU, so host code cannot call it. If the caller is meant "
       "to be a kernel, declare the caller `__global__`. If both sides need your function, declare "
       "it `__host__ __device__`."},
      {{"is undefined in device code"},
       "`{name}` exists only on the host, so a kernel cannot use it. Pass it to the kernel as an "
       "argument, or declare it `__constant__` or `__device__`."},
      {{"function call must be configured"},
       "A kernel must be launched with the sizes of its grid and block, as in `kernel<<<blocks, "
       "threads>>>(arguments)`."},
      {{"function call cannot be configured"},
       "Only a kernel can be launched with <<<...>>>. Declare the function `__global__`, or call "
       "it without the brackets."},
      {{"calling a __global__ function", "requires separate compilation"},
       "This code launches a kernel from inside another kernel. Launch both from the host, or make "
       "the inner one a `__device__` function and call it without <<<...>>>."},
      {{"must have a void return type"},
       "A kernel cannot return a value. Declare it `void`, and write the result through a pointer "
       "to device memory."},
      {{"expression must have a constant value", "a variable length array cannot have"},
       "This value must be known when the file is compiled, as the size of an array must. Use a "
       "`constexpr` constant, and not blockDim or an argument. For a shared array whose size is "
       "known only at the launch, write `extern __shared__ float tile[];` and pass its size in "
       "<<<grid, block, bytes>>>."},
      {{"initializer not allowed for __shared__", "initializer not allowed for a __shared__"},
       "A __shared__ variable cannot have an initial value. Let the threads write it, and then "
       "call __syncthreads() before any thread reads it."},
      {{"\"__constant__\" variable declaration is not allowed",
        "__constant__ variable declaration is not allowed"},
       "Declare a __constant__ variable outside any function, and fill it from the host with "
       "cudaMemcpyToSymbol."},
      {{"no instance of overloaded function \"atomic"},
       "There is no `{name}` for these types. Its first argument must be the address of the "
       "element, as in `&counts[i]`. Every atomic function takes int and unsigned int, only some "
       "take float or double, and none takes char."},
      {{"without '.sync' is not supported", "identifier \"__shfl\"", "identifier \"__shfl_down\"",
        "identifier \"__shfl_up\"", "identifier \"__shfl_xor\"", "identifier \"__ballot\"",
        "identifier \"__any\"", "identifier \"__all\""},
       "Current GPUs have only the _sync forms of the shuffle and vote functions. Their first "
       "argument is a mask of the lanes that take part, as in `__shfl_down_sync(0xffffffff, value, "
       "1)`."},
      {{"identifier \"half\"", "identifier \"__half\"", "identifier \"half2\"",
        "identifier \"__half2\""},
       "The 16-bit floating-point types need `#include <cuda_fp16.h>`."},
      {{"Unresolved extern function"},
       "The device function `{name}` is declared, but it is not defined in this file. Define it "
       "here, or in a header that this file includes."},
      {{"requires .target"},
       "The code uses an instruction that this GPU does not have. Use another instruction, or "
       "choose between the two with `#if __CUDA_ARCH__`."}};
  return kErrors;
}

// Without its parameters, and demangled if ptxas gave it.
std::string first_quoted_name(const std::string& message) {
  const size_t open = message.find_first_of("\"'");
  if (open == std::string::npos) return "";
  std::string name = message.substr(open + 1, message.find(message[open], open + 1) - open - 1);
  if (starts_with(name, "_Z")) {
    const std::unique_ptr<char, void (*)(void*)> plain(
        abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
    if (plain) name = replace_all(plain.get(), "(anonymous namespace)::", "");
    if (starts_with(name, "void ")) name = name.substr(name.find(' ') + 1);
  }
  return name.substr(0, name.find('('));
}

// In decimal or hexadecimal. Those that are missing are 0.
std::vector<unsigned long long> two_numbers_in(const std::string& text) {
  std::vector<unsigned long long> numbers;
  for (const std::string& word : split(replace_all(text, "(", " "), ' ')) {
    if (word.find_first_of("0123456789") == 0)
      numbers.push_back(std::strtoull(word.c_str(), nullptr, 0));
  }
  numbers.resize(2);
  return numbers;
}

// From the word "error" on, since the file's name may have quotes in it. "" for any other line.
std::string error_message_in(const std::string& line) {
  for (const char* word :
       {": error", ": Error", "ptxas error", "ptxas fatal", "nvlink error", "; error"}) {
    if (contains(line, word)) return line.substr(line.find(word));
  }
  return "";
}

}  // namespace

std::vector<std::string> compiler_advice(const std::string& output) {
  constexpr size_t kMostParagraphs = 4;  // later errors often follow from the first ones
  std::vector<std::string> paragraphs;
  std::set<const KnownError*> explained;
  for (const std::string& line : split(output, '\n')) {
    const std::string message = error_message_in(line);
    for (const KnownError& known : known_errors()) {
      const auto mark = std::find_if(known.marks.begin(), known.marks.end(),
                                     [&](std::string_view one) { return contains(message, one); });
      if (mark == known.marks.end()) continue;
      const std::string name = first_quoted_name(message);
      // A call of a host function is followed by a second error, that its name is undefined.
      const bool is_echo = !name.empty() && contains(join(paragraphs, ""), "`" + name + "` is ");
      if (!is_echo && paragraphs.size() < kMostParagraphs && explained.insert(&known).second) {
        const auto numbers = two_numbers_in(message.substr(message.find(*mark)));
        paragraphs.push_back(fmt::format(fmt::runtime(known.advice), fmt::arg("name", name),
                                         fmt::arg("used", numbers[0]),
                                         fmt::arg("limit", numbers[1])));
      }
      break;
    }
  }
  return paragraphs;
}

}  // namespace warplab
