// options: --local-size 32 --select bank-conflict
// fix: none
// help: have the host pass
__global__ void k(float *out) {
    extern __shared__ float t[][32];
    for (int i = 0; i < 32; i++) t[i][threadIdx.x] = out[i];
    __syncthreads();
    out[threadIdx.x] = t[threadIdx.x][5];  // expect: bank-conflict
}
