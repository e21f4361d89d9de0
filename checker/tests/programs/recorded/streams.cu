// What stream capture, graphs, cooperative launches and stream-ordered allocation give.
#include <cooperative_groups.h>

#include <array>
#include <cstdio>

#define SHOW(call) std::printf("%s\t%s\n", #call, cudaGetErrorName(call))

constexpr int kCells = 4;
constexpr size_t kBytes = kCells * sizeof(int);

// The digits of each cell show which kernels ran, and in which order.
__global__ void append(int* cells, int digit) {
  cells[threadIdx.x] = 10 * cells[threadIdx.x] + digit;
}

__global__ void rotate_blocks(int* cells, int rounds) {
  const auto grid = cooperative_groups::this_grid();
  for (int round = 0; round < rounds; ++round) {
    const int next = cells[(blockIdx.x + 1) % gridDim.x];
    grid.sync();
    if (threadIdx.x == 0) cells[blockIdx.x] = 2 * next + static_cast<int>(blockIdx.x);
    grid.sync();
  }
}

void show_and_clear(const char* what, int* cells) {
  std::array<int, kCells> host{};
  cudaDeviceSynchronize();
  cudaMemcpy(host.data(), cells, kBytes, cudaMemcpyDeviceToHost);
  cudaMemset(cells, 0, kBytes);
  cudaDeviceSynchronize();
  std::printf("%s\t%d %d %d %d\n", what, host[0], host[1], host[2], host[3]);
}

void capture_two_streams(int* cells, cudaStream_t first, cudaStream_t second, cudaEvent_t event) {
  cudaGraph_t graph = nullptr;
  SHOW(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
  append<<<1, kCells, 0, first>>>(cells, 1);
  SHOW(cudaEventRecord(event, first));
  SHOW(cudaStreamWaitEvent(second, event));
  append<<<1, 2, 0, first>>>(cells, 2);
  append<<<1, 2, 0, second>>>(cells + 2, 3);
  cudaStreamCaptureStatus status{};
  cudaStreamIsCapturing(second, &status);
  SHOW(cudaEventRecord(event, second));
  SHOW(cudaStreamWaitEvent(first, event));
  append<<<1, kCells, 0, first>>>(cells, 4);
  SHOW(cudaStreamEndCapture(first, &graph));
  size_t nodes = 0;
  SHOW(cudaGraphGetNodes(graph, nullptr, &nodes));
  std::printf("status and nodes\t%d %zu\n", status, nodes);
  show_and_clear("captured", cells);

  cudaGraphExec_t runnable = nullptr;
  SHOW(cudaGraphInstantiate(&runnable, graph, 0));
  SHOW(cudaGraphDestroy(graph));
  SHOW(cudaGraphLaunch(runnable, second));
  SHOW(cudaGraphLaunch(runnable, second));
  show_and_clear("launched twice", cells);
  SHOW(cudaGraphExecDestroy(runnable));
}

void break_captures(int* cells, cudaStream_t first, cudaStream_t second, cudaEvent_t event) {
  cudaGraph_t graph = nullptr;
  void* memory = nullptr;
  const auto begin = [&] { cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal); };
  const auto end = [&] { SHOW(cudaStreamEndCapture(first, &graph)); };
  SHOW(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal));
  end();
  begin();
  SHOW(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
  end();
  begin();
  SHOW(cudaStreamSynchronize(first));
  SHOW(cudaMemsetAsync(cells, 0, kBytes, first));
  end();
  begin();
  SHOW(cudaDeviceSynchronize());
  end();
  begin();
  SHOW(cudaMalloc(&memory, kBytes));
  end();
  begin();
  SHOW(cudaMemcpy(cells, cells + 1, sizeof(int), cudaMemcpyDeviceToDevice));
  end();
  begin();
  cudaEventRecord(event, first);
  SHOW(cudaEventSynchronize(event));
  end();
  begin();
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event);
  append<<<1, 1, 0, second>>>(cells, 1);
  end();
  cudaGetLastError();
}

