// Mistakes in how the host queues work, each with its fix.
#include <sys/time.h>

#include <array>
#include <thread>

#include "pairs.cuh"

constexpr int kCount = 1 << 14;
constexpr size_t kBytes = kCount * sizeof(int);

__global__ void fill(int* x) {
  x[blockIdx.x * blockDim.x + threadIdx.x] = 1;  // finding: race
}
__global__ void add(const int* x, int* total) {
  atomicAdd(total, x[blockIdx.x * blockDim.x + threadIdx.x]);  // finding: race
}
__global__ void fill_every_other(int* x) {
  x[size_t{2} * threadIdx.x] = 1;  // finding: race
}

cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

void order(cudaStream_t first, cudaStream_t second) {
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event);
}

int* pinned(size_t bytes = kBytes) {
  int* array = nullptr;
  cudaMallocHost(&array, bytes);
  return array;
}

void non_blocking_stream(bool fixed) {
  int* x = zeros(kCount);
  fill<<<1, 32>>>(x);
  add<<<1, 32, 0, new_stream(fixed ? cudaStreamDefault : cudaStreamNonBlocking)>>>(x, x + 32);
}

void upload_not_yet_there(bool fixed) {
  int* x = zeros(kCount);
  std::vector<int> host(32);
  cudaMemcpy(x, host.data(), 128, cudaMemcpyHostToDevice);
  host[0] = 1;  // which is safe, since the copy has read it
  if (fixed) cudaStreamSynchronize(nullptr);
  add<<<1, 32, 0, new_stream(cudaStreamNonBlocking)>>>(x, x + 32);
}

void event_recorded_too_soon(bool fixed) {
  int* x = zeros(kCount);
  const std::array streams{new_stream(), new_stream(), new_stream()};
  if (!fixed) order(streams[0], streams[1]);
  fill<<<1, 32, 0, streams[0]>>>(x);
  if (fixed) order(streams[0], streams[1]);
  order(streams[1], streams[2]);
  add<<<1, 32, 0, streams[2]>>>(x, x + 32);
}

void interleaved_elements(bool fixed) {
  int* x = zeros(kCount);
  fill_every_other<<<1, 32, 0, new_stream()>>>(x);
  fill_every_other<<<1, 32, 0, new_stream()>>>(x + (fixed ? 1 : 2));
}

void per_thread_streams(bool fixed) {
  int* x = zeros(kCount);
  std::thread([&] {
    fill<<<1, 32, 0, cudaStreamPerThread>>>(x);
    if (fixed) cudaStreamSynchronize(cudaStreamPerThread);
  }).join();
  add<<<1, 32, 0, cudaStreamPerThread>>>(x, x + 32);
}

void freed_in_another_stream(bool fixed) {
  int* x = nullptr;
  cudaStream_t stream = new_stream();
  cudaMallocAsync(&x, kBytes, stream);
  fill<<<1, 32, 0, stream>>>(x);
  cudaFreeAsync(x, fixed ? stream : new_stream());  // finding: race
}

// The host first uses other bytes of the same page.
void download_read_too_soon(bool fixed) {
  volatile int* host = pinned();
  cudaStream_t stream = new_stream();
  cudaMemcpyAsync(const_cast<int*>(host) + 100, zeros(8), 32, cudaMemcpyDeviceToHost, stream);
  for (int i = 0; i < 100; ++i) host[i] = host[108 + i];
  cudaStreamSynchronize(fixed ? stream : new_stream());
  host[0] = host[107];  // finding: race
}

void download_saved_too_soon(bool fixed) {
  int* host = pinned();
  cudaMemcpyAsync(host + 2048, zeros(8), 32, cudaMemcpyDeviceToHost);
  std::FILE* file = std::tmpfile();
  if (file == nullptr) std::abort();
  const size_t count = fixed ? 2048 : 2049;
  if (std::fwrite(host, sizeof(int), count, file) != count) std::abort();  // finding: race
  std::fclose(file);
}

void host_function_in_another_stream(bool fixed) {
  int* host = pinned();
  cudaStream_t stream = new_stream();

  const auto use = [](void* data) { ++*static_cast<int*>(data); };  // finding: race

  fill<<<1, 32, 0, stream>>>(host);
  cudaLaunchHostFunc(fixed ? stream : new_stream(), use, host);
}

