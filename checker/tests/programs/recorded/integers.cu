// Integer, bit, byte and SIMD instructions.
#include "differential.cuh"

#define SIX_TYPES(op)      \
  OP2(h, h, h, op ".s16"); \
  OP2(h, h, h, op ".u16"); \
  OP2(r, r, r, op ".s32"); \
  OP2(r, r, r, op ".u32"); \
  OP2(l, l, l, op ".s64"); \
  OP2(l, l, l, op ".u64")
#define TESTS(op)     \
  TEST(h, op ".s16"); \
  TEST(h, op ".u16"); \
  TEST(r, op ".s32"); \
  TEST(r, op ".u32"); \
  TEST(l, op ".s64"); \
  TEST(l, op ".u64")
#define CARRY(first, second)                                                               \
  PTX(r, first " " second, "{ .reg .b32 t; " first " t, %1, %2; " second " %0, %3, %1; }", \
      "r"(in.r[0]), "r"(in.r[1]), "r"(in.r[2]))

__device__ void arithmetic(Sink& sink, const Operands& in) {
  SIX_TYPES("add");
  SIX_TYPES("sub");
  SIX_TYPES("mul.lo");
  SIX_TYPES("mul.hi");
  SIX_TYPES("min");
  SIX_TYPES("max");
  TESTS("setp.lt");
  TESTS("setp.ge");
  TESTS("setp.ne");
  OP2(r, r, r, "add.sat.s32");
  OP2(r, r, r, "sub.sat.s32");
  OP2(r, r, r, "mul24.lo.s32");
  OP2(r, r, r, "mul24.lo.u32");
  OP2(r, r, r, "mul24.hi.s32");
  OP2(r, r, r, "mul24.hi.u32");
  OP2(r, r, r, "add.s16x2");
  OP2(r, r, r, "min.u16x2");
  OP2(r, r, r, "max.relu.s16x2");
  OP2(r, r, r, "min.relu.s32");
  OP2(r, r, r, "set.lt.u32.s32");
  OP2(r, r, r, "set.gt.f32.u32");
  OP2(r, h, h, "mul.wide.s16");
  OP2(r, h, h, "mul.wide.u16");
  OP2(l, r, r, "mul.wide.s32");
  OP2(l, r, r, "mul.wide.u32");
  OP3(l, r, r, l, "mad.wide.s32");
  OP3(l, r, r, l, "mad.wide.u32");
  OP3(r, r, r, r, "mad.lo.s32");
  OP3(r, r, r, r, "mad.hi.s32");
  OP3(r, r, r, r, "mad.hi.u32");
  OP3(r, r, r, r, "mad.hi.sat.s32");
  OP3(r, r, r, r, "mad24.lo.s32");
  OP3(r, r, r, r, "mad24.hi.u32");
  OP3(r, r, r, r, "sad.s32");
  OP3(r, r, r, r, "sad.u32");
  OP3(r, r, r, r, "slct.u32.s32");
  OP3(r, r, r, r, "dp4a.u32.u32");
  OP3(r, r, r, r, "dp4a.u32.s32");
  OP3(r, r, r, r, "dp4a.s32.u32");
  OP3(r, r, r, r, "dp4a.s32.s32");
  OP3(r, r, r, r, "dp2a.lo.s32.s32");
  OP3(r, r, r, r, "dp2a.hi.u32.s32");
  OP3(r, r, r, r, "dp2a.hi.u32.u32");
  OP3(l, l, l, l, "mad.lo.s64");
  OP3(l, l, l, l, "mad.hi.s64");
  OP3(l, l, l, l, "mad.hi.u64");
  OP1(h, h, "abs.s16");
  OP1(h, h, "neg.s16");
  OP1(r, r, "abs.s32");
  OP1(r, r, "neg.s32");
  OP1(l, l, "abs.s64");
  OP1(l, l, "neg.s64");
  CARRY("add.cc.u32", "addc.u32");
  CARRY("sub.cc.u32", "subc.u32");
  CARRY("add.cc.u32", "subc.u32");
}

