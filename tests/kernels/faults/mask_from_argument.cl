// A mask that an argument gives is no excuse: the race is there for every segment length.
// options: --ignore bank-conflict
// verdict: found

// ldslint: local-size=256
__kernel void segments(__global uint *data, __local uint *row, uint length)
{
    const uint lid = get_local_id(0);
    const uint at = 2 * lid - (lid & (length - 1)) + length;
    row[at] = data[lid];
    data[lid] = row[at - 1];  // expect: missing-barrier
}
