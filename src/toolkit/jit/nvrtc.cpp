// The entry points of libnvrtc.
#include "toolkit/jit/entry.h"
#include "toolkit/jit/nvidia.h"
#include "toolkit/jit/program.h"

#include <algorithm>

// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is NVRTC's.
struct _nvrtcProgram : cudaway::toolkit::Program {};

namespace {

using cudaway::toolkit::giveSize;
using cudaway::toolkit::giveText;
using cudaway::toolkit::NvidiaCompiler;
using cudaway::toolkit::Program;

constexpr int architectures[] = {50, 52, 60, 61,  70,  75,  80,  86,
                                 87, 89, 90, 100, 103, 110, 120, 121};

nvrtcResult withProgram(nvrtcProgram program, auto action) {
  return cudaway::toolkit::guarded(program, NVRTC_ERROR_INVALID_PROGRAM, NVRTC_ERROR_INTERNAL_ERROR,
                                   action);
}

nvrtcResult validIf(bool isValid) {
  return isValid ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_INPUT;
}

/// What `ask` says of NVIDIA's compiler if that does the work, and else what `answer` says.
template <class Target>
nvrtcResult describeCompiler(Target* target, auto ask, auto answer) {
  return cudaway::toolkit::guarded(target, NVRTC_ERROR_INVALID_INPUT, NVRTC_ERROR_INTERNAL_ERROR,
                                   [&](Target&) {
                                     const NvidiaCompiler* nvidia = NvidiaCompiler::find();
                                     if (nvidia == nullptr)
                                       answer();
                                     return nvidia != nullptr ? ask(*nvidia) : NVRTC_SUCCESS;
                                   });
}

bool isList(int count, const char* const* texts) {
  return count == 0 ||
         (count > 0 && texts != nullptr && std::count(texts, texts + count, nullptr) == 0);
}

} // namespace

const char* nvrtcGetErrorString(nvrtcResult result) {
  // In the order of their numbers.
  constexpr const char* names[] = {"NVRTC_SUCCESS",
                                   "NVRTC_ERROR_OUT_OF_MEMORY",
                                   "NVRTC_ERROR_PROGRAM_CREATION_FAILURE",
                                   "NVRTC_ERROR_INVALID_INPUT",
                                   "NVRTC_ERROR_INVALID_PROGRAM",
                                   "NVRTC_ERROR_INVALID_OPTION",
                                   "NVRTC_ERROR_COMPILATION",
                                   "NVRTC_ERROR_BUILTIN_OPERATION_FAILURE",
                                   "NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
                                   "NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
                                   "NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
                                   "NVRTC_ERROR_INTERNAL_ERROR",
                                   "NVRTC_ERROR_TIME_FILE_WRITE_FAILED",
                                   "NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED",
                                   "NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED",
                                   "NVRTC_ERROR_PCH_CREATE",
                                   "NVRTC_ERROR_CANCELLED",
                                   "NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED"};
  return result < std::size(names) ? names[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  return describeCompiler(
      minor != nullptr ? major : nullptr,
      [&](const auto& nvidia) { return NVIDIAS(nvidia, nvrtcVersion, major, minor); },
      [&] {
        *major = CUDAWAY_MAJOR_VERSION;
        *minor = CUDAWAY_MINOR_VERSION;
      });
}

nvrtcResult nvrtcGetNumSupportedArchs(int* count) {
  return describeCompiler(
      count, [&](const auto& nvidia) { return NVIDIAS(nvidia, nvrtcGetNumSupportedArchs, count); },
      [&] { *count = std::size(architectures); });
}

nvrtcResult nvrtcGetSupportedArchs(int* list) {
  return describeCompiler(
      list, [&](const auto& nvidia) { return NVIDIAS(nvidia, nvrtcGetSupportedArchs, list); },
      [&] { std::ranges::copy(architectures, list); });
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* handle, const char* source, const char* name,
                               int headerCount, const char* const* headers,
                               const char* const* headerNames) {
  if (source == nullptr || !isList(headerCount, headers) || !isList(headerCount, headerNames))
    return NVRTC_ERROR_INVALID_INPUT;
  return cudaway::toolkit::guarded(
      handle, NVRTC_ERROR_INVALID_PROGRAM, NVRTC_ERROR_OUT_OF_MEMORY, [&](nvrtcProgram& result) {
        Program program{.source = source,
                        .name = name != nullptr && *name != '\0' ? name : "default_program"};
        for (int index = 0; index < headerCount; ++index)
          program.headers.emplace(headerNames[index], headers[index]);
        result = new _nvrtcProgram{std::move(program)};
        return NVRTC_SUCCESS;
      });
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* handle) {
  if (handle == nullptr || *handle == nullptr)
    return NVRTC_ERROR_INVALID_PROGRAM;
  delete *handle;
  *handle = nullptr;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram handle, const char* expression) {
  return withProgram(handle, [&](Program& program) {
    if (!program.ptx.empty())
      return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
    if (expression != nullptr)
      program.symbols.try_emplace(expression);
    return validIf(expression != nullptr);
  });
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram handle, int count, const char* const* options) {
  return withProgram(handle, [&](Program& program) {
    return isList(count, options) ? program.compile({options, options + count})
                                  : NVRTC_ERROR_INVALID_INPUT;
  });
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram handle, const char* expression, const char** name) {
  return withProgram(handle, [&](const Program& program) {
    if (expression == nullptr || name == nullptr)
      return NVRTC_ERROR_INVALID_INPUT;
    if (program.ptx.empty())
      return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
    const auto found = program.symbols.find(expression);
    if (found == program.symbols.end() || found->second.empty())
      return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
    *name = found->second.c_str();
    return NVRTC_SUCCESS;
  });
}

#define GETTERS(name, field)                                                                       \
  nvrtcResult nvrtcGet##name##Size(nvrtcProgram handle, size_t* bytes) {                           \
    return withProgram(handle, [&](Program& it) { return validIf(giveSize(it.field, bytes)); });   \
  }                                                                                                \
  nvrtcResult nvrtcGet##name(nvrtcProgram handle, char* text) {                                    \
    return withProgram(handle, [&](Program& it) { return validIf(giveText(it.field, text)); });    \
  }

GETTERS(ProgramLog, log)
GETTERS(PTX, ptx)
GETTERS(CUBIN, ptx)
GETTERS(LTOIR, ptx)
GETTERS(NVVM, ptx)

/// The options for precompiled headers change nothing that a program can see.
nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram handle) {
  return withProgram(handle, [](Program&) { return NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED; });
}

#define MISSING(name)                                                                              \
  extern "C" nvrtcResult name() {                                                                  \
    cudaway::report("{} is not supported", #name);                                                 \
    return NVRTC_ERROR_INTERNAL_ERROR;                                                             \
  }

MISSING(nvrtcGetOptiXIR)
MISSING(nvrtcGetOptiXIRSize)
MISSING(nvrtcGetPCHHeapSize)
MISSING(nvrtcGetPCHHeapSizeRequired)
MISSING(nvrtcSetFlowCallback)
MISSING(nvrtcSetPCHHeapSize)
