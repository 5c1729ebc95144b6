// verdict: found
template <int Width> struct Tile {
    template <int By> __device__ int moved(int i) const { return (i + By) % Width; }
};

// Standard C++ wants the word `template` before `moved`.
template <int Width> __global__ void flip(float *data) {
    __shared__ float s[Width];
    Tile<Width> tile;
    s[tile.moved<2>(threadIdx.x)] = __fmul_rz(data[threadIdx.x], 3.f);
    data[threadIdx.x] = s[63 - threadIdx.x];  // expect: missing-barrier
}

void run(float *data) { flip<64><<<1, 64>>>(data); }
