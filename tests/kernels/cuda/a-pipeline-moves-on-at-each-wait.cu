// verdict: proved
// options: --local-size 64
#include <cuda/pipeline>

// A thread's own pipeline needs no `consumer_release`.
__global__ void sum(const float *in, float *out, int n) {
    __shared__ float s[64];
    auto pipe = cuda::make_pipeline();
    float total = 0;
    for (int i = 0; i < n; i++) {
        pipe.producer_acquire();
        cuda::memcpy_async(&s[threadIdx.x], &in[64 * i + threadIdx.x], sizeof(float), pipe);
        pipe.producer_commit();
        pipe.consumer_wait();
        __syncthreads();
        total += s[63 - threadIdx.x];
        __syncthreads();
    }
    out[threadIdx.x] = total;
}
