// The attributes of streams and of kernel nodes. Most are hints, which are kept to be read back.
#pragma once

#include "api/common/graph_nodes.h"

#include <cstring>

namespace cudaway::api {

/// Only these bytes are touched, since CUDA 11's union is smaller than today's.
inline std::size_t bytesOfHint(CUlaunchAttributeID id) {
  switch (id) {
  case CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW:
    return sizeof(CUaccessPolicyWindow);
  case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP:
    return sizeof(CUlaunchMemSyncDomainMap);
  case CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY:
  case CU_LAUNCH_ATTRIBUTE_PRIORITY:
  case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN:
  case CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
    return sizeof(int);
  case CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION:
    return sizeof(CUlaunchAttributeValue::clusterDim);
  default:
    throw Error(Status::InvalidValue);
  }
}

inline void setHint(runtime::Hints& hints, CUlaunchAttributeID id,
                    const CUlaunchAttributeValue* value) {
  CUlaunchAttribute attribute{.id = id};
  std::memcpy(&attribute.value, &in(value), bytesOfHint(id));
  withAttributes({}, &attribute, 1); // It refuses large clusters.
  hints[id].assign(attribute.value.pad, bytesOfHint(id));
}

inline void getHint(const runtime::Hints& hints, CUlaunchAttributeID id,
                    CUlaunchAttributeValue* value) {
  std::fill_n(out(value).pad, bytesOfHint(id), 0);
  if (const auto found = hints.find(id); found != hints.end())
    std::ranges::copy(found->second, value->pad);
  else if (id == CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY)
    value->syncPolicy = CU_SYNC_POLICY_AUTO;
}

inline void setStreamAttribute(CUstream handle, CUlaunchAttributeID id,
                               const CUlaunchAttributeValue* value) {
  const auto stream = streamAt(handle);
  const std::lock_guard lock(stream->hintMutex);
  if (id == CU_LAUNCH_ATTRIBUTE_PRIORITY)
    stream->priority = clampPriority(in(value).priority);
  else
    setHint(stream->hints, id, value);
}

inline void getStreamAttribute(CUstream handle, CUlaunchAttributeID id,
                               CUlaunchAttributeValue* value) {
  const auto stream = streamAt(handle);
  const std::lock_guard lock(stream->hintMutex);
  if (id == CU_LAUNCH_ATTRIBUTE_PRIORITY)
    out(value).priority = stream->priority;
  else
    getHint(stream->hints, id, value);
}

inline void copyStreamAttributes(CUstream targetHandle, CUstream sourceHandle) {
  const auto target = streamAt(targetHandle);
  const auto source = streamAt(sourceHandle);
  if (target == source)
    return;
  const std::scoped_lock lock(target->hintMutex, source->hintMutex);
  target->priority = source->priority.load();
  target->hints = source->hints;
}

inline void makeNodeCooperative(CUgraphNode node, bool isCooperative) {
  auto& launch = operationAt<runtime::KernelLaunch>(node);
  if (isCooperative)
    runtime::checkCooperativeLaunch(*launch.function, launch.shape);
  launch.shape.cooperative = isCooperative;
}

inline void setNodeAttribute(CUgraphNode node, CUlaunchAttributeID id,
                             const CUlaunchAttributeValue* value) {
  operationAt<runtime::KernelLaunch>(node);
  if (id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
    makeNodeCooperative(node, in(value).cooperative != 0);
  else
    setHint(nodeAt(node).hints, id, value);
}

inline void getNodeAttribute(CUgraphNode node, CUlaunchAttributeID id,
                             CUlaunchAttributeValue* value) {
  const auto& launch = operationAt<runtime::KernelLaunch>(node);
  if (id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
    out(value).cooperative = launch.shape.cooperative ? 1 : 0;
  else
    getHint(nodeAt(node).hints, id, value);
}

inline void copyNodeAttributes(CUgraphNode target, CUgraphNode source) {
  makeNodeCooperative(target, operationAt<runtime::KernelLaunch>(source).shape.cooperative);
  nodeAt(target).hints = nodeAt(source).hints;
}

} // namespace cudaway::api
