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
    {ApiRule::NullResult, "The pointer to its result is null"},
    {ApiRule::UnknownStream, "The stream was never created, or has been destroyed"},
    {ApiRule::UnknownEvent, "The event was never created, or has been destroyed"},
    {ApiRule::UnknownArray, "The array was never created, or has been destroyed"},
    {ApiRule::UnknownDevice, "There is one device, and its number is 0"},
    {ApiRule::UnknownAttribute, "There is no such attribute"},
    {ApiRule::StreamFlags, "The only flag is cudaStreamNonBlocking"},
    {ApiRule::EventNotTimed,
     "Both events must have been recorded, and created without cudaEventDisableTiming"},
    {ApiRule::UnknownGraph, "The graph was never created, or has been destroyed"},
    {ApiRule::CaptureOfLegacyStream,
     "The default stream cannot be captured. Create a stream, and put the work in that"},
    {ApiRule::AlreadyCapturing, "That stream is being captured already"},
    {ApiRule::NotCapturing, "cudaStreamBeginCapture was not called on that stream"},
    {ApiRule::ForbiddenInCapture,
     "A stream is being captured, so its work is only recorded. Allocate, free and wait before "
     "cudaStreamBeginCapture or after cudaStreamEndCapture"},
    {ApiRule::LegacyStreamInCapture,
     "It uses the default stream while another stream is being captured. Give it the captured "
     "stream, with the Async form of a copy"},
    {ApiRule::CapturedEvent,
     "The event was recorded during a capture, so only a stream can wait for it"},
    {ApiRule::CaptureNotJoined,
     "Another stream has work in this capture. Record an event there, and make this stream wait "
     "for it first"},
    {ApiRule::WrongNode, "The node is not in that graph, is of another type, or waits for itself"},
    {ApiRule::UnknownBlasHandle, "The handle is not from cublasCreate, or has been destroyed"},
    {ApiRule::BlasArgument,
     "Argument {0} is not valid. A size cannot be negative, and a single number is passed by a "
     "host pointer unless the pointer mode says otherwise"},
    {ApiRule::BlasLeadingDimension,
     "Argument {0}, a leading dimension, is {1} and must be at least {2}. cuBLAS stores matrices "
     "column by column"},
    {ApiRule::BlasPastAllocation,
     "Argument {0} covers {1} bytes, where only {2} are allocated. cuBLAS stores matrices column "
     "by column"},
    {ApiRule::BlasNotDeviceMemory, "Argument {0} must point to device memory"},
    {ApiRule::OutOfMemory,
     "It asks for {0} bytes, and {1} are free. Check the size for an overflow or a negative "
     "number"},
    {ApiRule::AlreadyFreed, "That memory has been freed already"},
    {ApiRule::NotFromMalloc,
     "It needs the exact pointer that cudaMalloc or cudaMallocManaged gave"},
    {ApiRule::NotFromMallocAsync, "It needs the exact pointer that cudaMallocAsync gave"},
    {ApiRule::NotFromMallocHost,
     "It needs the exact pointer that cudaMallocHost or cudaHostAlloc gave"},
    {ApiRule::NotManaged, "Those bytes must lie within memory from cudaMallocManaged"},
    {ApiRule::NothingToRegister, "It needs a pointer and a size"},
    {ApiRule::AlreadyRegistered, "CUDA knows that memory already"},
    {ApiRule::NotRegistered, "It needs a pointer that was given to cudaHostRegister"},
    {ApiRule::NotMapped, "It needs memory from cudaHostAlloc or cudaHostRegister"},
    {ApiRule::NullPointer, "The {side} is a null pointer"},
    {ApiRule::PitchBelowWidth, "The {side}'s pitch, {0}, is less than the width of {1} bytes"},
    {ApiRule::Freed, "The {side} has been freed"},
    {ApiRule::OutsideAllocation, "The {side} lies outside its allocation"},
    {ApiRule::NotDeviceMemory,
     "The {side} should be device memory, and is not. Check the direction, and that the target "
     "comes first"},
    {ApiRule::PastAllocation,
     "It covers {0} bytes of the {side}, where only {1} are allocated. Sizes are in bytes"},
    {ApiRule::UnknownDirection, "The last argument must be a cudaMemcpyKind"},
    {ApiRule::WrongDirection,
     "Arrays and symbols are on the device, and the direction says otherwise"},
    {ApiRule::FillPitchBelowWidth, "The pitch is less than the width"},
    {ApiRule::NotASymbol,
     "Pass the __constant__ or __device__ variable itself, and not its name in quotes or its "
     "address"},
    {ApiRule::PastSymbol, "It covers {0} bytes of `{symbol}`, which has {1}"},
    {ApiRule::PastArray, "The array has {0} rows of {1} bytes, and the copy goes past them"},
    {ApiRule::ArrayOrPointer,
     "Each side needs an array or a pointer, and not both. Start from cudaMemcpy3DParms p = {{}}"},
    {ApiRule::NotAKernel, "That is not a __global__ function"},
    {ApiRule::EmptyBlock, "The block is {0}×{1}×{2}, and no size may be zero"},
    {ApiRule::EmptyGrid,
     "The grid is {0}×{1}×{2}, and no size may be zero. Round the division up: (n + block - 1) / "
     "block"},
    {ApiRule::BlockTooLarge,
     "The block is {0}×{1}×{2}, and the limits are {3}×{4}×{5}. The grid comes first in <<<grid, "
     "block>>>"},
    {ApiRule::GridTooLarge, "The grid is {0}×{1}×{2}, and the limits are {3}×{4}×{5}"},
    {ApiRule::TooManyThreads,
     "The block has {0} threads, and the limit is {1}. Use more blocks; the grid comes first in "
     "<<<grid, block>>>"},
    {ApiRule::PastLaunchBounds, "The block has {0} threads, and __launch_bounds__ allows {1}"},
    {ApiRule::TooMuchSharedMemory,
     "It asks for {0} bytes of dynamic shared memory, and the limit is {1}. Use less, or raise "
     "cudaFuncAttributeMaxDynamicSharedMemorySize"},
    {ApiRule::TooManyRegisters,
     "At {0} registers per thread, a block can have {1} threads, not {2}. Use a smaller block, or "
     "__launch_bounds__"},
    {ApiRule::SharedMemoryAttribute,
     "This kernel can have at most {0} bytes of dynamic shared memory"},
    {ApiRule::EmptyBlockSize, "The block size must be above zero"},
    {ApiRule::TooManyCooperativeBlocks,
     "It has {0} blocks, and only {1} fit on the GPU at once. Size the grid with "
     "cudaOccupancyMaxActiveBlocksPerMultiprocessor, and loop over the data"},
    {ApiRule::TexelFormat,
     "A texel has 1, 2 or 4 equal channels of 8, 16 or 32 bits. For three channels, use a type "
     "with "
     "four, such as uchar4"},
    {ApiRule::ArraySize, "An array cannot be {0}×{1}×{2}. Its width is in texels, not bytes"},
    {ApiRule::TextureNotOnDevice, "A texture needs device memory"},
    {ApiRule::TextureAlignment, "A texture must start on a multiple of {0} bytes"},
    {ApiRule::TextureWidth,
     "The size is zero, or the width (in texels) is more than the pitch (in bytes) allows"},
    {ApiRule::TexturePastAllocation, "The texture is larger than its allocation of {0} bytes"},
    {ApiRule::ResourceType, "resType is not set. Start from cudaResourceDesc resource = {{}}"},
    {ApiRule::TexturePitch,
     "The pitch, {0}, must be a multiple of {1} bytes. Allocate with cudaMallocPitch"},
    {ApiRule::FilterNeedsFloats,
     "Filtering gives floats, so use integer texels of 8 or 16 bits, and set readMode to "
     "cudaReadModeNormalizedFloat"},
    {ApiRule::NormalizedReadMode, "cudaReadModeNormalizedFloat is for integers of 8 or 16 bits"},
    {ApiRule::NotATexture, "That is not a texture object"},
    {ApiRule::MissingDescription, "It needs both descriptions"}};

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
  const char* side = call.side == CopySide::Target ? "target" : "source";
  const RuleText& entry = kRuleTexts[std::min(static_cast<size_t>(call.rule), kApiRules - 1)];
  return fmt::format("{} fails with {}. ", call.call.empty() ? "the launch" : call.call,
                     call.error) +
         fmt::format(fmt::runtime(entry.text), n[0], n[1], n[2], n[3], n[4], n[5],
                     fmt::arg("side", side), fmt::arg("symbol", call.symbol));
}

}  // namespace warplab