void build_by_hand(int* cells, cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  SHOW(cudaGraphCreate(&graph, 0));
  int digit = 5;
  std::array<void*, 2> arguments{static_cast<void*>(&cells), &digit};
  const cudaKernelNodeParams kernel{
      reinterpret_cast<void*>(append), {1}, {kCells}, 0, arguments.data()};
  const cudaMemsetParams fill{cells, 0, 700, sizeof(int), 3, 1};
  int calls = 0;
  const cudaHostNodeParams count{[](void* data) { ++*static_cast<int*>(data); }, &calls};
  cudaGraphNode_t filled = nullptr;
  cudaGraphNode_t appended = nullptr;
  cudaGraphNode_t copied = nullptr;
  cudaGraphNode_t counted = nullptr;
  SHOW(cudaGraphAddMemsetNode(&filled, graph, nullptr, 0, &fill));
  SHOW(cudaGraphAddKernelNode(&appended, graph, &filled, 1, &kernel));
  SHOW(cudaGraphAddMemcpyNode1D(&copied, graph, &appended, 1, cells, cells + 3, sizeof(int),
                                cudaMemcpyDeviceToDevice));
  SHOW(cudaGraphAddHostNode(&counted, graph, &copied, 1, &count));
  digit = 6;  // the node has its own copy

  cudaGraphExec_t runnable = nullptr;
  SHOW(cudaGraphInstantiate(&runnable, graph, 0));
  SHOW(cudaGraphLaunch(runnable, stream));
  show_and_clear("built by hand", cells);
  SHOW(cudaGraphExecKernelNodeSetParams(runnable, appended, &kernel));
  SHOW(cudaGraphLaunch(runnable, stream));
  show_and_clear("with new arguments", cells);
  cudaGraphExecUpdateResultInfo update{};
  SHOW(cudaGraphExecUpdate(runnable, graph, &update));
  SHOW(cudaGraphLaunch(runnable, stream));
  show_and_clear("updated", cells);
  std::printf("host calls\t%d\n", calls);
}

void cooperate(int* cells) {
  int rounds = 3;
  std::array<void*, 2> arguments{static_cast<void*>(&cells), &rounds};
  SHOW(cudaLaunchCooperativeKernel(rotate_blocks, kCells, 64, arguments.data()));
  show_and_clear("rotated", cells);
  SHOW(cudaLaunchCooperativeKernel(rotate_blocks, 5000, 64, arguments.data()));
  cudaGetLastError();
}

void allocate_in_order(int* cells, cudaStream_t stream) {
  cudaMemPool_t pool = nullptr;
  uint64_t threshold = 1 << 20;
  SHOW(cudaDeviceGetDefaultMemPool(&pool, 0));
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  const auto work = [&] {
    int* own = nullptr;
    SHOW(cudaMallocAsync(&own, kBytes, stream));
    cudaMemsetAsync(own, 0, kBytes, stream);
    append<<<1, 3, 0, stream>>>(own, 8);
    cudaMemcpyAsync(cells, own, kBytes, cudaMemcpyDeviceToDevice, stream);
    SHOW(cudaFreeAsync(own, stream));
  };
  work();
  show_and_clear("allocated in a stream", cells);

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  work();
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph, 0);
  for (int i = 0; i < 2; ++i) SHOW(cudaGraphLaunch(runnable, stream));
  show_and_clear("allocated in a graph", cells);
}

int main() {
  int* cells = nullptr;
  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  cudaEvent_t event = nullptr;
  cudaMalloc(&cells, kBytes);
  cudaMemset(cells, 0, kBytes);
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaEventCreate(&event);
  capture_two_streams(cells, first, second, event);
  break_captures(cells, first, second, event);
  build_by_hand(cells, first);
  allocate_in_order(cells, first);
  cooperate(cells);
}
