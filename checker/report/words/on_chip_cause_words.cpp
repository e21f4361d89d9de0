// Sentences about causes in shared, constant and local memory.
#include <fmt/format.h>

#include <array>
#include <string>

#include "report/words/basic_words.hpp"
#include "report/words/words_for_causes.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::string padding_advice(const cause::BankConflicts::Padding& padding) {
  std::string advice = fmt::format(
      "Add {} bytes of padding to each row ({}), so that these rows start {} bytes apart instead "
      "of "
      "{}.",
      padding.bytes,
      padding.for_tensor_cores ? fmt::format("{} values of type `half`", padding.bytes / 2)
                               : fmt::format("the size of {}", counted(padding.bytes / 4, "float")),
      padding.row_bytes + padding.bytes, padding.row_bytes);
  if (padding.misaligns_line > 0) {
    return advice + fmt::format(
                        " But check line {} first, which accesses {} bytes at a time. If it uses a "
                        "type of that size, the padding would misalign it. In that case, leave the "
                        "rows as they are and let neighbouring lanes use neighbouring elements.",
                        padding.misaligns_line, padding.alignment);
  }
  if (padding.alignment <= 4) return advice;
  return advice + fmt::format(" The padding must be a multiple of {} bytes, because {}.",
                              padding.alignment,
                              padding.for_tensor_cores
                                  ? "each row of a fragment must be aligned to that size"
                                  : "the kernel accesses that many bytes of the array at once");
}

std::string bank_advice(const cause::BankConflicts& c) {
  if (c.padding && c.example && c.example->in_different_rows) {
    return padding_advice(*c.padding) +
           " If the two lanes are several rows of the array apart, let them use neighbouring rows "
           "first.";
  }
  if (c.padding) return padding_advice(*c.padding);
  if (c.stride_bytes == 0) {
    return "The lanes' addresses follow no fixed pattern, so padding would not help. If the array "
           "is a small table, keep one copy of it per bank, and let each lane use its own copy.";
  }
  if (c.stride_bytes <= c.size) {
    return "Different parts of the warp work on different parts of the array. Let all 32 lanes use "
           "one run of neighbouring elements, for example by making the block 32 threads wide.";
  }
  return fmt::format(
      "Neighbouring lanes are {} bytes apart in this request. Change which thread handles which "
      "element, so that neighbouring lanes use neighbouring elements.",
      c.stride_bytes);
}

}  // namespace

CauseWords words_for(const cause::BankConflicts& c) {
  std::string evidence =
      fmt::format("Each {} takes {} passes through shared memory (wavefronts) instead of {}.",
                  load_or_store(c.type), figure(c.wavefronts), figure(c.fewest_wavefronts));
  if (c.example) {
    evidence += fmt::format(
        " For example, lanes {} and {} both use bank {}, because their addresses in {} are {} "
        "words "
        "apart, which is a multiple of 32.",
        c.example->first_lane, c.example->second_lane, c.example->bank, array_words(c.array),
        c.example->words_apart);
  }
  if (c.example && c.example->in_different_rows) {
    evidence += fmt::format(" They are in different rows of the block, which is only {} wide.",
                            counted(c.block_width, "thread"));
  }
  return {"bank conflicts in shared memory", evidence, bank_advice(c)};
}

CauseWords words_for(const cause::SharedLoads& c) {
  using Fix = cause::SharedLoads::Fix;
  const std::string loads = fmt::format("Each thread makes {} shared loads", large_figure(c.loads));
  const std::string rereads =
      fmt::format(" The block reads each byte of its tile {} times.", figure(c.reads_per_byte));
  const char* title = "too many loads from shared memory";
  if (c.fix == Fix::SeveralOutputs)
    return {title, loads + " to compute a single output." + rereads, kSeveralOutputsAdvice};
  if (c.fix == Fix::MoreFragments)
    return {title, loads + " to fill its fragments." + rereads, kMoreFragmentsAdvice};
  if (c.fix == Fix::WiderLoads) {
    return {
        title,
        fmt::format("{} of only {} each.{}", loads, amount_of(c.bytes_per_load, "byte"), rereads),
        "Give each thread neighbouring elements of a row, and load them together with a wider "
        "type. The address must be a multiple of that type's size."};
  }
  return {title,
          fmt::format("{}, and runs only {} per value that it loads.{}", loads,
                      amount_of(c.operations_per_value, "arithmetic instruction"), rereads),
          kShareBetweenOutputsAdvice};
}

CauseWords words_for(const cause::CostlyTile& c) {
  const std::string more_use =
      "Let each thread compute several outputs, so that they share the cost of filling the tile.";
  return {"a tile that costs more than it saves",
          fmt::format("Filling the tile takes {} instructions per thread and a barrier, to replace "
                      "{} loads that the L1 cache would have served about as fast.",
                      figure(c.filling_instructions), figure(c.loads_replaced)),
          c.may_be_removed
              ? more_use +
                    " If each thread must keep one output, remove the tile and read global "
                    "memory directly."
              : more_use};
}

CauseWords words_for(const cause::ConstantReplays& c) {
  return {"lanes read different addresses in constant memory",
          fmt::format("The lanes of a warp read {} different addresses in {}. Constant memory "
                      "serves only one address at a time, so the lanes take turns.",
                      figure(c.addresses), array_words(c.array)),
          "Put this table in shared or global memory. Use constant memory only for values that all "
          "the lanes of a warp read together."};
}

CauseWords words_for(const cause::LocalMemory& c) {
  return {
      "an array is in local memory instead of registers",
      fmt::format("Each thread accesses an array of its own {} here. An index that is not known "
                  "at compile time cannot select a register, so the compiler has put the array "
                  "in local memory, which is much slower.",
                  amount_of(c.accesses, "time")),
      "Make every index into the array known at compile time, by using only loops with constant "
      "bounds that can be unrolled. If an index depends on the data or on the thread, move the "
      "array to shared memory."};
}

CauseWords words_for(const cause::Spills& c) {
  constexpr std::array kAdvice{
      "Allow each thread more registers. Ask for fewer blocks per multiprocessor in the second "
      "argument of `__launch_bounds__`, or raise `-maxrregcount` if you use that flag.",
      "One block of this size already takes all the registers of a multiprocessor. Use fewer "
      "threads "
      "per block, and lower the first argument of `__launch_bounds__` to match.",
      "No thread can have more registers than that, so keep fewer values in each thread."};
  return {"registers spill to local memory",
          fmt::format("The kernel has {} registers per thread, and another {} bytes of its values "
                      "did not fit in them. Each thread accesses memory about {} times to save and "
                      "restore those values.",
                      c.registers, c.bytes, large_figure(c.accesses)),
          kAdvice.at(static_cast<size_t>(c.fix))};
}

}  // namespace warplab
