// Sentences about causes in global memory and textures.
#include <fmt/format.h>

#include <array>
#include <string>

#include "report/words/basic_words.hpp"
#include "report/words/words_for_causes.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::string stride_words(const cause::Uncoalesced& c) {
  const std::string array = array_words(c.array);
  if (c.pattern == cause::Uncoalesced::Pattern::Scattered)
    return "the lanes' addresses are scattered over " + array;
  if (c.stride_rows == 0)
    return fmt::format("neighbouring lanes are {} bytes apart in {}", c.stride_bytes, array);
  return fmt::format("neighbouring lanes are {} ({} bytes) apart in {}",
                     counted(c.stride_rows, "row"), c.stride_bytes, array);
}

}  // namespace

CauseWords words_for(const cause::Uncoalesced& c) {
  using Pattern = cause::Uncoalesced::Pattern;
  const char* noun = load_or_store(c.type);
  const std::string title = fmt::format("uncoalesced {}s: ", noun);
  std::string evidence = fmt::format(
      "Each {} by a warp moves {} sectors of 32 bytes but uses only {} bytes, because {}.", noun,
      figure(c.sectors), figure(c.bytes_used), stride_words(c));
  if (c.type == AccessType::Write)
    evidence += fmt::format(" Of those sectors, {:.0f}% are only partly written.",
                            100 * c.partly_written_share);
  if (c.pattern == Pattern::WrongAxis) {
    return {
        title + "the lanes run along the wrong axis", evidence,
        "Use `threadIdx.x` for the index whose elements are next to each other in memory. In an "
        "array that is stored row by row, that is the column."};
  }
  if (c.pattern == Pattern::Transposed) {
    return {
        title + "the loads and stores need different axes", evidence,
        fmt::format("The kernel's {}s are coalesced, so swapping the axes would only move the "
                    "problem. Copy a tile into shared memory row by row, wait at a barrier, and "
                    "read the tile column by column to write the output in rows.",
                    c.type == AccessType::Read ? "store" : "load")};
  }
  if (c.pattern == Pattern::Gaps) {
    return {title + "there are gaps between the lanes", evidence,
            "Give neighbouring lanes neighbouring elements. If each thread handles a run of "
            "elements, let it step by the number of threads instead, and load them all before it "
            "stores any. If the elements are structs, give each field its own array."};
  }
  return {title + "the addresses are scattered", evidence,
          "If each thread walks through its own row or list, let the lanes of a warp share one row "
          "instead. If the indices come from the data, only reordering the data can bring them "
          "closer together."};
}

CauseWords words_for(const cause::UnusedBytes& c) {
  const std::string lanes =
      c.stride_bytes > 0
          ? fmt::format("Each lane uses {} out of every {} in {}", counted(c.size, "byte"),
                        c.stride_bytes, array_words(c.array))
          : fmt::format("The lanes use {} at a time, from all over {}", counted(c.size, "byte"),
                        array_words(c.array));
  return {"bytes that are moved but never used",
          fmt::format("{}. Memory is moved in whole sectors of 32 bytes, so this {} uses only "
                      "{:.0f}% of the bytes that it moves.",
                      lanes, load_or_store(c.type), 100 * c.used_share),
          "Store the values that this kernel needs next to each other. If they are one field of an "
          "array of structs, give that field its own array."};
}

CauseWords words_for(const cause::NarrowAccesses& c) {
  const char* noun = load_or_store(c.type);
  constexpr std::array kVectors{"", "`uchar4`", "`ushort4`", "`uint3`", "`float4` or `int4`"};
  return {
      fmt::format("{}s of only {} per thread", noun, counted(c.size, "byte")),
      fmt::format("Each thread makes {} of {} here. One such instruction moves {} bytes of {} "
                  "for the whole warp, but it could move up to 512.",
                  amount_of(c.accesses, noun), counted(c.size, "byte"), figure(c.bytes_per_warp),
                  array_words(c.array)),
      fmt::format("Give each thread four or more neighbouring elements, and {} them together "
                  "with a wider type, such as {}. The address must be a multiple of that type's "
                  "size, so handle any elements that are left over one by one.",
                  noun, kVectors.at(c.size))};
}

