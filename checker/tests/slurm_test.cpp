// What `grade --slurm` asks of sbatch. checker/tests/slurm/run.sh tests it against a real Slurm.
#include <cstdlib>
#include <string>
#include <vector>

#include "instructor/grading/slurm.hpp"
#include "instructor/grading/slurm_options.hpp"
#include "tests/helpers.hpp"

namespace warplab::testing {
namespace {

std::string with_gpu(const std::string& options) {
  return join(with_resources(split(options, ' '), true), " ");
}

// Sets an environment variable until the end of the scope.
class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_(name), before_(environment(name)) {
    setenv(name, value.c_str(), 1);
  }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { before_.empty() ? unsetenv(name_) : setenv(name_, before_.c_str(), 1); }

 private:
  const char* name_;
  std::string before_;
};

}  // namespace

TEST_CASE("slurm: a GPU joins the site's own resources in one list") {
  CHECK(with_gpu("") == "--gres=gpu:1");
  CHECK(with_gpu("--gres=lscratch:10") == "--gres=lscratch:10,gpu:1");
  CHECK(with_gpu("--gres=lscratch:10 --time=5") == "--time=5 --gres=lscratch:10,gpu:1");
  CHECK(with_gpu("--gres=gpumem:10G") == "--gres=gpumem:10G,gpu:1");
  CHECK(with_gpu("--gres=none") == "--gres=gpu:1");
  CHECK(with_gpu("--gres=gpu:2 --gres=tmp:5 --gres=gpu:1") == "--gres=tmp:5,gpu:1");
  for (const std::string option :
       {"--mem-per-gpu=8G", "--cpus-per-gpu=4", "--gpu-bind=closest", "--gpu-freq=high",
        "--gres-flags=enforce-binding", "--partition=gpu", "--ntasks-per-gpu=1",
        "--tres-per-task=cpu=4"})
    CHECK(with_gpu(option) == option + " --gres=gpu:1");
  CHECK(with_resources({"--gres=lscratch:10"}, false) ==
        std::vector<std::string>{"--gres=lscratch:10"});
  CHECK(with_resources({}, false).empty());
  const Variable site("SBATCH_GRES", "tmp:5");
  CHECK(with_gpu("") == "--gres=tmp:5,gpu:1");
}

TEST_CASE("slurm: options that already ask for a GPU get no second one") {
  for (const char* options :
       {"--gres=gpu", "--gres=gpu:a100:2", "--gres=tmp:5,gres/gpu:1", "--gres=shard:2",
        "--gres=mps:50", "--gpus=a100:1", "--gpus=1", "--gpus-per-node=1",
        "--gpus-per-task=1 --ntasks=1", "--gpus-per-socket=1", "--tres-per-task=cpu=2,gres/gpu=1",
        "--ntasks=1 --ntasks-per-gpu=1", "--gpus=1 --gres=lscratch:10"})
    CHECK(with_gpu(options) == options);
  CHECK_CONTAINS(error_from([] { with_gpu("--gpus=0"); }), "ask for 0 GPUs");
  CHECK_CONTAINS(error_from([] { with_gpu("--gres=gpu:0"); }), "ask for 0 GPUs");
  const Variable site("SBATCH_GPUS", "1");
  CHECK(with_gpu("--partition=gpu") == "--partition=gpu");
}

TEST_CASE("slurm: a partition that wants a GPU in every job accepts the array and the report job") {
  const TemporaryFolder folder;
  write_file(folder.path() / "sbatch", R"sh(#!/bin/sh
echo "$*" >>"$0.log"
case "$*" in
  *--gres=*gpu:1* | *"--gpus=1"*) echo 41 ;;
  *) echo "sbatch: error: QOSMinGRES" && exit 1 ;;
esac
)sh");
  write_file(folder.path() / "scancel", "#!/bin/sh\n");
  for (const char* mock : {"sbatch", "scancel"})
    fs::permissions(folder.path() / mock, fs::perms::owner_all);
  const Variable path("PATH", folder.path().string() + ":" + environment("PATH"));
  const auto submit = [&](Basis basis, const std::string& options) {
    fs::remove(folder.path() / "sbatch.log");
    Rubric rubric;
    rubric.scoring.basis = basis;
    rubric.slurm.options = split(options, ' ');
    const auto ignore = [](const std::string&) {};
    run_on_slurm(Store(folder.path() / "out"), {"key"}, rubric, ignore, ignore);
    return lines_of(folder.path() / "sbatch.log");
  };
  for (const char* options :
       {"--partition=gpu --gres=gpu:1", "--partition=gpu --gpus=1", "--partition=gpu"})
    CHECK_CONTAINS(submit(Basis::Measured, options).at(1), "grade-reports");
  CHECK_CONTAINS(submit(Basis::None, "--partition=gpu --gres=gpu:1").at(1), "grade-reports");
  CHECK_CONTAINS(error_from([&] { submit(Basis::None, "--partition=gpu"); }), "QOSMinGRES");

  // The report job must wait for the array, whatever else the rubric says.
  const std::string reports = submit(Basis::Measured, "--dependency=singleton").at(1);
  CHECK(reports.find("--dependency=afterany:41") > reports.find("--dependency=singleton"));
  CHECK_CONTAINS(reports, "--dependency=afterany:41");
}

}  // namespace warplab::testing
