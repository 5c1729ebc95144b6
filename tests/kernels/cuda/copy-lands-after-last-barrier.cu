// The copy is awaited only behind the iteration's last barrier, so the next one reads too early.
// options: --local-size 64 --ignore async-copy,missing-barrier
// verdict: found
#include <cuda_pipeline.h>

__global__ void late(int *data, int n)
{
    __shared__ int row[64];
    int lane = threadIdx.x, sum = 0;
    for (int k = 0; k < n; k++) {
        if (k > 5) sum += row[63 - lane];
        __syncthreads();
        if (k > 4) __pipeline_memcpy_async(&row[lane], &data[k * 64 + lane], 4);
        __pipeline_commit();
        __syncthreads();
        __pipeline_wait_prior(0);
    }
    data[lane] = sum;
}
