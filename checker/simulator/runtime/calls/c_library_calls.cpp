// The few functions of the C library that the simulator must see. A program finds these before the
// real ones, which they go on to call.
#include <dlfcn.h>
#include <sys/time.h>
#include <sys/uio.h>

#include <cstdio>
#include <ctime>

#include "simulator/runtime/context.hpp"

namespace warplab::sim {
namespace {

void note_clock_read() {
  if (is_outside_host_code()) return;
  call_despite_faults("", [](Context& context) {
    if (context.is_whole_program) context.queues.note_clock_read();
  });
}

// The operating system would fail on a protected page, instead of raising a signal.
void note_bytes(const void* data, size_t size, AccessType type) {
  if (HostGuard::is_active()) before_system_call(bit_cast<uint64_t>(data), size, type);
}

}  // namespace

// Each has a name of ours in C++, since the headers may define the real name inline.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPLAB_STAND_IN(name, Result, parameters, ...)                                        \
  Result stand_in_for_##name parameters __asm__(#name);                                        \
  Result stand_in_for_##name parameters {                                                      \
    static const auto kReal = reinterpret_cast<Result(*) parameters>(dlsym(RTLD_NEXT, #name)); \
    __VA_ARGS__;                                                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

WARPLAB_STAND_IN(clock_gettime, int, (clockid_t which, timespec* time), note_clock_read();
                 return kReal(which, time))
WARPLAB_STAND_IN(gettimeofday, int, (timeval * time, void* zone), note_clock_read();
                 return kReal(time, zone))
WARPLAB_STAND_IN(clock, clock_t, (), note_clock_read(); return kReal())

WARPLAB_STAND_IN(read, ssize_t, (int file, void* data, size_t size),
                 note_bytes(data, size, AccessType::Write);
                 return kReal(file, data, size))
WARPLAB_STAND_IN(write, ssize_t, (int file, const void* data, size_t size),
                 note_bytes(data, size, AccessType::Read);
                 return kReal(file, data, size))
WARPLAB_STAND_IN(fread, size_t, (void* data, size_t size, size_t count, FILE* file),
                 note_bytes(data, count* size, AccessType::Write);
                 return kReal(data, size, count, file))
WARPLAB_STAND_IN(fwrite, size_t, (const void* data, size_t size, size_t count, FILE* file),
                 note_bytes(data, count* size, AccessType::Read);
                 return kReal(data, size, count, file))
WARPLAB_STAND_IN(writev, ssize_t, (int file, const iovec* parts, int count),
                 for (int i = 0; i < count; ++i)
                     note_bytes(parts[i].iov_base, parts[i].iov_len, AccessType::Read);
                 return kReal(file, parts, count))

}  // namespace warplab::sim
