// The products of wmma and mma, rounded as an H100's tensor cores round them.
#include <cmath>

#include "simulator/decoder/lanewise.hpp"
#include "simulator/instructions/families.hpp"
#include "simulator/instructions/float_mode.hpp"
#include "simulator/instructions/fragment_layout.hpp"

namespace warplab::sim {
namespace {

enum class TensorType : uint8_t { Half, BFloat, Tf32, Float, Double, Int, S8, U8, S4, U4, Bit };

int bits_of(TensorType type) {
  return std::array{16, 16, 32, 32, 64, 32, 8, 8, 4, 4, 1}.at(static_cast<size_t>(type));
}

// D = A × B + C. The first operand is the one whose lines are those of C.
struct Product {
  uint8_t rows;
  uint8_t columns;
  uint8_t depth;
  TensorType first;
  TensorType second;
  TensorType addend;
  TensorType result;
  static constexpr unsigned kSwapped = 1;
  static constexpr unsigned kSaturates = 2;
  static constexpr unsigned kXor = 4;
  static constexpr unsigned kInFours = 8;  // the products are added four at a time
  uint8_t flags;
};

constexpr int kMostColumns = 16;
constexpr int kMostDepth = 16;  // for floats
constexpr int kExponentOfZero = -1000;

// A subnormal number has the exponent of the smallest normal one.
struct Unpacked {
  double value;
  int exponent;
};

double power_of_two(int exponent) {
  return bit_cast<double>(static_cast<uint64_t>(exponent + kDouble.bias())
                          << kDouble.fraction_bits);
}

Unpacked unpack_float(uint64_t bits, TensorType type) {
  if (type == TensorType::Half) {
    const auto field = static_cast<int>(bits >> 10U & 31U);
    if (field == 31) return {to_double(bits, kHalf), 0};
    const int exponent = std::max(field, 1) - kHalf.bias();
    const double size =
        static_cast<double>(bits % 1024 + (field > 0 ? 1024 : 0)) * power_of_two(exponent - 10);
    return {(bits & kHalf.sign()) != 0 ? -size : size, size == 0 ? kExponentOfZero : exponent};
  }
  if (type == TensorType::BFloat) bits <<= 16U;
  if (type == TensorType::Tf32) bits &= ~uint64_t{0x1FFF};
  const double value = bit_cast<float>(static_cast<uint32_t>(bits));
  const int exponent = std::max(static_cast<int>(bits >> 23U & 255U), 1) - kSingle.bias();
  return {value, value == 0 ? kExponentOfZero : exponent};
}

uint64_t round_sum(double sum, TensorType type) {
  if (std::isnan(sum)) return type == TensorType::Half ? kHalf.nan() : kSingle.nan();
  if (type == TensorType::Half) {
    const uint64_t bits = from_double(sum, kHalf);
    return bits == kHalf.sign() ? 0 : bits;
  }
  const auto nearest = static_cast<float>(sum);
  const bool overflows = std::abs(sum) >= 0x1p128;
  const uint32_t bits =
      bit_cast<uint32_t>(nearest) - (std::abs(nearest) > std::abs(sum) && !overflows ? 1 : 0);
  return bits == kSingle.sign() ? 0 : bits;
}

// The products are exact. They and the addend are lined up at the largest exponent among them, cut
// off 25 bits below it, and added. The sum is then cut to a float, or rounded to a half.
void multiply_floats(const Product& product, const TensorMatrix& first, const TensorMatrix& second,
                     TensorMatrix& sums) {
  constexpr int kKeptBits = 25;
  constexpr int kLowestExponent = -133;
  const int depth = product.depth;
  const int columns = product.columns;
  std::array<std::array<double, kMostColumns>, kMostDepth> values;
  std::array<std::array<int, kMostColumns>, kMostDepth> exponents;
  for (int column = 0; column < columns; ++column) {
    for (int k = 0; k < depth; ++k) {
      const Unpacked one = unpack_float(second.bits[column * depth + k], product.second);
      values[k][column] = one.value;
      exponents[k][column] = one.exponent;
    }
  }
  const int group = (product.flags & Product::kInFours) != 0 ? 4 : depth;
  for (int row = 0; row < product.rows; ++row) {
    uint64_t* const cells = &sums.bits[static_cast<size_t>(row) * columns];
    for (int start = 0; start < depth; start += group) {
      std::array<Unpacked, kMostDepth> factors;
      std::array<double, kMostColumns> totals;
      std::array<double, kMostColumns> scales;
      std::array<int, kMostColumns> largest;
      for (int column = 0; column < columns; ++column) {
        const Unpacked addend =
            unpack_float(cells[column], start == 0 ? product.addend : product.result);
        totals[column] = addend.value;
        largest[column] = std::max(addend.exponent, kLowestExponent);
      }
      for (int k = start; k < start + group; ++k) {
        factors[k] = unpack_float(first.bits[row * depth + k], product.first);
        for (int column = 0; column < columns; ++column)
          largest[column] = std::max(largest[column], factors[k].exponent + exponents[k][column]);
      }
      for (int column = 0; column < columns; ++column) {
        scales[column] = power_of_two(kKeptBits - largest[column]);
        totals[column] = std::trunc(totals[column] * scales[column]);
      }
      for (int k = start; k < start + group; ++k) {
        for (int column = 0; column < columns; ++column)
          totals[column] += std::trunc(factors[k].value * values[k][column] * scales[column]);
      }
      for (int column = 0; column < columns; ++column)
        cells[column] =
            round_sum(totals[column] * power_of_two(largest[column] - kKeptBits), product.result);
    }
  }
}

int integer_in(uint64_t bits, TensorType type) {
  if (type == TensorType::S8) return static_cast<int8_t>(bits);
  return static_cast<int>(bits) - (type == TensorType::S4 && bits >= 8 ? 16 : 0);
}

void multiply_integers(const Product& product, const TensorMatrix& first,
                       const TensorMatrix& second, TensorMatrix& sums) {
  const int depth = product.depth;
  std::array<int16_t, TensorMatrix::kMostElements> left;
  std::array<int16_t, TensorMatrix::kMostElements> right;
  for (int i = 0; i < product.rows * depth; ++i)
    left[i] = static_cast<int16_t>(integer_in(first.bits[i], product.first));
  for (int i = 0; i < product.columns * depth; ++i)
    right[i] = static_cast<int16_t>(integer_in(second.bits[i], product.second));
  for (int cell = 0; cell < product.rows * product.columns; ++cell) {
    const int16_t* a = &left[static_cast<size_t>(cell / product.columns) * depth];
    const int16_t* b = &right[static_cast<size_t>(cell % product.columns) * depth];
    int dot = 0;
    if ((product.flags & Product::kXor) != 0) {
      for (int k = 0; k < depth; ++k) dot += a[k] != b[k] ? 1 : 0;
    } else {
      for (int k = 0; k < depth; ++k) dot += a[k] * b[k];
    }
    const Exact sum = exact(sums.bits[cell], kS32) + dot;
    sums.bits[cell] = static_cast<uint32_t>(
        (product.flags & Product::kSaturates) != 0 ? saturate(sum, kS32) : sum);
  }
}

void multiply_doubles(const Product& product, const TensorMatrix& first, const TensorMatrix& second,
                      TensorMatrix& sums) {
  for (int cell = 0; cell < product.rows * product.columns; ++cell) {
    auto sum = bit_cast<double>(sums.bits[cell]);
    for (int k = 0; k < product.depth; ++k) {
      const auto a = bit_cast<double>(first.bits[cell / product.columns * product.depth + k]);
      const auto b = bit_cast<double>(second.bits[cell % product.columns * product.depth + k]);
      sum = canonical(std::fma(a, b, sum), a, b, sum);
    }
    sums.bits[cell] = bit_cast<uint64_t>(sum);
  }
}

// An integer zero makes garbage harmless. A float zero does not, since the garbage may be NaN.
void spread_garbage(const Product& product, const TensorMatrix& first, const TensorMatrix& second,
                    TensorMatrix& sums) {
  sums.origin.computed = true;
  if (first.garbage.none() && second.garbage.none()) return;
  const bool floats = product.result != TensorType::Int;
  for (int cell = 0; cell < product.rows * product.columns; ++cell) {
    for (int k = 0; k < product.depth && !sums.garbage[cell]; ++k) {
      const int a = cell / product.columns * product.depth + k;
      const int b = cell % product.columns * product.depth + k;
      const bool from_first =
          first.garbage[a] && (floats || second.garbage[b] || second.bits[b] != 0);
      if (!from_first && !(second.garbage[b] && (floats || first.bits[a] != 0))) continue;
      sums.garbage.set(cell);
      sums.origin = from_first ? first.origin : second.origin;
      sums.origin.computed = true;
    }
  }
}

void run_product(Warp& warp, const Op& op) {
  const auto product = mode_of<Product>(op);
  TensorOperands& operands = warp.tensor_operands();
  const bool swapped = (product.flags & Product::kSwapped) != 0;
  const TensorMatrix& first = operands[swapped ? 1 : 0];
  const TensorMatrix& second = operands[swapped ? 0 : 1];
  spread_garbage(product, first, second, operands[2]);
  if (product.result == TensorType::Int) {
    multiply_integers(product, first, second, operands[2]);
  } else if (product.result == TensorType::Double) {
    multiply_doubles(product, first, second, operands[2]);
  } else {
    multiply_floats(product, first, second, operands[2]);
  }
}

TensorType take_tensor_type(Decoder& d) {
  const Type type = d.take_type();
  if (type.kind == Type::Kind::BFloat) return TensorType::BFloat;
  if (type.is_float())
    return std::array{TensorType::Half, TensorType::Float, TensorType::Double}[type.bits / 32];
  if (type.bits == 32) return TensorType::Int;
  return type.is_signed() ? TensorType::S8 : TensorType::U8;
}

// The types are those of D, A, B and C, except that wmma names only D and C when A and B are
// halves.
void take_types(Decoder& d, Product& product) {
  product.result = take_tensor_type(d);
  const auto take_narrow = [&] { return d.take_one_of({"tf32", "s4", "u4", "b1"}); };
  if (const int narrow = take_narrow(); narrow >= 0) {
    product.first = product.second =
        std::array{TensorType::Tf32, TensorType::S4, TensorType::U4, TensorType::Bit}[narrow];
    if (take_narrow() != narrow) throw UnsupportedCode{};
    product.addend = take_tensor_type(d);
    return;
  }
  product.addend = take_tensor_type(d);
  product.first = product.second = TensorType::Half;
  if (!d.has_type()) return;
  product.first = product.addend;
  product.second = take_tensor_type(d);
  product.addend = take_tensor_type(d);
}

void matrix_product(Decoder& d) {
  const bool is_wmma = d.name() == "wmma";
  d.take("sync");
  d.take("aligned");
  if (is_wmma && !d.take("mma")) {
    decode_fragment_access(d);
    return;
  }
  const MatrixShape shape = take_matrix_shape(d);
  const FragmentLayout sums = shape.layout(2, 32);
  Product product{sums.lines, sums.length, static_cast<uint8_t>(shape.k)};
  take_types(d, product);
  d.ignore_starting_with({"row", "col", "popc", "and", "rn"});
  product.flags = (shape.is_swapped() ? Product::kSwapped : 0U) |
                  (d.take("satfinite") ? Product::kSaturates : 0U) |
                  (d.take("xor") ? Product::kXor : 0U) |
                  (is_wmma && product.first == TensorType::Tf32 ? Product::kInFours : 0U);
  if (product.result <= TensorType::Float && shape.k > kMostDepth) throw UnsupportedCode{};

  emit_whole_warp_check(d);
  const Reg a = emit_fragment_to_matrix(d, shape.layout(0, bits_of(product.first)), 1);
  const Reg b = emit_fragment_to_matrix(d, shape.layout(1, bits_of(product.second)), 2);
  const Reg c = emit_fragment_to_matrix(d, shape.layout(2, bits_of(product.addend)), 3);
  const Reg done = d.temporary(false);
  Op& op = d.emit(run_product, {done}, {a, b, c}, Unit::Tensor, Spread::Own);
  op.mode = pack(product);
  // It counts as so many products of 16×8×16 halves.
  const int bits = product.first == TensorType::Double ? 128 : bits_of(product.first);
  op.weight = std::max(1, shape.m * shape.n * shape.k * bits / (16 * 8 * 16 * 16));
  emit_matrix_to_fragment(d, shape.layout(2, bits_of(product.result)), 0, done);
}

}  // namespace

Family tensor_family() {
  return {{"wmma", matrix_product}, {"mma", matrix_product}, {"ldmatrix", decode_load_matrices}};
}

}  // namespace warplab::sim
