// A checked piece of work, which a stream runs and a graph's node holds.
#pragma once

#include "device/device.h"

#include <map>
#include <variant>

namespace cudaway::runtime {

class BoundReferences;
class Event;
class Function;
class Graph;
class GraphMemory;
class Stream;
struct FunctionVersion;

/// The bytes of each attribute that a program has set and that changes nothing here, by its number.
using Hints = std::map<int, std::string>;

struct LaunchShape {
  abi::Dimensions grid;
  abi::Dimensions block;
  std::size_t dynamicSharedBytes = 0;
  bool cooperative = false;
  /// The launch asks for clusters, of one block each.
  bool namesCluster = false;
};

struct KernelLaunch {
  std::shared_ptr<Function> function;
  const FunctionVersion* version = nullptr;
  LaunchShape shape;
  std::vector<std::byte> parameters;
  const void* handle = nullptr; ///< By which the program named the function.
  /// Null unless the kernel uses texture or surface references.
  std::shared_ptr<const BoundReferences> references;
};

enum class Residence : std::uint8_t {
  Device,
  Shared,   ///< Pinned, registered or managed: both sides can use it.
  Pageable, ///< Unknown to CUDA.
};

struct MemoryCopy {
  device::Copy copy;
  Residence target = Residence::Device;
  Residence source = Residence::Device;
};

struct MemoryFill {
  device::Fill fill;
  Residence target = Residence::Device;
};

struct HostCall {
  void (*function)(void*) = nullptr;
  void* argument = nullptr;
};

struct ChildGraph {
  std::shared_ptr<Graph> graph;
};

struct NoOperation {};

struct EventWait {
  std::shared_ptr<Event> event;
};

struct EventRecord {
  std::shared_ptr<Event> event;
};

struct GraphAllocation {
  std::shared_ptr<GraphMemory> memory;
};

struct GraphFree {
  void* address = nullptr;
};

/// Work that a library which we call, such as OpenBLAS, puts in the queue.
struct LibraryCall {
  std::function<void(device::Queue&)> enqueue;
};

using Operation =
    std::variant<KernelLaunch, MemoryCopy, MemoryFill, HostCall, ChildGraph, NoOperation, EventWait,
                 EventRecord, GraphAllocation, GraphFree, LibraryCall>;

inline bool isEmpty(const device::Extent& extent) {
  return extent.rowBytes == 0 || extent.rows == 0 || extent.layers == 0;
}

/// Puts the work in the stream's queue, even if the stream is capturing.
void perform(const Operation& operation, Stream& stream);

/// Runs the program's code in stream order, after the output of earlier kernels.
void callInStream(Stream& stream, std::function<void(Status fault)> function);

} // namespace cudaway::runtime
