// Joins the device's part of the C library to the host's headers.
#pragma once

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "c_functions.h"

extern "C" {
// glibc's assert macro calls this.
CUDAWAY_DEVICE void __assert_fail(const char* condition, const char* file, unsigned line,
                                  const char* function) {
  __assertfail(condition, file, line, function, sizeof(char));
}
}

// A using-declaration takes only the overloads that it has seen, and <cstdlib> came before ours.
namespace std {
using ::clock;
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
} // namespace std

// For the device's new and delete; see heap.h.
#include <new>
