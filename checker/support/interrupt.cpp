#include "support/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace warplab {
namespace {

std::atomic<int> received_signal{0};

extern "C" void note_signal(int signal) { received_signal = signal; }

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // nohup asks for SIGHUP to be ignored.
    if (std::signal(signal, note_signal) == SIG_IGN && signal == SIGHUP)
      std::signal(signal, SIG_IGN);
  }
}

void forget_interrupt() { received_signal = 0; }

void throw_if_interrupted() {
  if (received_signal != 0) throw Interrupted{received_signal};
}

}  // namespace warplab
