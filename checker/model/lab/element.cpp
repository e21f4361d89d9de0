#include "model/lab/element.hpp"

#include <cuda_fp16.h>

#include <cstring>

namespace warplab {
namespace {

struct Half {
  Half() = default;
  explicit Half(double value) : bits(__half_raw(__double2half(value)).x) {}
  explicit operator double() const { return __half2float(__half(__half_raw{bits})); }

  uint16_t bits;
};

template <class Work>
auto with_type(Element element, Work work) {
  switch (element) {
    case Element::U8:
      return work(uint8_t{});
    case Element::I32:
      return work(int32_t{});
    case Element::U32:
      return work(uint32_t{});
    case Element::F16:
      return work(Half{});
    case Element::F32:
      return work(float{});
    case Element::F64:
      break;
  }
  return work(double{});
}

}  // namespace

int size_of(Element element) {
  return with_type(element, [](auto value) { return static_cast<int>(sizeof value); });
}

bool is_real(Element element) {
  return element == Element::F16 || element == Element::F32 || element == Element::F64;
}

double load_element(Element element, const uint8_t* row, int index) {
  return with_type(element, [&](auto value) {
    std::memcpy(&value, row + index * sizeof value, sizeof value);
    return static_cast<double>(value);
  });
}

void store_element(Element element, uint8_t* row, int index, double value) {
  with_type(element, [&](auto stored) {
    stored = static_cast<decltype(stored)>(value);
    std::memcpy(row + index * sizeof stored, &stored, sizeof stored);
  });
}

}  // namespace warplab
