// The types of the values in a lab's buffers.
#pragma once

#include <cstdint>

namespace warplab {

enum class Element : uint8_t { U8, I32, F32, F64, F16, U32 };

int size_of(Element element);
bool is_real(Element element);

// A double holds any element exactly. Storing a real number rounds it to the nearest.
double load_element(Element element, const uint8_t* row, int index);
void store_element(Element element, uint8_t* row, int index, double value);

}  // namespace warplab
