// The statuses that cuSPARSE and cuSPARSELt share.
#pragma once

#include "api/math/arguments.h"

#include <cusparse.h>

namespace cudaway::api {

constexpr StatusText sparseStatuses[] = {
    {0, "CUSPARSE_STATUS_SUCCESS", "no error"},
    {1, "CUSPARSE_STATUS_NOT_INITIALIZED", "CUDA could not start"},
    {2, "CUSPARSE_STATUS_ALLOC_FAILED", "out of memory"},
    {3, "CUSPARSE_STATUS_INVALID_VALUE", "an argument is not valid"},
    {4, "CUSPARSE_STATUS_ARCH_MISMATCH", "the device lacks a feature"},
    {5, "CUSPARSE_STATUS_MAPPING_ERROR", "device memory could not be reached"},
    {6, "CUSPARSE_STATUS_EXECUTION_FAILED", "the work failed on the device"},
    {7, "CUSPARSE_STATUS_INTERNAL_ERROR", "internal error"},
    {8, "CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED", "this kind of matrix is not supported"},
    {9, "CUSPARSE_STATUS_ZERO_PIVOT", "a pivot is zero"},
    {10, "CUSPARSE_STATUS_NOT_SUPPORTED", "not supported"},
    {11, "CUSPARSE_STATUS_INSUFFICIENT_RESOURCES", "too few resources"}};

inline int sparseCodeOf(Status status) {
  switch (status) {
  case Status::InvalidValue:
    return CUSPARSE_STATUS_INVALID_VALUE;
  case Status::NotInitialized:
  case Status::NoDevice:
    return CUSPARSE_STATUS_NOT_INITIALIZED;
  case Status::OutOfMemory:
    return CUSPARSE_STATUS_ALLOC_FAILED;
  case Status::NotSupported:
    return CUSPARSE_STATUS_NOT_SUPPORTED;
  default:
    return CUSPARSE_STATUS_EXECUTION_FAILED;
  }
}

} // namespace cudaway::api
