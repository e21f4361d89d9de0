#include "instructor/grading/pool.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>

#include "instructor/grading/check_submission.hpp"
#include "judge/execution/gpu.hpp"
#include "support/interrupt.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// Shares out the GPUs that we were given, by their names in CUDA_VISIBLE_DEVICES.
class Gpus {
 public:
  explicit Gpus(int count)
      : names_(split(environment("CUDA_VISIBLE_DEVICES"), ',')), users_(count) {
    while (names_.size() < users_.size()) names_.push_back(std::to_string(names_.size()));
  }

  size_t count() const { return users_.size(); }

  // The least busy.
  size_t take(Command& command) {
    const auto gpu = std::min_element(users_.begin(), users_.end()) - users_.begin();
    ++users_[gpu];
    if (count() > 1) command.environment["CUDA_VISIBLE_DEVICES"] = names_[gpu];
    return gpu;
  }
  void give_back(size_t gpu) { --users_[gpu]; }

 private:
  std::vector<std::string> names_;
  std::vector<int> users_;
};

std::string why_it_failed(const ProcessResult& worker, double seconds) {
  if (worker.cause == ProcessEnd::Cause::OutOfTime)
    return fmt::format("its check did not end within {} s, which is the rubric's sandbox.seconds",
                       seconds);
  return fmt::format("the checker ended with status {}. {}", worker.exit_code, trim(worker.output));
}

void fail_if_unrecorded(const Store& store, const std::string& key, const std::string& why) {
  const FileLock only_us(store.lock(key));
  if (!store.record(key)) store.save(key, Record{why});
}

}  // namespace

int usual_workers() {
  constexpr long kBytesEach = 1L << 30U;
  const long memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return static_cast<int>(std::clamp<long>(memory / kBytesEach, 1, core_count()));
}

void run_jobs(const Store& store, const std::vector<std::string>& keys, int workers,
              const JobEnded& ended) {
  if (std::all_of(keys.begin(), keys.end(),
                  [&](const std::string& key) { return store.is_done(key); }))
    return;
  const Job job = store.job(keys[0]);
  try {
    require_starter_passes(store, job);
  } catch (const std::exception& error) {
    throw_if_interrupted();
    for (const std::string& key : keys)
      fail_if_unrecorded(store, key, fmt::format("this machine cannot grade: {}", error.what()));
    return;
  }

  Gpus gpus(job.measured ? std::max(1, require_gpu("measured speed").count) : 1);
  // A job may wait for each of the others on its GPU.
  const double seconds =
      job.settings.seconds * (job.measured ? (workers - 1.0) / gpus.count() + 1 : 1);
  std::mutex mutex;
  parallel_for(
      keys.size(),
      [&](size_t i) {
        // Ours to remove, since a worker that is killed cannot.
        const TemporaryFolder scratch;
        fs::permissions(scratch.path(), fs::perms(0711));
        Command command{{tools_folder() / "warplab-instructor", "grade-one", store.out(), keys[i]},
                        {{"TMPDIR", scratch.path()}, {"WARPLAB_COURSE", course_folder()}}};
        std::unique_lock lock(mutex);
        const size_t gpu = gpus.take(command);
        lock.unlock();
        const ProcessResult worker = run_to_end(command, seconds);
        throw_if_interrupted();
        fail_if_unrecorded(store, keys[i], why_it_failed(worker, seconds));
        lock.lock();
        gpus.give_back(gpu);
        ended(keys[i]);
      },
      workers);
}

}  // namespace warplab
