// The cases and the oracle of a matrix product, for a lab's checker.cpp.
#pragma once

#include <algorithm>
#include <cmath>

#include "model/lab/lab.hpp"

namespace warplab {

struct ProductSizes {
  int m;
  int n;
  int k;
};

struct ProductSettings {
  int different_columns;  // of b. The rest repeat them
  double error_per_term;  // as a share of the sum of the terms' magnitudes
};

// `error_per_term` is 0 for data whose sums are exact in any order. In a large case the columns of
// b repeat, or the oracle would take minutes. Their period is prime, so it matches no tile.
inline Case product_case(ProductSizes size, Element element, const Fill& fill,
                         double error_per_term = 0) {
  constexpr int kPeriod = 67;
  const double multiplies = 1.0 * size.m * size.n * size.k;
  const int different = multiplies > 1e8 ? std::min(size.n, kPeriod) : size.n;
  const Fill repeating = [=](Position at, Random& random) {
    Random own = random.fork(at.x % different);
    return fill(at, own);
  };
  Case spec{
      "M = " + std::to_string(size.m) + ", N = " + std::to_string(size.n) +
          ", K = " + std::to_string(size.k),
      {input("a", element, {size.k, size.m}, fill),
       input("b", element, {size.n, size.k}, repeating), output(Element::F32, {size.n, size.m})},
      ProductSettings{different, error_per_term}};
  spec.buffers.back().name = "c";
  spec.operations = 2 * multiplies;
  return spec;
}

// For Lab::input_cell_for: the start of the row of a, and of the column of b.
inline Cell product_input_cell(const Inputs& /*inputs*/, int buffer, Cell output) {
  return buffer == 0 ? Cell{0, output[1], 0} : Cell{output[0], 0, 0};
}

inline Oracle product_oracle(const Inputs& all) {
  const auto settings = all.spec.settings.as<ProductSettings>();
  const int columns = settings.different_columns;
  const int depth = all.shape(0).width;
  std::vector<double> b(static_cast<size_t>(depth) * columns);
  for (int i = 0; i < depth * columns; ++i) b[i] = all.value(1, i % columns, i / columns);

  return [=](const Inputs& inputs, int y, ExpectedRow& expected) {
    for (int k = 0; k < depth; ++k) {
      const double a = inputs.value(0, k, y);
      for (int x = 0; x < columns; ++x) expected.value[x] += a * b[k * columns + x];
      for (int x = 0; x < columns && settings.error_per_term > 0; ++x)
        expected.tolerance[x] +=
            (depth + 1) * settings.error_per_term * std::abs(a * b[k * columns + x]);
    }
    for (size_t x = columns; x < expected.value.size(); ++x) {
      expected.value[x] = expected.value[x - columns];
      expected.tolerance[x] = expected.tolerance[x - columns];
    }
  };
}

}  // namespace warplab
