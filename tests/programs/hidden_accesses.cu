// Is only compiled to a cubin for Hopper, in which a test looks for each kind of access.
extern "C" {

__constant__ float factor;
__managed__ float total;
__device__ float counter;
__device__ float* to_counter = &counter;

__global__ void plain() { total = factor + *to_counter; }

__global__ void samples(cudaTextureObject_t texture) { counter = tex1Dfetch<float>(texture, 0); }

__global__ void draws(cudaSurfaceObject_t surface) { surf2Dwrite(1.0F, surface, 0, 0); }

__global__ void loads_tile(const void* map, int shared) {
  asm volatile(
      "cp.async.bulk.tensor.1d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%1], [%0, {%1}], [%1];" ::"l"(map),
      "r"(shared));
}

__global__ void stores_tile(const void* map, int shared) {
  asm volatile("cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [%0, {%1}], [%1];" ::"l"(map),
               "r"(shared));
}
}