// PTX leaves division by zero, and the one quotient that overflows, to the machine.
__device__ void division(Sink& sink, const Operands& given) {
  Operands in = given;
  if (in.h[1] == 0 || in.h[1] == 0xFFFF) in.h[1] = 5;
  if (in.r[1] == 0 || in.r[1] == ~0U) in.r[1] = 5;
  if (in.l[1] == 0 || in.l[1] == ~0ULL) in.l[1] = 5;
  SIX_TYPES("div");
  SIX_TYPES("rem");
  EXACT(given.r[0] / given.r[1]);
  EXACT(static_cast<int>(in.r[0]) / 7);
  EXACT(in.l[0] % 1000003);
}

__device__ void bits(Sink& sink, const Operands& in) {
  OP2(h, h, r, "shl.b16");
  OP2(h, h, r, "shr.u16");
  OP2(h, h, r, "shr.s16");
  OP2(r, r, r, "and.b32");
  OP2(r, r, r, "or.b32");
  OP2(r, r, r, "xor.b32");
  OP2(r, r, r, "shl.b32");
  OP2(r, r, r, "shr.u32");
  OP2(r, r, r, "shr.s32");
  OP2(r, r, r, "bmsk.clamp.b32");
  OP2(r, r, r, "bmsk.wrap.b32");
  OP2(r, r, r, "szext.clamp.s32");
  OP2(r, r, r, "szext.wrap.u32");
  OP2(l, l, r, "shl.b64");
  OP2(l, l, r, "shr.u64");
  OP2(l, l, r, "shr.s64");
  OP1(r, r, "not.b32");
  OP1(r, r, "cnot.b32");
  OP1(r, r, "popc.b32");
  OP1(r, r, "clz.b32");
  OP1(r, r, "brev.b32");
  OP1(r, r, "bfind.u32");
  OP1(r, r, "bfind.s32");
  OP1(r, r, "bfind.shiftamt.u32");
  OP1(r, l, "popc.b64");
  OP1(r, l, "clz.b64");
  OP1(r, l, "bfind.s64");
  OP1(l, l, "brev.b64");
  OP3(r, r, r, r, "shf.l.wrap.b32");
  OP3(r, r, r, r, "shf.l.clamp.b32");
  OP3(r, r, r, r, "shf.r.wrap.b32");
  OP3(r, r, r, r, "shf.r.clamp.b32");
  OP3(r, r, r, r, "prmt.b32");
  OP3(r, r, r, r, "prmt.b32.f4e");
  OP3(r, r, r, r, "prmt.b32.b4e");
  OP3(r, r, r, r, "prmt.b32.rc8");
  OP3(r, r, r, r, "prmt.b32.ecl");
  OP3(r, r, r, r, "prmt.b32.ecr");
  OP3(r, r, r, r, "prmt.b32.rc16");
  OP3(r, r, r, r, "bfe.u32");
  OP3(r, r, r, r, "bfe.s32");
  OP3(r, r, r, r, "cvt.pack.sat.u8.s32.b32");
  OP3(r, r, r, r, "cvt.pack.sat.s8.s32.b32");
  OP2(r, r, r, "cvt.pack.sat.u16.s32");
  OP2(r, r, r, "cvt.pack.sat.s16.s32");
  OP1(r, r, "cvt.s32.s8");
  OP1(r, r, "cvt.u32.u8");
  OP1(r, r, "cvt.s32.s16");
  OP1(r, r, "cvt.sat.u8.s32");
  OP1(r, r, "cvt.sat.s8.s32");
  OP1(r, r, "cvt.sat.s8.u32");
  OP1(r, r, "cvt.sat.u16.s32");
  OP1(r, r, "cvt.sat.u32.s32");
  OP1(r, r, "cvt.sat.s32.u32");
  OP1(r, r, "cvt.s8.s32");
  OP1(l, r, "cvt.s64.s32");
  OP1(l, r, "cvt.u64.s32");
  OP1(l, r, "cvt.u64.u32");
  OP1(r, l, "cvt.u32.u64");
  OP1(r, l, "cvt.sat.s32.s64");
  OP1(r, l, "cvt.sat.u32.s64");
  PTX(r, "lop3", "lop3.b32 %0, %1, %2, %3, 0xB4;", "r"(in.r[0]), "r"(in.r[1]), "r"(in.r[2]));
  PTX(r, "bfi.b32", "bfi.b32 %0, %1, %2, %3, %4;", "r"(in.r[0]), "r"(in.r[1]), "r"(in.r[2] % 40),
      "r"(in.h[0] % 40));
  PTX(l, "bfe.s64", "bfe.s64 %0, %1, %2, %3;", "l"(in.l[0]), "r"(in.r[1] % 70), "r"(in.r[2] % 70));
  EXACT(__ffs(in.r[0]));
  EXACT(__ffsll(in.l[0]));
  EXACT(__fns(in.r[0], in.r[1] % 32, in.r[2] % 9 - 4));
  EXACT(__byte_perm(in.r[0], in.r[1], in.r[2]));
}

