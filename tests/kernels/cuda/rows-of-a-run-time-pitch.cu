// verdict: proved
// options: --local-size 32

__global__ void scores(const float *in, float *out, int width, int n) {
    extern __shared__ float pool[];
    const int t = threadIdx.x;
    float *rows = pool, *sums = pool + 32 * width;
    for (int x = 0; x < width; x++) rows[t * width + x] = in[x];  // expect: bank-conflict
    __syncthreads();
    for (int y = 0; y < 32; y++) {
        if (y >= n) break;
        float sum = 0;
        for (int x = 0; x < width; x++) sum += rows[y * width + x];
        sums[32 * y + t] = sum;
    }
    out[t] = n > 0 ? sums[t] : 0;
}
