// The rules of the CUDA runtime that a call can break.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warplab {

// A comment lists the numbers that come with a rule, in order.
enum class ApiRule : uint8_t {
  // Any call
  NullResult,
  UnknownStream,
  UnknownEvent,
  UnknownArray,
  UnknownDevice,
  UnknownAttribute,
  StreamFlags,
  EventNotTimed,
  // Graphs
  UnknownGraph,
  CaptureOfLegacyStream,
  AlreadyCapturing,
  NotCapturing,
  ForbiddenInCapture,
  LegacyStreamInCapture,
  CapturedEvent,
  CaptureNotJoined,
  WrongNode,
  // cuBLAS
  UnknownBlasHandle,
  BlasArgument,          // its position, where the handle is 1
  BlasLeadingDimension,  // the same, the value, the least allowed
  BlasPastAllocation,    // the same, bytes covered, bytes allocated
  BlasNotDeviceMemory,   // the same

  // Allocating and freeing
  OutOfMemory,  // bytes asked for, bytes free
  AlreadyFreed,
  NotFromMalloc,
  NotFromMallocAsync,
  NotFromMallocHost,
  NotManaged,
  NothingToRegister,
  AlreadyRegistered,
  NotRegistered,
  NotMapped,

  // Copying and filling. The first six are about one side of a copy.
  NullPointer,
  PitchBelowWidth,  // pitch, width
  Freed,
  OutsideAllocation,
  NotDeviceMemory,
  PastAllocation,  // bytes covered, bytes allocated
  UnknownDirection,
  WrongDirection,
  FillPitchBelowWidth,
  NotASymbol,
  PastSymbol,  // bytes covered, bytes in the symbol
  PastArray,   // the array's rows, its bytes per row
  ArrayOrPointer,

  // Launching
  NotAKernel,
  EmptyBlock,  // x, y, z
  EmptyGrid,
  BlockTooLarge,  // x, y, z, and the three limits
  GridTooLarge,
  TooManyThreads,         // threads, the limit
  PastLaunchBounds,       // threads, the limit
  TooMuchSharedMemory,    // bytes, the limit
  TooManyRegisters,       // registers per thread, threads that would fit, threads
  SharedMemoryAttribute,  // the limit
  EmptyBlockSize,
  TooManyCooperativeBlocks,  // blocks, the most that fit

  // Textures
  TexelFormat,
  ArraySize,  // width, height, depth
  TextureNotOnDevice,
  TextureAlignment,  // the alignment
  TextureWidth,
  TexturePastAllocation,  // bytes allocated
  ResourceType,
  TexturePitch,  // pitch, the alignment
  FilterNeedsFloats,
  NormalizedReadMode,
  NotATexture,
  MissingDescription,
};

constexpr size_t kApiRules = static_cast<size_t>(ApiRule::MissingDescription) + 1;

enum class CopySide : uint8_t { Target, Source };

}  // namespace warplab