#define BOTH_WIDTHS(name) \
  EXACT(name##2(a, b));   \
  EXACT(name##4(a, b))

__device__ void simd(Sink& sink, const Operands& in) {
  const unsigned a = in.r[0];
  const unsigned b = in.r[1];
  BOTH_WIDTHS(__vadd);
  BOTH_WIDTHS(__vaddss);
  BOTH_WIDTHS(__vaddus);
  BOTH_WIDTHS(__vsub);
  BOTH_WIDTHS(__vsubss);
  BOTH_WIDTHS(__vsubus);
  BOTH_WIDTHS(__vavgs);
  BOTH_WIDTHS(__vavgu);
  BOTH_WIDTHS(__vhaddu);
  BOTH_WIDTHS(__vabsdiffs);
  BOTH_WIDTHS(__vabsdiffu);
  BOTH_WIDTHS(__vsads);
  BOTH_WIDTHS(__vsadu);
  BOTH_WIDTHS(__vmins);
  BOTH_WIDTHS(__vminu);
  BOTH_WIDTHS(__vmaxs);
  BOTH_WIDTHS(__vmaxu);
  BOTH_WIDTHS(__vcmpeq);
  BOTH_WIDTHS(__vcmpne);
  BOTH_WIDTHS(__vcmpgts);
  BOTH_WIDTHS(__vcmpgeu);
  BOTH_WIDTHS(__vcmpltu);
  BOTH_WIDTHS(__vcmples);
  BOTH_WIDTHS(__vseteq);
  BOTH_WIDTHS(__vsetgtu);
  BOTH_WIDTHS(__vsetlts);
  EXACT(__vabs2(a));
  EXACT(__vabsss4(a));
  EXACT(__vneg4(a));
  EXACT(__vnegss2(a));
  EXACT(__hadd(static_cast<int>(a), static_cast<int>(b)));
  EXACT(__urhadd(a, b));
  EXACT(__vimax3_s32(a, b, in.r[2]));
  EXACT(__viaddmin_s16x2(a, b, in.r[2]));
  OP3(r, r, r, r, "vadd4.u32.u32.u32.sat");
  OP3(r, r, r, r, "vsub4.s32.u32.s32.sat");
  OP3(r, r, r, r, "vabsdiff4.u32.u32.u32.add");
  OP3(r, r, r, r, "vavrg4.s32.s32.s32");
  OP3(r, r, r, r, "vmin2.s32.s32.u32");
  OP3(r, r, r, r, "vset4.u32.u32.lt");
  OP3(r, r, r, r, "vabsdiff.u32.u32.u32.add");
  OP3(r, r, r, r, "vadd.s32.s32.s32.max");
}

int main(int argc, char** /*argv*/) {
  record<arithmetic>(Values::Integers, argc);
  record<division>(Values::Integers, argc);
  record<bits>(Values::Integers, argc);
  record<simd>(Values::Integers, argc);
}
