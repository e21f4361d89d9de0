#include "report/words/bounds_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "report/words/basic_words.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// Where the accesses go too far for the usual reasons, it gives evidence and no advice.
std::string advice_past_the_end(const finding::OutsideArray& outside, const ArrayOffset& memory) {
  const auto bytes = static_cast<int64_t>(outside.array_bytes);
  const int64_t reach = outside.furthest_offset + outside.access.bytes;
  const int64_t element = memory.element_size;
  if (memory.pitch == 0 && outside.furthest_offset == bytes)
    return "That is the first element past the end, and no access on this line goes further. Check "
           "that the index has a guard, that the guard uses `<` and not `<=`, and that it allows "
           "for any `+ 1` in the index";
  if (memory.array.kind == ArrayName::Kind::Shared)
    return "Compare the array's size with the largest index that a thread can use, including any "
           "halo";
  const int64_t block_bytes = int64_t{outside.threads_per_block} * outside.access.bytes;
  if (!memory.is_from_lab && element > 1 && reach >= element * bytes &&
      reach < element * bytes + block_bytes && reach - bytes > block_bytes)
    return fmt::format(
        "The accesses reach {} times as far as the array does, so its size was probably given in "
        "elements and not in bytes",
        element);
  if (reach - bytes <= std::max({8 * block_bytes, bytes / 2, 64 * memory.pitch}))
    return "Guard the access so that threads past the end skip it. If it has a guard, check that "
           "guard's limit";
  return fmt::format("The furthest access on this line is at byte offset {}",
                     outside.furthest_offset);
}

std::string bounds_advice(const finding::OutsideArray& outside, const ArrayOffset& memory) {
  using Reason = finding::OutsideArray::Reason;
  switch (outside.reason) {
    case Reason::BeforeStart:
      return "Skip the access when the index is below 0";
    case Reason::PastDynamicShared:
      return "The size of this array is the third argument in <<<grid, block, bytes>>>, and it is "
             "in bytes";
    case Reason::Overflow:
      return "The index has overflowed a 32-bit int and become negative. Compute it as a size_t, "
             "and put the cast before the multiplication";
    case Reason::UnsignedBelowZero:
      return "That is almost 2^32 elements too far, so an unsigned index has gone below zero and "
             "wrapped around. Make the index an int, and skip the access when it is negative";
    case Reason::SignedByte:
      return "The index comes from a signed char, in which a byte above 127 is negative. Use "
             "unsigned char";
    case Reason::IndexFromMemory:
      return "The index comes from a value in memory, so check that value and the code that wrote "
             "it";
    case Reason::Fragment:
      return "A fragment covers several rows, and the leading dimension says how far apart they "
             "are. Check that argument, and check that the whole tile lies inside the matrix";
    default:
      return advice_past_the_end(outside, memory);
  }
}

std::string array_size_words(uint64_t bytes, const ArrayOffset& memory) {
  if (memory.pitch > 0) return counted((bytes + memory.pitch - 1) / memory.pitch, "row");
  const int element = memory.element_size;
  if (element == 0 || bytes % element != 0) return counted(bytes, "byte");
  return counted(bytes / element, "element") +
         (element > 1 ? " (" + counted(bytes, "byte") + ")" : "");
}

}  // namespace

std::string array_place_words(const ArrayOffset& memory) {
  const int64_t offset = memory.offset;
  const int element = memory.element_size;
  const std::string array = array_words(memory.array);
  if (memory.pitch > 0 && offset >= 0) {
    const int64_t in_row = offset % memory.pitch;
    const bool is_column = memory.is_from_lab && in_row % element == 0;
    return fmt::format("{} {} of row {} of {}", is_column ? "column" : "byte",
                       is_column ? in_row / element : in_row, offset / memory.pitch, array);
  }
  if (element == 0 || offset % element != 0 || memory.pitch > 0)
    return fmt::format("byte offset {} of {}", offset, array);
  if (element == 1) return fmt::format("element {} of {}", offset, array);
  return fmt::format("element {} (byte offset {}) of {}", offset / element, offset, array);
}

std::string outside_array_words(const finding::OutsideArray& outside, const ArrayOffset& memory) {
  using Reason = finding::OutsideArray::Reason;
  const std::string place = array_place_words(memory);
  if (outside.reason == Reason::Freed)
    return place + ", which has been freed. Call cudaFree only after the last use";
  const std::string where = memory.offset < 0 ? "which is before the start of that array"
                                              : "but that array has only " +
                                                    array_size_words(outside.array_bytes, memory);
  return fmt::format("{}, {}. {}", place, where, bounds_advice(outside, memory));
}

std::string wild_address_words(const finding::WildAddress& wild) {
  constexpr std::array kExplanations{
      "is not in any shared array. Check the index",
      "is either host memory or just past a null pointer. Check that this pointer was set by "
      "cudaMalloc, and that the call succeeded",
      "is host memory. A kernel can use only pointers from cudaMalloc or cudaMallocManaged. That "
      "is also true of pointers inside a struct",
      "is not in any allocation. Check the pointer, and check whether the index has overflowed",
      "is outside its own local arrays. Check the index, and do not use a pointer to a local array "
      "after its function has returned"};
  return fmt::format(
      "{} {}",
      wild.address ? fmt::format("address {:#x}, which", *wild.address) : "an address that",
      kExplanations.at(static_cast<size_t>(wild.reason)));
}

std::string stray_write_words(const finding::StrayWrite& stray) {
  using Where = finding::StrayWrite::Where;
  const std::string place = stray.is_flat
                                ? fmt::format("element {}", stray.row * stray.width + stray.x)
                                : fmt::format("column {} of row {}", stray.x, stray.row);
  if (stray.where == Where::Input)
    return fmt::format("{} of the input `{}` was changed. Inputs are read-only", place,
                       stray.buffer);
  std::string where = fmt::format("past the end of `{}`", stray.buffer);
  if (stray.where == Where::BeforeStart)
    where =
        fmt::format("{} before the start of `{}`", counted(-stray.offset, "byte"), stray.buffer);
  if (stray.where == Where::Padding && !stray.is_flat)
    where = fmt::format("to {} of `{}`, which is only {} wide", place, stray.buffer,
                        counted(stray.width, "column"));
  return fmt::format("your code wrote {}. A thread that is outside the output must not store",
                     where);
}

}  // namespace warplab
