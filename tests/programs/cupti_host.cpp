// Stands in for PyTorch: it loads the libcupti that its argument names, and then starts the
// injected library as the driver does.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

int main(int /*argc*/, char** argv) {
  void* const cupti = dlopen(argv[1], RTLD_NOW);
  void* const injection = dlopen(std::getenv("CUDA_INJECTION64_PATH"), RTLD_NOW);
  if (cupti == nullptr || injection == nullptr) {
    std::fputs(dlerror(), stderr);
    return 1;
  }
  reinterpret_cast<int (*)()>(dlsym(injection, "InitializeInjection"))();
  std::fputs("done", stdout);
}
