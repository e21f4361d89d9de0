// Catches host code that uses pinned or managed memory while queued work still owns it.
//
// The pages of such bytes are protected, so that an access raises SIGSEGV. An access to other bytes
// of such a page is let through, by opening the page for one instruction.
#pragma once

#include <mutex>
#include <set>

#include "simulator/streams/queued_accesses.hpp"

namespace warplab::sim {

class HostGuard {
 public:
  explicit HostGuard(const QueuedAccesses& queued) : queued_(queued) {}

  // Whether any page is protected. It needs no lock.
  static bool is_active();

  // Takes the protection off until the next update(). Any host thread may call it.
  void open(Region& region);
  void forget(Region& region);
  // Queued work now owns more of the region, or the host has waited for some work.
  void note_change(Region& region) { changed_.insert(&region); }
  void note_wait();
  // Protects what is owned by work that need not have ended at `point`.
  void update(const VectorClock& point = {}, Work running = Work::Host);

  // For the handlers of SIGSEGV and SIGTRAP, with their `ucontext_t`. False if the signal is not
  // ours.
  bool on_fault(uint64_t address, void* registers);
  bool on_step(void* registers);
  // For bytes that the host is about to hand to the operating system, which raises no signal.
  void before_system_call(uint64_t address, uint64_t size, AccessType type);

 private:
  struct OpenPage {
    Region* region;
    uint64_t address;
    int protection;
  };

  Region* guarded_region_at(uint64_t address) const;
  bool report_race(Region& region, ByteRange range, AccessType type, void* instruction);
  void protect(Region& region);

  const QueuedAccesses& queued_;
  VectorClock point_;  // which is not the host's own during a host function
  Work running_ = Work::Host;
  std::mutex mutex_;
  std::set<Region*> guarded_;
  std::set<Region*> changed_;
  std::vector<OpenPage> stepping_;
  uint64_t steps_ = 0;
};

}  // namespace warplab::sim
