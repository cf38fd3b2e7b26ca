// What our own files in lib/cudaway, and the libraries that we load, are called on this system.
#pragma once

#include <string>

namespace cudaway::system {

#ifdef _WIN32
constexpr const char* compilerName = "cudaway-compile.exe";
constexpr const char* driverLibraryName = "nvcuda.dll";
constexpr const char* openBlasName = "libopenblas.dll";
constexpr const char* oneDnnNames[] = {"dnnl.dll"};
#else
constexpr const char* compilerName = "cudaway-compile";
constexpr const char* driverLibraryName = "libcuda.so.1";
constexpr const char* openBlasName = "libopenblas.so.0";
constexpr const char* oneDnnNames[] = {"libdnnl.so.3", "libdnnl.so.2"};
#endif
constexpr const char* serialOpenMpName = "libcudaway-serial-openmp.so";

/// Of our replacement for the NVIDIA library with this soname.
std::string replacementName(std::string soname);

} // namespace cudaway::system
