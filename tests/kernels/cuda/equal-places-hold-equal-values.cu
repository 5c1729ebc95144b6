// verdict: spares_the_pivot=proved, may_hit_the_pivot=found
// options: --local-size 32

// The pivot's own thread cannot find its place both empty and taken.
__global__ void spares_the_pivot(int *data) {
    __shared__ int s[32];
    s[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    for (int pivot = 0; pivot < 4; pivot++) {
        if (s[threadIdx.x] == 0 && s[pivot] != 0) s[threadIdx.x] = pivot + 1;
        __syncthreads();
    }
    data[threadIdx.x] = s[threadIdx.x];
}

__global__ void may_hit_the_pivot(int *data) {
    __shared__ int s[32];
    s[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    if (s[threadIdx.x] == 0 && s[3] == 0) s[threadIdx.x] = 1;  // expect: lockstep-assumption
    __syncthreads();
    data[threadIdx.x] = s[threadIdx.x];
}
