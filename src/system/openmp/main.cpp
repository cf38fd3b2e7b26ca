// GNU OpenMP's interface for a team of one thread. It takes the place of libgomp.so.1 beside a
// private copy of an engine. A second real runtime would not be safe there: it shares the slots of
// the program's thread keys, and LLVM's, which conda installs under this name, ends the process
// when it finds another.
//
// An engine that needs more than this fails to load, and is passed over.

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming): the names are OpenMP's.
extern "C" {

/// By this, whoever loads an engine sees that it is the runtime in use.
void cudawaySerialOpenMp() {}

void GOMP_parallel(void (*body)(void*), void* data, unsigned /*threads*/, unsigned /*flags*/) {
  body(data);
}

void GOMP_barrier() {}

void omp_set_num_threads(int /*threads*/) {}

int omp_get_max_threads() {
  return 1;
}

int omp_get_num_threads() {
  return 1;
}

int omp_get_thread_num() {
  return 0;
}

int omp_in_parallel() {
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
#pragma GCC visibility pop
