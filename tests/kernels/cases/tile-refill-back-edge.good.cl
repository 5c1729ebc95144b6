// The corrected twin.
// verdict: proved

#define TS 16

// ldslint: local-size=16,16
__kernel void matmul(const int M, const int N, const int K,
                     __global const float *restrict A,
                     __global const float *restrict B,
                     __global float *restrict C)
{
    __local float ta[TS][TS];
    __local float tb[TS][TS];
    const int x = get_local_id(0), y = get_local_id(1);
    const int col = get_global_id(0), row = get_global_id(1);
    float acc = 0.0f;

    for (int k0 = 0; k0 < K; k0 += TS) {
        ta[y][x] = (row < M && k0 + x < K) ? A[row * K + k0 + x] : 0.0f;
        tb[y][x] = (col < N && k0 + y < K) ? B[(k0 + y) * N + col] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE);
        #pragma unroll
        for (int k = 0; k < TS; k++)
            acc = mad(ta[y][k], tb[k][x], acc);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < M && col < N)
        C[row * N + col] = acc;
}
