#include "simulator/instructions/families.hpp"

#include "simulator/machine/block.hpp"

namespace warplab::sim {
namespace {

Family merged(std::initializer_list<Family> families) {
  Family all;
  for (const Family& family : families) all.insert(family.begin(), family.end());
  return all;
}

}  // namespace

void decode_instruction(Decoder& decoder) {
  static const Family kFloats = float_family();
  static const Family kOthers = merged(
      {integer_family(), bit_family(), video_family(), compare_family(), convert_family(),
       move_family(), load_store_family(), atomic_family(), async_copy_family(), mbarrier_family(),
       collective_family(), control_family(), texture_family(), tensor_family()});
  const bool arithmetic =
      decoder.has_type() && decoder.peek_type().is_float() && kFloats.count(decoder.name()) > 0;
  const Family* family = arithmetic ? &kFloats : &kOthers;
  const auto found = family->find(decoder.name());
  if (found == family->end()) throw UnsupportedCode{};
  found->second(decoder);
}

}  // namespace warplab::sim
