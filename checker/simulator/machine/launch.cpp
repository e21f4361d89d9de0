#include "simulator/machine/launch.hpp"

#include "simulator/machine/block.hpp"
#include "support/parallel.hpp"

namespace warplab::sim {
namespace {

constexpr uint64_t kWorthThreads = 100'000;  // ops

// Another thread has thrown Retry.
struct Abandoned {};

}  // namespace

Launch::Launch(Device& device, const Program& program, LaunchShape shape, Region& parameters,
               AttemptOptions options)
    : device_(device),
      program_(program),
      shape_(shape),
      parameters_(parameters),
      options_(std::move(options)) {
  if (shape.cooperative != 0) releases_.set_grid_barrier(device.grid_barrier, shape.grid.count());
}

Launch::~Launch() = default;

Block& Launch::add_block() { return *blocks_.emplace_back(std::make_unique<Block>(*this)); }

void Launch::start(Block& block, uint64_t position) {
  if (device_.on_progress) device_.on_progress(*this, position);
  block.start(block_at(position));
}

void Launch::run(const std::vector<uint64_t>& sample) {
  sample_ = sample;
  const uint64_t count = sample.empty() ? shape_.grid.count() : sample.size();
  // The first block shows how long the rest will take, and whether they need order.
  Block& first = add_block();
  start(first, next_++);
  if (!first.run()) {
    run_in_order(&first, count);
    return;
  }
  spent_ = first.work();
  uint64_t ops = 0;
  for (const OpCount& op_count : op_counts()) ops += op_count.warps;
  if (options_.in_order || device_.host_threads == 1 || count < 3 || ops * count < kWorthThreads) {
    run_in_order(nullptr, count);
  } else {
    run_in_parallel(count);
  }
}

size_t Launch::blocks_to_start(const std::list<Block*>& waiting, bool is_first_round) const {
  constexpr size_t kTakingTurns = 48;  // more than a warp can look back over at once
  if (blocks_take_turns()) {
    if (is_first_round || waiting.empty()) return kTakingTurns;
    const auto can_go_on = [](const Block* block) { return block->has_ended_its_turn(); };
    if (std::any_of(waiting.begin(), waiting.end(), can_go_on)) return 0;
  }
  // Doubling keeps the work of going round the waiting blocks in proportion.
  return waiting.size() + 1;
}

// A block that waits for another stays, while as many start as a GPU would hold at once.
void Launch::run_in_order(Block* waiting_block, uint64_t count) {
  const DeviceSpec& spec = device_.spec;
  const uint64_t resident =
      spec.multiprocessors *
      std::min<uint64_t>(spec.blocks_per_multiprocessor,
                         spec.threads_per_multiprocessor / round_up(shape_.block.count(), kLanes));
  std::list<Block*> waiting;
  std::vector<Block*> idle;
  if (waiting_block != nullptr) {
    waiting.push_back(waiting_block);
  } else {
    idle.push_back(blocks_[0].get());
  }
  const auto more = [&] { return next_ < count && spent_ < options_.budget; };
  for (bool is_first_round = true; more() || !waiting.empty(); is_first_round = false) {
    for (size_t n = blocks_to_start(waiting, is_first_round);
         n > 0 && more() && waiting.size() < resident; --n) {
      if (idle.empty()) idle.push_back(&add_block());
      start(*idle.back(), next_++);
      const bool ended = idle.back()->run();
      spent_ += idle.back()->work();
      if (ended) continue;
      // If the newest block gets the first turn, it finds that the others have not published yet.
      waiting.insert(blocks_take_turns() ? waiting.begin() : waiting.end(), idle.back());
      idle.pop_back();
    }
    waiting_blocks_ = waiting.size();
    waiting.remove_if([&](Block* block) {
      if (!block->run()) return false;
      idle.push_back(block);
      for (Block* other : waiting) other->note_progress();
      return true;
    });
  }
}

void Launch::run_in_parallel(uint64_t count) {
  const auto threads = static_cast<int>(std::min<uint64_t>(device_.host_threads, count - next_));
  while (static_cast<int>(blocks_.size()) < threads) add_block();
  // Neighbouring blocks touch the same pages, so each thread takes a run of them.
  const uint64_t run = std::clamp<uint64_t>(count / threads / 16, 1, 1024);
  std::atomic<uint64_t> next{next_};
  parallel_ = true;
  const auto work = [&](size_t thread) {
    Block& block = *blocks_[thread];
    try {
      for (uint64_t first = next.fetch_add(run); first < count; first = next.fetch_add(run)) {
        for (uint64_t i = first; i < std::min(first + run, count) && !abandoned_; ++i) {
          start(block, i);
          while (!block.run()) {
          }
        }
        if (abandoned_) return;
      }
    } catch (const Abandoned&) {
      return;
    } catch (const Fault&) {
      abandoned_ = true;
      throw Retry{Retry::Reason::NeedsOrder};
    } catch (...) {
      abandoned_ = true;
      throw;
    }
  };
  parallel_for(threads, work, threads);
  parallel_ = false;
  next_ = count;
}

void Launch::require_order() {
  if (parallel_) throw Retry{Retry::Reason::NeedsOrder};
  options_.in_order = true;
}

void Launch::require_last_attempt() {
  if (!options_.watch_all_reads) throw Retry{Retry::Reason::CannotBeUndone};
}

LaunchFinding& Launch::note_finding(FindingKind kind, Site site, Site other, uint64_t block,
                                    int thread) {
  require_order();
  return findings_.add(kind, {site, block, thread}, other);
}

void Launch::stop_if_abandoned() const {
  if (abandoned_) throw Abandoned{};
}

// In parallel, give up sooner, since the whole wait would have to be made again in order. So does
// the run of a -G build, whose verdict on progress is not used.
uint64_t Launch::limit_divisor() const {
  return uint64_t{parallel_ ? 4U : 1U} * (program_.debug ? 8 : 1);
}

bool Launch::is_past_work_limit(uint64_t work) const {
  return device_.block_work_limit > 0 && work * limit_divisor() >= device_.block_work_limit;
}

double Launch::share_of_stall_limit(uint64_t work_without_progress) const {
  return static_cast<double>(work_without_progress * std::max(waiting_blocks_, limit_divisor())) /
         static_cast<double>(device_.stall_limit);
}

void Launch::print(uint64_t block, const std::string& text) {
  const std::lock_guard lock(print_mutex_);
  printed_[block] += text;
}

std::string Launch::printed() const {
  std::string text;
  for (const auto& [block, part] : printed_) text += part;
  return text;
}

std::vector<OpCount> Launch::op_counts() const {
  std::vector<OpCount> sum(program_.ops.size());
  for (const std::unique_ptr<Block>& block : blocks_) {
    for (size_t i = 0; i < sum.size(); ++i) sum[i] += block->op_count_steps()[i];
  }
  for (size_t i = 1; i < sum.size(); ++i) sum[i] += sum[i - 1];
  return sum;
}

ThreadLocation Launch::location_of(const ThreadAtSite& thread) const {
  const SourceLine& place = program_.sites[thread.site != 0 ? thread.site : program_.kernel_site];
  return {place.file, place.line, shape_.grid.coordinates_of(thread.block),
          shape_.block.coordinates_of(thread.thread)};
}

}  // namespace warplab::sim
