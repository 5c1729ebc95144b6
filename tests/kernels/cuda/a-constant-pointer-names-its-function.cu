// verdict: waits=proved, hurries=found, by_traits=proved, at_run_time=undecided
// options: --local-size 64
typedef void (*Pause)();
__device__ void wait() { __syncthreads(); }
__device__ void hurry() {}

constexpr __device__ Pause pause_for(int kind) {
    switch (kind) {
        case 0: return wait;
        default: return hurry;
    }
}
template <int> struct Traits { static constexpr Pause pause = wait; };

__global__ void waits(int *out) {
    __shared__ int s[64];
    constexpr Pause pause = pause_for(0);
    s[threadIdx.x] = out[threadIdx.x];
    pause();
    out[threadIdx.x] = s[63 - threadIdx.x];
}

__global__ void hurries(int *out) {
    __shared__ int s[64];
    constexpr Pause pause = pause_for(1);
    s[threadIdx.x] = out[threadIdx.x];
    (*pause)();
    out[threadIdx.x] = s[63 - threadIdx.x];  // expect: missing-barrier
}

__global__ void by_traits(int *out) {
    __shared__ int s[64];
    s[threadIdx.x] = out[threadIdx.x];
    Traits<1>::pause();
    out[threadIdx.x] = s[63 - threadIdx.x];
}

__global__ void at_run_time(int *out, int kind) {
    __shared__ int s[64];
    Pause pause = wait;
    if (kind) pause = hurry;
    s[threadIdx.x] = out[threadIdx.x];
    pause();
    out[threadIdx.x] = s[63 - threadIdx.x];
}
