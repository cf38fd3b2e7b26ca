// CUPTI, the profilers' interface, as of CUDA 13.0: its activity records. Link with -lcupti.
#pragma once

#include "cuda.h"
#include "host/profiling/records.h"

#define CUPTI_API_VERSION 130001
#define CUPTIAPI

CUDAWAY_C_BEGIN

typedef enum {
#define CUDAWAY_RESULT(name, code) name = (code),
#include "host/profiling/results.def"
} CUptiResult;

typedef enum CUpti_runtime_api_trace_cbid_enum {
#define CUDAWAY_CALL(name, number) CUPTI_RUNTIME_TRACE_CBID_##name = (number),
#include "host/profiling/runtime_calls.def"
} CUpti_runtime_api_trace_cbid;

typedef enum CUpti_driver_api_trace_cbid_enum {
#define CUDAWAY_CALL(name, number) CUPTI_DRIVER_TRACE_CBID_##name = (number),
#include "host/profiling/driver_calls.def"
} CUpti_driver_api_trace_cbid;

typedef enum {
  CUPTI_CB_DOMAIN_INVALID = 0,
  CUPTI_CB_DOMAIN_DRIVER_API = 1,
  CUPTI_CB_DOMAIN_RUNTIME_API = 2,
  CUPTI_CB_DOMAIN_RESOURCE = 3,
  CUPTI_CB_DOMAIN_FORCE_INT = 0x7fffffff,
} CUpti_CallbackDomain;

typedef enum {
  CUPTI_CBID_RESOURCE_CONTEXT_CREATED = 1,
  CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING = 2,
} CUpti_CallbackIdResource;
typedef enum { CUPTI_ACTIVITY_FLAG_FLUSH_FORCED = 1 } CUpti_ActivityFlag;

typedef enum {
  CUPTI_ACTIVITY_ATTR_DEVICE_BUFFER_SIZE = 0,
  CUPTI_ACTIVITY_ATTR_DEVICE_BUFFER_POOL_LIMIT = 2,
  CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER = 5,
  CUPTI_ACTIVITY_ATTR_PER_THREAD_ACTIVITY_BUFFER = 9,
  CUPTI_ACTIVITY_ATTR_DEVICE_BUFFER_SIZE_DEVICE_GRAPHS = 10,
  CUPTI_ACTIVITY_ATTR_DEVICE_BUFFER_FORCE_INT = 0x7fffffff,
} CUpti_ActivityAttribute;

typedef enum {
  CUPTI_ACTIVITY_THREAD_ID_TYPE_DEFAULT = 0,
  CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM = 1,
  CUPTI_ACTIVITY_THREAD_ID_TYPE_FORCE_INT = 0x7fffffff,
} CUpti_ActivityThreadIdType;

typedef struct {
  CUcontext context;
  union {
    CUstream stream;
  } resourceHandle;
  void* resourceDescriptor;
} CUpti_ResourceData;

typedef struct CUpti_Subscriber_st* CUpti_SubscriberHandle;
typedef void (*CUpti_CallbackFunc)(void* argument, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                   const void* data);
typedef void (*CUpti_BuffersCallbackRequestFunc)(uint8_t** buffer, size_t* bytes,
                                                 size_t* mostRecords);
typedef void (*CUpti_BuffersCallbackCompleteFunc)(CUcontext context, uint32_t stream,
                                                  uint8_t* buffer, size_t bytes, size_t usedBytes);
typedef uint64_t (*CUpti_TimestampCallbackFunc)(void);

CUptiResult cuptiGetVersion(uint32_t* version);
CUptiResult cuptiGetResultString(CUptiResult result, const char** name);
CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t id, const char** name);
CUptiResult cuptiGetTimestamp(uint64_t* timestamp);
CUptiResult cuptiSetThreadIdType(CUpti_ActivityThreadIdType type);
CUptiResult cuptiFinalize(void);

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete);
CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc clock);
CUptiResult cuptiActivitySetAttribute(CUpti_ActivityAttribute attribute, size_t* bytes,
                                      void* value);
CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind);
CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind);
CUptiResult cuptiActivityEnableRuntimeApi(CUpti_CallbackId id, uint8_t enable);
CUptiResult cuptiActivityEnableDriverApi(CUpti_CallbackId id, uint8_t enable);
CUptiResult cuptiActivityPushExternalCorrelationId(CUpti_ExternalCorrelationKind kind, uint64_t id);
CUptiResult cuptiActivityPopExternalCorrelationId(CUpti_ExternalCorrelationKind kind, uint64_t* id);
CUptiResult cuptiActivityFlushAll(uint32_t flag);
CUptiResult cuptiActivityGetNextRecord(uint8_t* buffer, size_t usedBytes, CUpti_Activity** record);
CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext context, uint32_t stream, size_t* dropped);

// Only the two callbacks for contexts can be enabled.
CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* subscriber, CUpti_CallbackFunc callback,
                           void* argument);
CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle subscriber);
CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle subscriber,
                                CUpti_CallbackDomain domain, CUpti_CallbackId id);

CUDAWAY_C_END
