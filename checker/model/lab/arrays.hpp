// Buffers that are flat arrays, for a lab's checker.cpp.
//
// A long array is kept as rows of 4096 elements, so that a sample need make only its first rows,
// and each timed run can start at another one. An oracle is still called row by row.
#pragma once

#include "model/lab/lab.hpp"

namespace warplab {

// The length of a benchmark's arrays, and of the counted case's, must be a multiple of this.
constexpr int kArrayRow = 4096;

inline Shape array_shape(int length) {
  if (length == 0 || length % kArrayRow != 0) return {length};
  return {kArrayRow, length / kArrayRow};
}

inline Buffer input_array(std::string name, Element element, int length, Fill fill) {
  Buffer buffer = input(std::move(name), element, array_shape(length), std::move(fill));
  buffer.is_array = true;
  return buffer;
}

inline Buffer output_array(Element element, int length, std::string name = "out") {
  Buffer buffer = output(element, array_shape(length));
  buffer.name = std::move(name);
  buffer.is_array = true;
  return buffer;
}

template <class T>
T element_of(const Inputs& inputs, int buffer, int index) {
  if (inputs.shape(buffer).height == 1) return inputs.row<T>(buffer, 0)[index];
  return inputs.row<T>(buffer, index / kArrayRow)[index % kArrayRow];
}

// Lengths that break kernels: tiny ones, those around the usual blocks and tiles, and every
// remainder by 4.
inline std::vector<int> awkward_lengths() {
  return {1,   2,    3,    5,    31,   32,   33,   255,   256,  257,
          513, 1023, 1025, 2050, 4096, 4099, 8191, 16387, 70001};
}

// Gives a lab the limit "n", and the cases that reach it or that a rubric asks for.
inline void set_longest_array(Lab& lab, int longest,
                              const std::function<Case(int, Random&)>& make_case) {
  lab.limits = {{"n", longest}};
  lab.cases_of_size = [=](Shape shape, Random& random) {
    if (shape.cells() > static_cast<size_t>(longest)) return std::vector<Case>();
    return std::vector{make_case(static_cast<int>(shape.cells()), random)};
  };
}

}  // namespace warplab
