// verdict: named=proved, active=undecided, in_assembly=undecided, as_barrier=undecided
// options: --local-size 64
// A warp may be split at any time, and then each part gets its own mask.

__global__ void named(int *out) {
    __shared__ int s[2];
    s[threadIdx.x / 32] = __ballot_sync(~0u, out[threadIdx.x]);
    __syncthreads();
    out[threadIdx.x] = s[0];
}

__global__ void active(int *out) {
    __shared__ int s[2];
    s[threadIdx.x / 32] = __ballot_sync(__activemask(), out[threadIdx.x]);
    __syncthreads();
    out[threadIdx.x] = s[0];
}

__global__ void in_assembly(int *out) {
    __shared__ int s[65];
    unsigned before, after;
    asm volatile("activemask.b32 %0;" : "=r"(before));
    asm volatile("activemask.b32 %0;" : "=r"(after));
    s[threadIdx.x + (before != after)] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = s[0];
}

__global__ void as_barrier(int *out) {
    __shared__ int s[64];
    s[threadIdx.x] = out[threadIdx.x];
    __syncwarp(__activemask());
    out[threadIdx.x] = s[threadIdx.x ^ 1];
}