void graph_without_dependency(bool fixed) {
  int* x = zeros(kCount);
  cudaStream_t first = new_stream();
  cudaStream_t second = new_stream();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  order(first, second);
  fill<<<1, 32, 0, first>>>(x);
  if (fixed) order(first, second);
  add<<<1, 32, 0, second>>>(x, x + 32);
  order(second, first);
  cudaStreamEndCapture(first, &graph);
  cudaGraphInstantiate(&runnable, graph);
  cudaGraphLaunch(runnable, first);
  cudaGraphLaunch(runnable, second);
}

void clock_without_wait(bool fixed) {
  int* x = zeros(kCount);
  timeval now{};
  gettimeofday(&now, nullptr);
  fill<<<1, 32>>>(x);
  if (fixed) cudaMemcpy(&now, x, sizeof(int), cudaMemcpyDeviceToHost);
  gettimeofday(&now, nullptr);  // warning: timing
}

void time_with_events(cudaStream_t work, cudaStream_t events, bool waits) {
  int* x = zeros(kCount);
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start, events);
  fill<<<1, 32, 0, work>>>(x);
  cudaEventRecord(stop, events);
  if (waits) cudaEventSynchronize(stop);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, stop);  // warning: timing
}

void fill_with(int value) {
  int* x = zeros(kCount);
  cudaMemset(x, value, kBytes);  // warning: memset-value
  add<<<1, 32>>>(x, zeros(1));
}

void row_by_row(bool fixed) {
  int* x = zeros(kCount);
  const std::vector<int> host(kCount);
  const int step = fixed ? kCount : 64;
  for (int i = 0; i < kCount; i += step)
    cudaMemcpy(x + i, &host[i], step * sizeof(int), cudaMemcpyHostToDevice);  // cause: small-copies
}

enum class Obstacle : uint8_t { None, DefaultStream, Wait };

void pipeline(Obstacle obstacle) {
  constexpr size_t kChunk = 1 << 18;
  constexpr size_t kChunkBytes = kChunk * sizeof(int);
  int* x = zeros(8 * kChunk);
  int* host = pinned(8 * kChunkBytes);
  const std::array streams{new_stream(), new_stream()};
  for (size_t i = 0; i < 8; ++i, x += kChunk, host += kChunk) {
    cudaStream_t stream = streams[i % 2];
    cudaStream_t of_the_rest = obstacle == Obstacle::DefaultStream ? nullptr : stream;
    cudaMemcpyAsync(x, host, kChunkBytes, cudaMemcpyHostToDevice, stream);
    fill<<<64, 256, 0, of_the_rest>>>(x);  // cause: serialized-streams
    cudaMemcpyAsync(host, x, kChunkBytes, cudaMemcpyDeviceToHost, of_the_rest);
    if (obstacle == Obstacle::Wait) cudaDeviceSynchronize();  // cause: serialized-streams
  }
}

int main(int argc, char** argv) {
  return run_one_of(
      {{"race", "non-blocking", non_blocking_stream},
       {"race", "a copy in the default stream", upload_not_yet_there},
       {"race", "cudaStreamWaitEvent", event_recorded_too_soon},
       {"race", "element 2", interleaved_elements},
       {"race", "stream 2", per_thread_streams},
       {"race", "cudaFreeAsync", freed_in_another_stream},
       {"race", "the host reads byte offset 428", download_read_too_soon},
       {"race", "the host reads byte offset 8192", download_saved_too_soon},
       {"race", "a host function", host_function_in_another_stream},
       {"race", "node of the graph", graph_without_dependency},
       {"timing", "times the launch", clock_without_wait},
       {"timing", "cudaEventSynchronize",
        [](bool fixed) { time_with_events(nullptr, nullptr, fixed); }},
       {"timing", "another stream",
        [](bool fixed) {
          time_with_events(new_stream(fixed ? cudaStreamDefault : cudaStreamNonBlocking), nullptr,
                           true);
        }},
       {"memset-value", "0x05050505", [](bool fixed) { fill_with(fixed ? 0xFF : 5); }},
       {"memset-value", "does not fit", [](bool fixed) { fill_with(fixed ? 0x3F3F3F3F : 1000); }},
       {"small-copies", "256 copies", row_by_row},
       {"serialized-streams", "the default stream",
        [](bool fixed) { pipeline(fixed ? Obstacle::None : Obstacle::DefaultStream); }},
       {"serialized-streams", "host waits",
        [](bool fixed) { pipeline(fixed ? Obstacle::None : Obstacle::Wait); }}},
      argc, argv);
}
