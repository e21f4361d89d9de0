#include "instructor/confine/system_calls.hpp"

#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <initializer_list>
#include <memory>

namespace warplab {
namespace {

// This call is newer than most versions of libseccomp. It has the same number on every processor.
constexpr int kFchmodat2 = 452;

// An argument that is an int fills only the low half of its register, and the kernel ignores the
// rest. A rule must ignore the rest too, or a caller could get around it by setting a high bit.
scmp_arg_cmp argument_is(unsigned index, uint64_t value, uint64_t mask = 0xFFFFFFFF) {
  return {index, SCMP_CMP_MASKED_EQ, mask, value};
}

scmp_arg_cmp argument_is_not(unsigned index, uint64_t value) {
  return {index, SCMP_CMP_NE, value, 0};
}

// Allows every call that no rule forbids. Calls made as for another processor are all refused.
class Filter {
 public:
  Filter() {
    note(seccomp_attr_set(context_.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ERRNO(EPERM)));
  }

  void forbid(int call, int error = EPERM) {
    note(seccomp_rule_add_array(context_.get(), SCMP_ACT_ERRNO(error), call, 0, nullptr));
  }

  void forbid_if(int call, const scmp_arg_cmp& condition) {
    note(seccomp_rule_add_array(context_.get(), SCMP_ACT_ERRNO(EPERM), call, 1, &condition));
  }

  bool install() {
    if (error_ == 0) note(seccomp_load(context_.get()));
    errno = error_;
    return error_ == 0;
  }

 private:
  void note(int status) {
    if (status < 0) error_ = -status;
  }

  std::unique_ptr<void, decltype(&seccomp_release)> context_{seccomp_init(SCMP_ACT_ALLOW),
                                                             seccomp_release};
  int error_ = 0;
};

}  // namespace

bool filter_system_calls() {
  Filter filter;
  // The GPU's driver listens on a local socket of its own, so those may be made but not connected.
  // It also looks for a server that shares the GPU, and is told that there is none.
  filter.forbid(SCMP_SYS(connect), ENOENT);
  constexpr uint64_t kTypeBits = 0xF;
  for (const int call : {SCMP_SYS(socket), SCMP_SYS(socketpair)}) {
    filter.forbid_if(call, argument_is_not(0, AF_UNIX));
    filter.forbid_if(call, argument_is(1, SOCK_DGRAM, kTypeBits));
    filter.forbid_if(call, argument_is(1, SOCK_RAW, kTypeBits));
  }
  for (const int call : {SCMP_SYS(kill), SCMP_SYS(tgkill)})
    filter.forbid_if(call, argument_is_not(0, getpid()));
  filter.forbid_if(SCMP_SYS(prlimit64), argument_is_not(0, 0));
  filter.forbid_if(SCMP_SYS(ioctl), argument_is(1, TIOCSTI));

  // In a namespace of its own, it could mount memory that no limit sees. A filter cannot read
  // clone3's flags, and without clone3 the C library uses clone.
  for (const uint64_t flag : {CLONE_NEWUSER, CLONE_PARENT})
    filter.forbid_if(SCMP_SYS(clone), argument_is(0, flag, flag));
  filter.forbid(SCMP_SYS(clone3), ENOSYS);

  // These three would hide a process from the limits, or let it outlive us.
  for (const uint64_t option : {PR_SET_CHILD_SUBREAPER, PR_SET_DUMPABLE, PR_SET_PDEATHSIG})
    filter.forbid_if(SCMP_SYS(prctl), argument_is(0, option));

  for (const int call : {SCMP_SYS(pidfd_send_signal),
                         SCMP_SYS(io_uring_setup),
                         SCMP_SYS(tkill),
                         SCMP_SYS(rt_sigqueueinfo),
                         SCMP_SYS(rt_tgsigqueueinfo),
                         SCMP_SYS(ptrace),
                         SCMP_SYS(process_vm_readv),
                         SCMP_SYS(process_vm_writev),
                         SCMP_SYS(setsid),
                         SCMP_SYS(setpgid),
                         SCMP_SYS(unshare),
                         SCMP_SYS(shmget),
                         SCMP_SYS(keyctl),
                         SCMP_SYS(chmod),
                         SCMP_SYS(fchmod),
                         SCMP_SYS(fchmodat),
                         kFchmodat2,
                         SCMP_SYS(chown),
                         SCMP_SYS(lchown),
                         SCMP_SYS(fchownat),
                         SCMP_SYS(truncate)})
    filter.forbid(call);
  return filter.install();
}

}  // namespace warplab
