// All that differs between the versions of a math library. The build compiles it for each.
#include "api/math/version.h"

#include <string_view>

namespace cudaway::api {
namespace {

struct Release {
  std::string_view library;
  LibraryVersion version;
};

// Those of CUDA 11.8, 12.9 and 13.0, and of the libraries released apart from it.
constexpr Release releases[] = {
    {"cublas", {11, 11, 3}},  {"cublasLt", {11, 11, 3}},  {"cufft", {10, 9, 0}},
    {"cublas", {12, 9, 1}},   {"cublas", {13, 1, 0}},     {"cublasLt", {12, 9, 1}},
    {"cublasLt", {13, 1, 0}}, {"cufft", {11, 4, 1}},      {"cufft", {12, 0, 0}},
    {"curand", {10, 4, 0}},   {"cusparse", {12, 6, 3}},   {"cusolver", {11, 7, 5}},
    {"cusolver", {12, 0, 4}}, {"cusparseLt", {0, 10, 0}}, {"nccl", {2, 32, 3}},
    {"cufile", {0, 0, 0}},    {"cupti", {12, 9, 0}},      {"cupti", {13, 0, 0}},
    {"cudnn", {8, 9, 7}},     {"cudnn", {9, 19, 0}}};

consteval LibraryVersion versionOf(const char* library, int major) noexcept {
  const Release* release = releases;
  while (release->library != library || release->version.parts[0] != major)
    ++release;
  return release->version;
}

} // namespace

constinit const LibraryVersion libraryVersion = versionOf(CUDAWAY_LIBRARY, CUDAWAY_MAJOR);

} // namespace cudaway::api
