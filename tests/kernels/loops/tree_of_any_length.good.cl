// With its barriers, the tree has no finding, though no proof covers every length.
// options: --ignore bank-conflict
// verdict: undecided

// ldslint: local-size=64
__kernel void sweep(__global int *data, __local int *tree, int length)
{
    const int lid = get_local_id(0);
    int step = 1;
    tree[2 * lid] = data[2 * lid];
    tree[2 * lid + 1] = data[2 * lid + 1];
    for (int pairs = length / 2; pairs > 0; pairs /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < pairs)
            tree[step * (2 * lid + 2) - 1] += tree[step * (2 * lid + 1) - 1];
        step *= 2;
    }
    for (int pairs = 1; pairs < length; pairs *= 2) {
        step /= 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < pairs) {
            const int left = step * (2 * lid + 1) - 1, right = left + step;
            const int kept = tree[left];
            tree[left] = tree[right];
            tree[right] += kept;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    data[lid] = tree[lid];
}
