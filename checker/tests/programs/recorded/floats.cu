// Floating-point arithmetic, comparisons and conversions, at every width and rounding.
#include "differential.cuh"

#define ROUNDINGS(OP, before, after, ...) \
  OP(__VA_ARGS__, before ".rn" after);    \
  OP(__VA_ARGS__, before ".rz" after);    \
  OP(__VA_ARGS__, before ".rm" after);    \
  OP(__VA_ARGS__, before ".rp" after)
#define RELATIONS(A, type)  \
  TEST(A, "setp.lt" type);  \
  TEST(A, "setp.ge" type);  \
  TEST(A, "setp.ne" type);  \
  TEST(A, "setp.equ" type); \
  TEST(A, "setp.gtu" type); \
  TEST(A, "setp.nan" type)

__device__ void singles(Sink& sink, const Operands& in) {
  ROUNDINGS(OP2, "add", ".f32", r, r, r);
  ROUNDINGS(OP2, "sub", ".f32", r, r, r);
  ROUNDINGS(OP2, "mul", ".f32", r, r, r);
  ROUNDINGS(OP2, "div", ".f32", r, r, r);
  OP2(r, r, r, "add.ftz.f32");
  OP2(r, r, r, "mul.ftz.f32");
  OP2(r, r, r, "add.sat.f32");
  OP2(r, r, r, "mul.sat.f32");
  OP2(r, r, r, "div.rn.ftz.f32");
  OP2(r, r, r, "min.f32");
  OP2(r, r, r, "max.f32");
  OP2(r, r, r, "min.ftz.f32");
  OP2(r, r, r, "max.NaN.f32");
  OP2(r, r, r, "copysign.f32");
  OP2(r, r, r, "set.lt.f32.f32");
  ROUNDINGS(OP3, "fma", ".f32", r, r, r, r);
  OP3(r, r, r, r, "fma.rn.ftz.f32");
  OP3(r, r, r, r, "fma.rn.sat.f32");
  OP3(r, r, r, r, "slct.f32.f32");
  ROUNDINGS(OP1, "sqrt", ".f32", r, r);
  ROUNDINGS(OP1, "rcp", ".f32", r, r);
  OP1(r, r, "neg.f32");
  OP1(r, r, "abs.f32");
  OP1(r, r, "abs.ftz.f32");
  RELATIONS(r, ".f32");
  RELATIONS(r, ".ftz.f32");
}

// Which of several NaNs a double instruction passes on depends on the assembler's operand order.
__device__ void doubles(Sink& sink, const Operands& given) {
  Operands in = given;
  for (int k = 1; k < 3; ++k) {
    const bool earlier =
        isnan(__longlong_as_double(in.l[0])) || isnan(__longlong_as_double(in.l[k - 1]));
    if (earlier && isnan(__longlong_as_double(in.l[k]))) in.l[k] = 0;
  }
  ROUNDINGS(OP2, "add", ".f64", l, l, l);
  ROUNDINGS(OP2, "sub", ".f64", l, l, l);
  ROUNDINGS(OP2, "mul", ".f64", l, l, l);
  ROUNDINGS(OP2, "div", ".f64", l, l, l);
  OP2(l, l, l, "min.f64");
  OP2(l, l, l, "max.f64");
  OP2(l, l, l, "copysign.f64");
  ROUNDINGS(OP3, "fma", ".f64", l, l, l, l);
  ROUNDINGS(OP1, "sqrt", ".f64", l, l);
  ROUNDINGS(OP1, "rcp", ".f64", l, l);
  OP1(l, l, "neg.f64");
  OP1(l, l, "abs.f64");
  RELATIONS(l, ".f64");
}

__device__ void halves(Sink& sink, const Operands& in) {
  OP2(h, h, h, "add.f16");
  OP2(h, h, h, "sub.f16");
  OP2(h, h, h, "mul.f16");
  OP2(h, h, h, "add.ftz.f16");
  OP2(h, h, h, "mul.sat.f16");
  OP2(h, h, h, "min.f16");
  OP2(h, h, h, "max.NaN.f16");
  OP2(r, r, r, "add.f16x2");
  OP2(r, r, r, "sub.f16x2");
  OP2(r, r, r, "mul.f16x2");
  OP2(r, r, r, "min.f16x2");
  OP2(r, r, r, "set.lt.f16x2.f16x2");
  OP2(r, r, r, "set.geu.u32.f16x2");
  OP3(h, h, h, h, "fma.rn.f16");
  OP3(h, h, h, h, "fma.rn.relu.f16");
  OP3(r, r, r, r, "fma.rn.f16x2");
  OP3(r, r, r, r, "fma.rn.sat.f16x2");
  OP1(h, h, "neg.f16");
  OP1(h, h, "abs.f16");
  OP1(h, h, "cvt.rni.f16.f16");
  OP1(h, h, "cvt.rzi.s16.f16");
  OP1(r, h, "cvt.f32.f16");
  OP1(r, h, "cvt.rni.s32.f16");
  OP1(r, h, "cvt.rzi.u32.f16");
  OP1(l, h, "cvt.f64.f16");
  RELATIONS(h, ".f16");
}

