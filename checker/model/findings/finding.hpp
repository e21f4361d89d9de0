// A finding is a mistake in a program: its kind, its place, and details that depend on the mistake.
// It has no sentences in it. report/words/finding_words.cpp writes those.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "model/findings/api_rule.hpp"
#include "model/findings/pattern.hpp"
#include "model/findings/place.hpp"

namespace warplab {

enum class FindingKind : uint8_t {
  OutOfBounds,
  Misaligned,
  Race,
  Uninitialized,
  BarrierDivergence,
  WarpMask,
  NoProgress,
  ApiError,
  InvalidLaunch,
  WrongOutput,
};

// "out-of-bounds", as in the JSON and in hints.md.
const char* name_of(FindingKind kind);

enum class AccessType : uint8_t { Read, Write, Atomic };

// What a stream can be given to do, and the host's own code.
enum class Work : uint8_t { Kernel, Copy, Memset, Allocation, Free, HostFunction, Host };

struct MemoryAccess {
  AccessType type = AccessType::Read;
  int bytes = 0;
};

namespace finding {

// Mistakes that need no details.
enum class Simple : uint8_t {
  EndlessLoop,
  TooManySteps,  // the loop may be finite
  AtomicOnLocal,
  FreedTexture,
  NotATexture,
  BadFreeOnDevice,
  NotCooperative,       // grid.sync() in an ordinary launch
  BarrierNeverReached,  // the other threads of the block never come
  DifferentBarriers,    // `other` waits at another barrier
  BarrierSkipped,       // `other` went around this barrier, and on to an access that races
};

// An access near an array, which Finding::memory names.
struct OutsideArray {
  enum class Reason : uint8_t {
    Freed,
    BeforeStart,
    PastEnd,
    PastDynamicShared,
    Overflow,  // of a signed index of 32 bits
    UnsignedBelowZero,
    SignedByte,
    IndexFromMemory,
    Fragment,  // of a wmma load or store
  };
  MemoryAccess access;
  Reason reason = Reason::PastEnd;
  uint64_t array_bytes = 0;
  int64_t furthest_offset = 0;  // of all the accesses that this finding counts
  int threads_per_block = 0;
};

// An access that is near no array.
struct WildAddress {
  enum class Reason : uint8_t { NoSharedArray, NearNull, HostMemory, NoAllocation, NoLocalArray };
  MemoryAccess access;
  Reason reason = Reason::NoAllocation;
  std::optional<uint64_t> address;  // left out if it would differ from run to run
};

// A store to a read-only array, or to the padding after a row.
struct ProtectedStore {
  MemoryAccess access;
  uint32_t writable_row_bytes = 0;  // 0 if the array is read-only
};

struct Misaligned {
  MemoryAccess access;
  uint64_t address = 0;
};

struct Race {
  enum class Between : uint8_t { Lanes, Warps, Blocks };
  enum class Reason : uint8_t {
    Unordered,   // nothing more is known
    LostUpdate,  // several threads read one cell, and write it back
    SameCell,    // several threads write one cell
    InPlace,     // one line reads other threads' cells, and writes its own
    PlainAgainstAtomic,
    BlockScopedAtomic,
    FlagWithoutFence,
    LockWithoutFence,
    MissingGridBarrier,  // between blocks, in a kernel that uses grid.sync()
  };
  // A call that stands between the two lines in the source, and yet does not order the accesses.
  enum class Attempt : uint8_t {
    None,
    BarrierPassed,  // so the race is with the next iteration of a loop
    BarrierNotPassed,
    WarpBarrier,
    Fence,
  };
  AccessType type = AccessType::Read;
  AccessType other_type = AccessType::Write;
  Between between = Between::Warps;  // the furthest apart, of all that this finding counts
  Reason reason = Reason::Unordered;
  bool has_read = false;  // in any of those
  bool is_volatile = false;
  bool has_block_fences = false;  // anywhere in the kernel
  Attempt attempt = Attempt::None;
  int attempt_line = 0;
};

// A race between two pieces of work in different streams, or between the host and one of them.
struct StreamRace {
  struct Side {
    Work work = Work::Kernel;
    AccessType type = AccessType::Read;
    std::string kernel;
    int stream = 0;  // as on the timeline
    SourceLine queued_at;
  };
  Side own;
  Side other;
  bool in_one_graph = false;
};

// A value that nothing wrote. The finding's place is where it was read. If the finding has an
// `other`, that thread had exited when the rest of the block passed the barrier on that line.
struct Uninitialized {
  enum class Source : uint8_t { Global, Shared, Local, Variable, Shuffle };
  enum class Use : uint8_t { Branch, Address, Store, Output, Atomic };
  Source source = Source::Global;
  Use use = Use::Store;
  SourceLine used_at;
  int source_lane = 0;            // for a shuffle
  bool has_async_copies = false;  // the warp has started some
};

// A shuffle, vote or __syncwarp whose mask does not match the lanes that call it.
struct WrongMask {
  enum class Reason : uint8_t { LaneNeverComes, LaneGivesOtherMask, CallerLeftOut, NeedsWholeWarp };
  Reason reason = Reason::LaneNeverComes;
  uint32_t mask = 0;
  int lane = 0;
};

struct BadFunctionPointer {
  uint64_t address = 0;
};

struct StackOverflow {
  std::string function;
  int depth = 0;
  uint64_t limit_bytes = 0;
};

// A runtime call that the simulator refused.
struct FailedCall {
  std::string call;   // empty for a kernel launch
  std::string error;  // "cudaErrorInvalidValue"
  ApiRule rule = ApiRule::NullResult;
  std::vector<uint64_t> numbers;  // ApiRule says which
  CopySide side = CopySide::Target;
  std::string symbol;
};

// The rest are found by the checker itself, and not by the simulator.

// An error that a real GPU reported. It has no line, and the finding's kind is all that is known.
struct GpuError {
  std::string cuda_message;
};

struct GpuTimeout {
  double seconds = 0;
};

// A byte that had changed after the run, and that no kernel may write.
struct StrayWrite {
  enum class Where : uint8_t { BeforeStart, PastLastRow, Padding, Input };
  Where where = Where::Padding;
  std::string buffer;
  int64_t offset = 0;
  int64_t x = 0;
  int64_t row = 0;
  int width = 0;
  bool is_flat = false;  // the rows together are one array
};

// The first wrong value in the smallest case that fails.
struct WrongOutput {
  std::string case_name;
  std::vector<int> cell;         // an index in an array, or x and y, and z in a volume
  std::optional<int> channel;    // if there are several
  std::optional<double> actual;  // none if it was never written
  double expected = 0;
  double tolerance = 0;
  int element_size = 1;
  size_t wrong_values = 1;
  std::vector<ErrorPattern> patterns;
  std::string array = "out";
  std::array<int, 2> output_byte{};  // the row of the output's buffer, and the byte within that row
  // A pattern in the places of the wrong values comes from the case that shows it best.
  int pattern_case_number = 0;
  std::string pattern_case_name;
};

// The kernels cannot have written the whole output of a case that is too large to compare.
struct TooFewStores {
  uint64_t stored_bytes = 0;
  uint64_t output_bytes = 0;
};

}  // namespace finding

using FindingDetails =
    std::variant<finding::Simple, finding::OutsideArray, finding::WildAddress,
                 finding::ProtectedStore, finding::Misaligned, finding::Race,
                 finding::Uninitialized, finding::WrongMask, finding::BadFunctionPointer,
                 finding::StackOverflow, finding::FailedCall, finding::GpuError,
                 finding::GpuTimeout, finding::StrayWrite, finding::WrongOutput,
                 finding::TooFewStores, finding::StreamRace>;

struct Finding {
  FindingKind kind = FindingKind::OutOfBounds;
  FindingDetails details;
  std::string file;  // empty until a line is known
  int line = 0;
  uint64_t count = 1;     // how many times it happened at this line
  std::string case_name;  // of the lab's case, if there is one

  // A finding in a kernel on the simulator has these too, where they apply.
  std::string kernel;
  std::optional<ArrayOffset> memory;
  std::optional<ThreadLocation> thread;
  std::optional<ThreadLocation> other;  // the other side of a race, or the other barrier

  int case_number = 0;  // as in judge/cases/case_list.hpp, or 0 if there is no case
  int case_launch = 1;  // some cases call launch() up to three times, with new data

  // Null unless the other side is on another line.
  const ThreadLocation* other_line() const;
  // Whether it adds nothing to an earlier finding. One with no line repeats any of its kind.
  bool repeats(const Finding& earlier) const;
  // Becomes a later finding that repeats this one, if that shows that a stronger fix is needed. A
  // race may be within one warp in a small launch, and between blocks in a large one.
  void keep_the_worse(const Finding& repeat);
};

}  // namespace warplab
