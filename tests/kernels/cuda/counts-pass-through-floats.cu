// verdict: tiles=found, tree=proved, near_a_power=undecided
// options: --local-size 64

__global__ void tiles(const float *in, float *out, int n) {
    __shared__ float s[64];
    for (size_t tile = blockIdx.x; tile < (n + 63) / 64; tile += gridDim.x) {
        const int count = fminf(n - tile * 64, 64);
        if (threadIdx.x < count) s[threadIdx.x] = in[64 * tile + threadIdx.x];  // expect: missing-barrier
        __syncthreads();
        for (int i = tile == blockIdx.y ? threadIdx.x + 1 : 0; i < count; i++) out[threadIdx.x] += s[i];
    }
}

__global__ void tree(float *data) {
    __shared__ float s[64];
    s[threadIdx.x] = data[threadIdx.x];
    for (int level = 1; level <= __log2f(64); level++) {
        __syncthreads();
        const int step = __powf(2, level);
        if (threadIdx.x % step == 0) s[threadIdx.x] += s[threadIdx.x + step / 2];
    }
    data[threadIdx.x] = s[threadIdx.x];
}

// The fast function may give a little less than 9.
__global__ void near_a_power(float *data) {
    __shared__ float s[128];
    s[threadIdx.x * ((int)__powf(3, 2) - 8)] = data[threadIdx.x];
}
