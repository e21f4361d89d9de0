#include "report/words/api_words.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warplab {
namespace {

struct RuleText {
  ApiRule rule;
  const char* text;  // {0} to {5} are the rule's numbers
};

constexpr RuleText kRuleTexts[] = {
    {ApiRule::NullResult, "The pointer through which it returns its result is null"},
    {ApiRule::UnknownStream, "The stream was never created, or has been destroyed"},
    {ApiRule::UnknownEvent, "The event was never created, or has been destroyed"},
    {ApiRule::UnknownArray, "The array was never created, or has been destroyed"},
    {ApiRule::UnknownDevice, "The simulator has only one device, and its number is 0"},
    {ApiRule::UnknownAttribute, "There is no such attribute"},
    {ApiRule::StreamFlags, "The flags must be cudaStreamDefault or cudaStreamNonBlocking"},
    {ApiRule::EventNotTimed,
     "Both events must have been recorded, and created without cudaEventDisableTiming"},
    {ApiRule::UnknownGraph, "The graph was never created, or has been destroyed"},
    {ApiRule::CaptureOfLegacyStream,
     "The default stream cannot be captured. Create a stream, and put the work in that stream"},
    {ApiRule::AlreadyCapturing, "That stream is already being captured"},
    {ApiRule::NotCapturing, "cudaStreamBeginCapture was not called on that stream"},
    {ApiRule::ForbiddenInCapture,
     "A stream is being captured, so its work is only recorded and does not run yet. Allocate, "
     "free and synchronize before cudaStreamBeginCapture or after cudaStreamEndCapture"},
    {ApiRule::LegacyStreamInCapture,
     "It uses the default stream while another stream is being captured. Pass it the captured "
     "stream instead. For a copy, that needs cudaMemcpyAsync"},
    {ApiRule::CapturedEvent,
     "The event was recorded during a capture, so only a stream can wait for it, and the host "
     "cannot"},
    {ApiRule::CaptureNotJoined,
     "Another stream still has work in this capture. Record an event in that stream, and make this "
     "stream wait for the event before the capture ends"},
    {ApiRule::WrongNode,
     "The node is not in that graph, has the wrong type for this call, or depends on itself"},
    {ApiRule::UnknownBlasHandle,
     "The handle did not come from cublasCreate, or has been destroyed"},
    {ApiRule::BlasArgument,
     "Argument {0} is not valid. A size cannot be negative. A scalar such as alpha is passed as a "
     "pointer to host memory, unless you have changed the pointer mode"},
    {ApiRule::BlasLeadingDimension,
     "Argument {0} is a leading dimension. It is {1}, but it must be at least {2}. Remember that "
     "cuBLAS stores matrices column by column"},
    {ApiRule::BlasPastAllocation,
     "The call needs {1} bytes at argument {0}, but only {2} are allocated there. Remember that "
     "cuBLAS stores matrices column by column"},
    {ApiRule::BlasNotDeviceMemory, "Argument {0} must point to device memory"},
    {ApiRule::OutOfMemory,
     "It asks for {0} bytes, but only {1} are free. Check whether the size has overflowed or is "
     "negative"},
    {ApiRule::AlreadyFreed, "That memory has already been freed"},
    {ApiRule::NotFromMalloc,
     "It needs exactly the pointer that cudaMalloc or cudaMallocManaged returned"},
    {ApiRule::NotFromMallocAsync, "It needs exactly the pointer that cudaMallocAsync returned"},
    {ApiRule::NotFromMallocHost,
     "It needs exactly the pointer that cudaMallocHost or cudaHostAlloc returned"},
    {ApiRule::NotManaged, "Those bytes must lie within memory from cudaMallocManaged"},
    {ApiRule::NothingToRegister, "The pointer must not be null, and the size must not be zero"},
    {ApiRule::AlreadyRegistered,
     "That memory is already registered with CUDA, or was allocated by CUDA"},
    {ApiRule::NotRegistered, "It needs a pointer that was given to cudaHostRegister"},
    {ApiRule::NotMapped, "It needs memory from cudaHostAlloc or cudaHostRegister"},
    {ApiRule::NullPointer, "The {side} is a null pointer"},
    {ApiRule::PitchBelowWidth,
     "The {side}'s pitch (the distance between its rows) is {0} bytes, which is less than the "
     "width of {1} bytes"},
    {ApiRule::Freed, "The {side} has been freed"},
    {ApiRule::OutsideAllocation, "The {side} lies outside its allocation"},
    {ApiRule::NotDeviceMemory,
     "The {side} must be device memory, but it is not. Check the direction of the copy, and "
     "remember that the destination is the first argument"},
    {ApiRule::PastAllocation,
     "It needs {0} bytes of the {side}, but only {1} are allocated. Check both sizes, which are in "
     "bytes and not in elements"},
    {ApiRule::UnknownDirection,
     "The direction must be a cudaMemcpyKind, such as cudaMemcpyHostToDevice"},
    {ApiRule::WrongDirection,
     "CUDA arrays and symbols are in device memory, but the direction of the copy says that this "
     "one is on the host"},
    {ApiRule::FillPitchBelowWidth, "The pitch (the distance between rows) is less than the width"},
    {ApiRule::NotASymbol,
     "Pass the __constant__ or __device__ variable itself, and not its name in quotes or its "
     "address"},
    {ApiRule::PastSymbol, "It needs {0} bytes of `{symbol}`, but that variable has only {1}"},
    {ApiRule::PastArray,
     "The CUDA array has {0} rows of {1} bytes, and the copy does not fit in it"},
    {ApiRule::ArrayOrPointer,
     "The source and the destination each need either an array or a pointer, but not both. Clear "
     "the struct first, with cudaMemcpy3DParms p = {{}}"},
    {ApiRule::NotAKernel, "The function is not a kernel. It must be declared __global__"},
    {ApiRule::EmptyBlock, "The block is {0}×{1}×{2}, but none of its sizes may be zero"},
    {ApiRule::EmptyGrid,
     "The grid is {0}×{1}×{2}, but none of its sizes may be zero. Integer division rounds down, so "
     "compute the number of blocks as (n + block - 1) / block, and skip the launch if n is 0"},
    {ApiRule::BlockTooLarge,
     "The block is {0}×{1}×{2}, but the limit is {3}×{4}×{5}. Use smaller blocks and more of them, "
     "and check the order in <<<grid, block>>>"},
    {ApiRule::GridTooLarge,
     "The grid is {0}×{1}×{2}, but the limit is {3}×{4}×{5}. Put the longest side along x, or let "
     "each block do more work in a loop"},
    {ApiRule::TooManyThreads,
     "The block has {0} threads, but the limit is {1}. Use smaller blocks and more of them, and "
     "check the order in <<<grid, block>>>"},
    {ApiRule::PastLaunchBounds,
     "The block has {0} threads, but the kernel's __launch_bounds__ allows only {1}"},
    {ApiRule::TooMuchSharedMemory,
     "It asks for {0} bytes of dynamic shared memory, but this kernel's limit is {1}. Use less. Or "
     "set cudaFuncAttributeMaxDynamicSharedMemorySize to the size that you need, which works up to "
     "227 KB on an H100"},
    {ApiRule::TooManyRegisters,
     "The kernel uses {0} registers per thread, so a block can have only {1} threads, and this one "
     "has {2}. Use a smaller block, or add __launch_bounds__({2}) to the kernel so that the "
     "compiler uses fewer registers"},
    {ApiRule::SharedMemoryAttribute,
     "This kernel can have at most {0} bytes of dynamic shared memory"},
    {ApiRule::EmptyBlockSize, "The block size must be above zero"},
    {ApiRule::TooManyCooperativeBlocks,
     "The grid has {0} blocks, but only {1} fit on the GPU at the same time. Work out the grid's "
     "size with cudaOccupancyMaxActiveBlocksPerMultiprocessor, and let each block loop over the "
     "data"},
    {ApiRule::TexelFormat,
     "A texel (one element of a texture) must have 1, 2 or 4 equal channels of 8, 16 or 32 bits. "
     "For three channels, use a type that has four, such as uchar4"},
    {ApiRule::ArraySize,
     "A CUDA array cannot be {0}×{1}×{2}. Its width is given in texels, not in bytes"},
    {ApiRule::TextureNotOnDevice, "A texture's data must be in device memory"},
    {ApiRule::TextureAlignment,
     "A texture must start at an address that is a multiple of {0} bytes"},
    {ApiRule::TextureWidth,
     "The size is zero, or a row of that many texels does not fit in the pitch, which is in bytes"},
    {ApiRule::TexturePastAllocation, "The texture is larger than its allocation of {0} bytes"},
    {ApiRule::ResourceType,
     "resType is not set. Clear the struct with cudaResourceDesc resource = {{}}, and then set "
     "resType"},
    {ApiRule::TexturePitch,
     "The pitch is {0} bytes, but it must be a multiple of {1}. Allocate the memory with "
     "cudaMallocPitch"},
    {ApiRule::FilterNeedsFloats,
     "Linear filtering needs a texture that returns floats. Use float texels, or use integers of 8 "
     "or 16 bits and set readMode to cudaReadModeNormalizedFloat"},
    {ApiRule::NormalizedReadMode,
     "cudaReadModeNormalizedFloat works only for integers of 8 or 16 bits"},
    {ApiRule::NotATexture, "The argument is not a texture object"},
    {ApiRule::MissingDescription, "It needs both a cudaResourceDesc and a cudaTextureDesc"}};

constexpr bool lists_every_rule_in_order() {
  for (size_t i = 0; i < std::size(kRuleTexts); ++i) {
    if (static_cast<size_t>(kRuleTexts[i].rule) != i) return false;
  }
  return std::size(kRuleTexts) == kApiRules;
}
static_assert(lists_every_rule_in_order());

}  // namespace

std::string failed_call_words(const finding::FailedCall& call) {
  std::vector<uint64_t> n = call.numbers;
  n.resize(6);
  const char* side = call.side == CopySide::Target ? "destination" : "source";
  const RuleText& entry = kRuleTexts[std::min(static_cast<size_t>(call.rule), kApiRules - 1)];
  return fmt::format("{} fails with {}. ", call.call.empty() ? "the launch" : call.call,
                     call.error) +
         fmt::format(fmt::runtime(entry.text), n[0], n[1], n[2], n[3], n[4], n[5],
                     fmt::arg("side", side), fmt::arg("symbol", call.symbol));
}

}  // namespace warplab