CauseWords words_for(const cause::RepeatedLoads& c) {
  constexpr std::array kAdvice{
      kSeveralOutputsAdvice, kMoreFragmentsAdvice,
      "Each thread already computes several outputs. Next, let each block copy the inputs that its "
      "threads have in common into shared memory, so that the block loads them only once.",
      kShareBetweenOutputsAdvice};
  return {"the same data is loaded many times",
          fmt::format("Each byte of the input is loaded {} times. The caches serve the repeated "
                      "loads, but each one still takes an instruction and a pass through L1.",
                      figure(c.loads_per_byte)),
          kAdvice.at(static_cast<size_t>(c.fix))};
}

CauseWords words_for(const cause::ExtraPasses& c) {
  return {"intermediate results go through DRAM",
          fmt::format("Together, the kernels move {} times as many bytes as the job needs, because "
                      "one kernel writes out what the next one reads back.",
                      figure(c.times_the_bytes)),
          "Fuse the kernels into one, and keep the intermediate results in shared memory or "
          "registers. If a block needs another block's results, it must compute them again or wait "
          "for that block."};
}

CauseWords words_for(const cause::PointFetches& c) {
  return {
      "four texture fetches instead of one",
      fmt::format("Each thread makes {} unfiltered fetches, in groups of four that cover a "
                  "square of 2×2 texels.",
                  figure(c.fetches)),
      "If the kernel interpolates between the four, let the texture unit do it in one fetch. Set "
      "`cudaFilterModeLinear`, and add 0.5 to both coordinates. A texture of integers also needs "
      "`cudaReadModeNormalizedFloat`, which returns floats from 0 to 1."};
}

CauseWords words_for(const cause::TextureRate& c) {
  return {"more fetches than the texture units can serve",
          fmt::format("Each thread makes {} texture fetches. Each of the {} multiprocessors serves "
                      "{} fetches per cycle, so the fetches alone take {}.",
                      figure(c.fetches), c.multiprocessors, figure(c.fetches_per_cycle),
                      duration_text(c.time_us)),
          "Make fewer fetches. Keep the texels that several outputs need in variables or in shared "
          "memory, instead of fetching them again."};
}

CauseWords words_for(const cause::ContendedAtomics& c) {
  constexpr std::array kAdvice{
      "Combine the values within each block first, with shuffles or in shared memory. Then let one "
      "thread per block make the atomic update.",
      "Give each block its own copy of the array in shared memory, and update that copy. After a "
      "barrier, add the copy to the array in global memory.",
      "The blocks already combine their updates. Launch fewer blocks and give each one more of the "
      "data, so that fewer updates are left.",
      "Combine the values of neighbouring threads before the atomic update, with shuffles or in "
      "shared memory. Where only one block has values for an element, a plain store is enough."};
  const bool is_spread = c.fix == cause::ContendedAtomics::Fix::CombineNeighbours;
  return {is_spread ? "too many atomic updates" : "atomics that wait for the same addresses",
          fmt::format("The kernel makes {} atomic updates to {} of global memory, if those that a "
                      "warp makes to one sector at once count as one. Updates to the same part of "
                      "memory must take turns.",
                      large_figure(c.updates), bytes_text(128 * c.cache_lines)),
          kAdvice.at(static_cast<size_t>(c.fix))};
}

CauseWords words_for(const cause::DeletedLoads& c) {
  return {"the compiler has deleted some loads",
          fmt::format("This line reads {}, but nothing that the kernel stores depends on those "
                      "values. The compiler has therefore removed the loads.",
                      array_words(c.array)),
          "The time that you see is for a kernel without these loads. Use the values in a result "
          "before you compare this kernel with another."};
}

}  // namespace warplab