__device__ void brains(Sink& sink, const Operands& in) {
  OP2(h, h, h, "add.bf16");
  OP2(h, h, h, "mul.bf16");
  OP2(h, h, h, "max.bf16");
  OP2(r, r, r, "sub.bf16x2");
  OP2(r, r, r, "mul.bf16x2");
  OP3(h, h, h, h, "fma.rn.bf16");
  OP3(r, r, r, r, "fma.rn.bf16x2");
  OP1(h, h, "neg.bf16");
  OP1(r, h, "cvt.f32.bf16");
  OP1(r, h, "cvt.rni.s32.bf16");
  RELATIONS(h, ".bf16");
}

__device__ void from_floats(Sink& sink, const Operands& in) {
  ROUNDINGS(OP1, "cvt", "i.s32.f32", r, r);
  ROUNDINGS(OP1, "cvt", "i.u32.f32", r, r);
  ROUNDINGS(OP1, "cvt", "i.f32.f32", r, r);
  OP1(r, r, "cvt.rzi.u8.f32");
  OP1(r, r, "cvt.rni.sat.s8.f32");
  OP1(r, r, "cvt.rzi.s16.f32");
  OP1(r, r, "cvt.rpi.ftz.s32.f32");
  OP1(r, r, "cvt.sat.f32.f32");
  OP1(r, r, "cvt.ftz.f32.f32");
  OP1(l, r, "cvt.rzi.s64.f32");
  OP1(l, r, "cvt.rni.u64.f32");
  OP1(l, r, "cvt.f64.f32");
  OP1(l, r, "cvt.ftz.f64.f32");
  ROUNDINGS(OP1, "cvt", ".f32.f64", r, l);
  ROUNDINGS(OP1, "cvt", "i.s32.f64", r, l);
  OP1(r, l, "cvt.rzi.u32.f64");
  OP1(r, l, "cvt.rzi.s16.f64");
  OP1(r, l, "cvt.rzi.u8.f64");
  ROUNDINGS(OP1, "cvt", "i.f64.f64", l, l);
  OP1(l, l, "cvt.rzi.s64.f64");
  OP1(l, l, "cvt.rni.u64.f64");
  OP1(l, l, "cvt.sat.f64.f64");
  ROUNDINGS(OP1, "cvt", ".f16.f32", h, r);
  OP1(h, r, "cvt.rn.bf16.f32");
  OP1(h, r, "cvt.rz.bf16.f32");
  OP1(h, r, "cvt.rn.relu.f16.f32");
  OP1(h, r, "cvt.rn.satfinite.f16.f32");
  OP1(h, l, "cvt.rn.f16.f64");
  OP1(h, l, "cvt.rn.bf16.f64");
  OP2(r, r, r, "cvt.rn.f16x2.f32");
  OP2(r, r, r, "cvt.rn.bf16x2.f32");
}

__device__ void from_integers(Sink& sink, const Operands& in) {
  ROUNDINGS(OP1, "cvt", ".f32.s32", r, r);
  ROUNDINGS(OP1, "cvt", ".f32.u32", r, r);
  OP1(r, r, "cvt.rn.f32.u8");
  OP1(r, r, "cvt.rn.f32.s16");
  ROUNDINGS(OP1, "cvt", ".f32.s64", r, l);
  ROUNDINGS(OP1, "cvt", ".f32.u64", r, l);
  OP1(l, r, "cvt.rn.f64.s32");
  OP1(l, r, "cvt.rn.f64.u32");
  ROUNDINGS(OP1, "cvt", ".f64.s64", l, l);
  ROUNDINGS(OP1, "cvt", ".f64.u64", l, l);
  ROUNDINGS(OP1, "cvt", ".f16.s32", h, r);
  OP1(h, r, "cvt.rn.bf16.s32");
}

// The assembler fuses a multiply into an add where neither names a rounding mode.
#define FUSED(text) \
  PTX(r, text, "{ .reg .f32 t, u; " text " }", "r"(in.r[0]), "r"(in.r[1]), "r"(in.r[2]))

template <int Which>
__device__ void fusion(Sink& sink, const Operands& in) {
  if (Which == 0) FUSED("mul.f32 t, %1, %2; add.f32 %0, t, %3;");
  if (Which == 1) FUSED("mul.f32 t, %1, %2; sub.f32 %0, %3, t;");
  if (Which == 2) FUSED("mul.f32 t, %1, %2; mul.f32 u, %3, %3; sub.f32 %0, t, u;");
  if (Which == 3) FUSED("mul.rn.f32 t, %1, %2; add.f32 %0, t, %3;");
  if (Which == 4) FUSED("mul.f32 t, %1, %2; add.f32 u, t, %3; sub.f32 %0, u, t;");
  if (Which == 5) FUSED("mul.f32 t, %1, %2; add.f32 u, t, %3; max.f32 %0, u, t;");
  if (Which == 6) FUSED("mul.f32 t, %1, %2; neg.f32 u, t; add.f32 %0, u, %3;");
}

int main(int argc, char** /*argv*/) {
  record<singles>(Values::Floats, argc);
  record<doubles>(Values::Floats, argc);
  record<halves>(Values::Halves, argc);
  record<brains>(Values::Brains, argc);
  record<from_floats>(Values::Floats, argc);
  record<from_integers>(Values::Integers, argc);
  record<fusion<0>>(Values::Floats, argc);
  record<fusion<1>>(Values::Floats, argc);
  record<fusion<2>>(Values::Floats, argc);
  record<fusion<3>>(Values::Floats, argc);
  record<fusion<4>>(Values::Floats, argc);
  record<fusion<5>>(Values::Floats, argc);
  record<fusion<6>>(Values::Floats, argc);
}
