// Branches, calls and block barriers. The machine itself carries most of them out.
#include "simulator/decoder/lanewise.hpp"
#include "simulator/instructions/families.hpp"
#include "simulator/machine/block.hpp"

namespace warplab::sim {
namespace {

Op& emit_flow(Decoder& d, Flow flow, const std::vector<Reg>& outs = {},
              const std::vector<Reg>& ins = {}) {
  d.take("uni");
  Op& op = d.emit(nullptr, outs, ins, Unit::Control);
  op.flow = flow;
  return op;
}

Op& emit_branch(Decoder& d, const std::string& label) {
  const auto target = static_cast<uint32_t>(d.label(label).instruction);
  Op& op = emit_flow(d, Flow::Branch);
  op.target = target;
  return op;
}

void branch(Decoder& d) { emit_branch(d, d.operand(0).name); }

bool equal(uint32_t a, uint32_t b) { return a == b; }

// A chain of tests. The last target takes whatever is left.
void indexed_branch(Decoder& d) {
  const std::vector<std::string>& targets = d.label(d.operand(1).name).targets;
  if (!d.take("idx") || d.guarded() || targets.empty()) throw UnsupportedCode{};
  const Reg index = d.in(0, kU32);
  for (size_t i = 0; i + 1 < targets.size(); ++i) {
    const Reg chosen = d.temporary(false);
    d.emit(map<equal>, {chosen}, {index, d.constant(i)});
    Op& op = emit_branch(d, targets[i]);
    op.guard = chosen;
    op.unit = i == 0 ? Unit::Control : Unit::None;
  }
  emit_branch(d, targets.back()).unit = Unit::None;
}

std::vector<Span> spans_of(const Decoder& d, const ptx::Operand& list) {
  std::vector<Span> spans;
  spans.reserve(list.parts.size());
  for (const ptx::Operand& part : list.parts) spans.push_back(d.call_parameter(part));
  return spans;
}

void call(Decoder& d) {
  const size_t at = d.operand(0).kind == ptx::Operand::Kind::List ? 1 : 0;
  const std::string& name = d.operand(at).name;
  Call call{d.routine(name)};
  if (at > 0) call.results = spans_of(d, d.operand(0));
  if (d.operand_count() > at + 1) call.arguments = spans_of(d, d.operand(at + 1));

  const bool indirect = d.is_register(name);
  Op& op =
      emit_flow(d, Flow::Call, {}, indirect ? std::vector{d.in(at, kU64)} : std::vector<Reg>());
  if (!indirect && call.routine < 0) {
    op.run = system_call_named(name);
    if (op.run == nullptr)
      throw UnsupportedCode{{Feature::Kind::DeviceFunction, readable_name(name)}};
    op.flow = Flow::Next;
    op.spread = Spread::Own;
  }
  op.target = static_cast<uint32_t>(d.program().calls.size());
  d.program().calls.push_back(std::move(call));
}

void leave(Decoder& d) {
  emit_flow(d, d.in_kernel() || d.name() == "exit" ? Flow::Exit : Flow::Return);
}

// grid.sync() traps if the launch was an ordinary one.
void run_trap(Warp& warp, const Op& op) {
  Block& block = warp.block();
  if (block.program().uses_grid_barrier && block.shape().cooperative == 0) {
    block.report(warp, first_lane(warp.active()), FindingKind::InvalidLaunch, warp.site_of(op),
                 [](LaunchFinding& finding) { finding.details = finding::Simple::NotCooperative; });
  }
  throw Fault{Fault::Trap, warp.site_of(op)};
}

void trap(Decoder& d) { d.emit(run_trap, {}, {}, Unit::Control); }

void barrier(Decoder& d) {
  if (d.take("warp")) {
    decode_warp_barrier(d);
    return;
  }
  d.take("cta");
  const bool aligned = d.take("aligned") || d.name() == "bar";
  const int action = d.take_one_of({"sync", "arrive", "red"});
  const int reduction = action == 2 ? d.take_one_of({"popc", "and", "or"}) : 0;
  if (action < 0 || reduction < 0) throw UnsupportedCode{};
  const size_t id = action == 2 ? 1 : 0;
  const Reg threads = d.operand_count() > 2 * id + 1 ? d.in(id + 1, kU32) : d.constant(0);
  const Reg predicate = action == 2 ? d.in(d.operand_count() - 1, kPredicate) : d.constant(0);
  const std::vector<Reg> outs =
      action == 2 ? std::vector{d.out(0, d.take_type())} : std::vector<Reg>();
  emit_flow(d, Flow::Barrier, outs, {d.in(id, kU32), threads, predicate}).mode =
      (action + reduction) | (aligned ? 0 : kBarrierMayDiverge);
}

// Nothing that a program computes can depend on a sleep or on a profiler's event.
void no_effect(Decoder& d) {
  d.ignore_starting_with({""});
  if (d.has_type()) d.take_type();
}

}  // namespace

Family control_family() {
  return {{"bra", branch},      {"brx", indexed_branch},  {"call", call},        {"ret", leave},
          {"exit", leave},      {"trap", trap},           {"brkpt", trap},       {"bar", barrier},
          {"barrier", barrier}, {"nanosleep", no_effect}, {"pmevent", no_effect}};
}

}  // namespace warplab::sim
