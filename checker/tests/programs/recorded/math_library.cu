// The math library and the approximate instructions. A tolerance is the error that the programming
// guide allows. Functions that are built from exact instructions alone must agree bit for bit.
#include <cuda_fp16.h>

#include "differential.cuh"

constexpr double kUlp = 0x1p-23;
constexpr double kDoubleUlp = 0x1p-52;
constexpr double kTiny = 0x1p-126;

__device__ void singles(Sink& sink, const Operands& in) {
  const float a = __uint_as_float(in.r[0]);
  const float b = __uint_as_float(in.r[1]);
  const float angle = fmodf(a, 3.14F);
  EXACT(sinf(a));
  EXACT(cosf(a));
  EXACT(logf(a));
  EXACT(log1pf(a));
  EXACT(fmodf(a, b));
  EXACT(remainderf(a, b));
  EXACT(roundf(a));
  EXACT(lroundf(a));
  EXACT(rintf(a));
  EXACT(truncf(a));
  EXACT(fdimf(a, b));
  EXACT(nextafterf(a, b));
  EXACT(ldexpf(a, in.h[0] % 64 - 32));
  EXACT(ilogbf(a));
  EXACT(sinpif(a));
  EXACT(__frsqrt_rn(a));
  EXACT(__saturatef(a));
  EXACT(isfinite(a));
  NEAR(4 * kUlp, kTiny, tanf(a));
  NEAR(2 * kUlp, kTiny, expf(a));
  NEAR(2 * kUlp, kTiny, exp2f(a));
  NEAR(2 * kUlp, kTiny, expm1f(a));
  NEAR(2 * kUlp, kTiny, log2f(a));
  NEAR(2 * kUlp, kTiny, log10f(a));
  NEAR(4 * kUlp, kTiny, powf(a, b));
  NEAR(2 * kUlp, kTiny, asinf(a));
  NEAR(2 * kUlp, kTiny, acosf(a));
  NEAR(2 * kUlp, kTiny, atanf(a));
  NEAR(3 * kUlp, kTiny, atan2f(a, b));
  NEAR(3 * kUlp, kTiny, sinhf(a));
  NEAR(2 * kUlp, kTiny, coshf(a));
  NEAR(2 * kUlp, kTiny, tanhf(a));
  NEAR(2 * kUlp, kTiny, erff(a));
  NEAR(4 * kUlp, kTiny, erfcf(a));
  NEAR(2 * kUlp, kTiny, cbrtf(a));
  NEAR(3 * kUlp, kTiny, hypotf(a, b));
  NEAR(2 * kUlp, kTiny, rsqrtf(a));
  NEAR(5 * kUlp, kTiny, tgammaf(a));
  NEAR(2 * kUlp, kTiny, __fdividef(a, b));
  NEAR(6 * kUlp, kTiny, __expf(angle));
  NEAR(0, 0x1p-21, __sinf(angle));
  NEAR(0, 0x1p-21, __cosf(angle));
  NEAR(3 * kUlp, 0x1p-21, __logf(a));
  NEAR(2 * kUlp, 0x1p-22, __log2f(a));
  NEAR(0x1p-10, 0x1p-24, __half2float(hexp(__ushort_as_half(in.h[0]))));
  NEAR(0x1p-10, 0x1p-24, __half2float(hsqrt(__ushort_as_half(in.h[0]))));
  NEAR(0x1p-10, 0x1p-24, __half2float(__ushort_as_half(in.h[0]) / __ushort_as_half(in.h[1])));
}

__device__ double one_nan(double value) { return isnan(value) ? NAN : value; }

__device__ void doubles(Sink& sink, const Operands& in) {
  const double a = __longlong_as_double(in.l[0]);
  const double b = __longlong_as_double(in.l[1]);
  EXACT(one_nan(sin(a)));
  EXACT(one_nan(cos(a)));
  EXACT(one_nan(exp(a)));
  EXACT(one_nan(fmod(a, b)));
  EXACT(one_nan(round(a)));
  NEAR(2 * kDoubleUlp, 0, tan(a));
  NEAR(1 * kDoubleUlp, 0, log(a));
  NEAR(1 * kDoubleUlp, 0, log10(a));
  NEAR(2 * kDoubleUlp, 0, pow(a, b));
  NEAR(2 * kDoubleUlp, 0, atan2(a, b));
  NEAR(2 * kDoubleUlp, 0, acos(a));
  NEAR(2 * kDoubleUlp, 0, tanh(a));
  NEAR(2 * kDoubleUlp, 0, erf(a));
  NEAR(1 * kDoubleUlp, 0, cbrt(a));
  NEAR(1 * kDoubleUlp, 0, rsqrt(a));
  NEAR(2 * kDoubleUlp, 0, hypot(a, b));
}

int main(int argc, char** /*argv*/) {
  record<singles>(Values::Floats, argc);
  record<doubles>(Values::Floats, argc);
}
