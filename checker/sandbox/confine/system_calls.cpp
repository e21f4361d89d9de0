#include "sandbox/confine/system_calls.hpp"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace warplab {
namespace {

#ifdef __x86_64__
constexpr uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#else
#error "The sandbox knows the system calls of x86-64 and 64-bit Arm only"
#endif

// These are newer than some systems' headers, and have one number everywhere.
constexpr uint32_t kPidfdSendSignal = 424;
constexpr uint32_t kIoUringSetup = 425;
constexpr uint32_t kClone3 = 435;
constexpr uint32_t kFchmodat2 = 452;
constexpr uint32_t kFirstOfX32 = 0x40000000;

class Filter {
 public:
  Filter() {
    load(offsetof(seccomp_data, arch));
    skip_if_equal(kArchitecture, 1, 0);
    refuse();
    load(offsetof(seccomp_data, nr));
    code_.push_back({BPF_JMP | BPF_JGE | BPF_K, 0, 1, kFirstOfX32});
    refuse();
  }

  void forbid(uint32_t call, uint32_t error = EPERM) {
    load(offsetof(seccomp_data, nr));
    skip_if_equal(call, 0, 1);
    refuse(error);
  }

  // Going by the low word of one argument, under a mask.
  void forbid_if(uint32_t call, int argument, bool equal, uint32_t value, uint32_t mask = ~0U) {
    load(offsetof(seccomp_data, nr));
    skip_if_equal(call, 0, 4);
    load(offsetof(seccomp_data, args) + sizeof(uint64_t) * argument);
    code_.push_back({BPF_ALU | BPF_AND | BPF_K, 0, 0, mask});
    skip_if_equal(value, equal ? 0 : 1, equal ? 1 : 0);
    refuse();
  }

  bool install() {
    code_.push_back({BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW});
    const sock_fprog program{static_cast<uint16_t>(code_.size()), code_.data()};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
  }

 private:
  void load(uint32_t offset) { code_.push_back({BPF_LD | BPF_W | BPF_ABS, 0, 0, offset}); }
  void skip_if_equal(uint32_t value, uint8_t then, uint8_t otherwise) {
    code_.push_back({BPF_JMP | BPF_JEQ | BPF_K, then, otherwise, value});
  }
  void refuse(uint32_t error = EPERM) {
    code_.push_back({BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | error});
  }

  std::vector<sock_filter> code_;
};

}  // namespace

bool filter_system_calls() {
  Filter filter;
  // The GPU's driver listens on a local socket of its own, so those may be made but not connected.
  // It also looks for a server that shares the GPU, and is told that there is none.
  filter.forbid(SYS_connect, ENOENT);
  constexpr uint32_t kTypeBits = 0xF;
  for (const uint32_t call : {SYS_socket, SYS_socketpair}) {
    filter.forbid_if(call, 0, false, AF_UNIX);
    filter.forbid_if(call, 1, true, SOCK_DGRAM, kTypeBits);
    filter.forbid_if(call, 1, true, SOCK_RAW, kTypeBits);
  }
  for (const uint32_t call : {SYS_kill, SYS_tgkill}) filter.forbid_if(call, 0, false, getpid());
  filter.forbid_if(SYS_prlimit64, 0, false, 0);
  filter.forbid_if(SYS_ioctl, 1, true, TIOCSTI);
  // In a namespace of its own, it could mount memory that no limit sees. clone3's flags are out of
  // our sight, and the C library falls back on clone.
  filter.forbid_if(SYS_clone, 0, false, 0, CLONE_NEWUSER | CLONE_PARENT);
  filter.forbid(kClone3, ENOSYS);
  // These three would hide a process from the limits, or let it outlive us.
  for (const uint32_t option : {PR_SET_CHILD_SUBREAPER, PR_SET_DUMPABLE, PR_SET_PDEATHSIG})
    filter.forbid_if(SYS_prctl, 0, true, option);
  for (const uint32_t call : {kPidfdSendSignal, kIoUringSetup, kFchmodat2}) filter.forbid(call);
  for (const uint32_t call :
       {SYS_tkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo, SYS_ptrace, SYS_process_vm_readv,
        SYS_process_vm_writev, SYS_setsid, SYS_setpgid, SYS_unshare, SYS_shmget, SYS_keyctl,
        SYS_fchmod, SYS_fchmodat, SYS_fchownat, SYS_truncate})
    filter.forbid(call);
#ifdef __x86_64__
  for (const uint32_t call : {SYS_chmod, SYS_chown, SYS_lchown}) filter.forbid(call);
#endif
  return filter.install();
}

}  // namespace warplab
