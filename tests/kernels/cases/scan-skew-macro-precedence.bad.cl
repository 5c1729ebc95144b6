// A two-term padding macro like the one the poster could not make sense of lacks parentheses round
// its shifts, adds nothing, and leaves the scan tree conflicting.
// verdict: proved

#define N 512
#define LOG_BANKS 5
#define SKEW(i) ((i) >> LOG_BANKS + (i) >> (2 * LOG_BANKS))
#define NODE(i) tree[(i) + SKEW(i)]

// ldslint: local-size=256
__kernel void exclusive_scan(__global uint *data)
{
    __local uint tree[N + (N >> LOG_BANKS)];
    const uint t = get_local_id(0);
    data += get_group_id(0) * N;
    NODE(t) = data[t];
    NODE(t + N / 2) = data[t + N / 2];

    for (uint gap = 1; gap < N; gap <<= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint hi = gap * (2 * t + 2) - 1, lo = hi - gap;
        if (hi < N)
            NODE(hi) += NODE(lo);  // expect: bank-conflict(16), bank-conflict(16), bank-conflict(16)
    }
    if (t == 0)
        NODE(N - 1) = 0;
    for (uint gap = N / 2; gap > 0; gap >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint hi = gap * (2 * t + 2) - 1, lo = hi - gap;
        if (hi < N) {
            const uint left = NODE(lo);  // expect: bank-conflict(16)
            NODE(lo) = NODE(hi);  // expect: bank-conflict(16), bank-conflict(16)
            NODE(hi) += left;  // expect: bank-conflict(16), bank-conflict(16)
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    data[t] = NODE(t);
    data[t + N / 2] = NODE(t + N / 2);
}
