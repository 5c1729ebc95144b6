// 16 slabs of 4 KB are twice what a work-group may have.
// options: --target gcn1
// verdict: proved

// ldslint: local-size=16
__kernel void big_slabs(__global uint *data)  // expect: lds-overflow, partial-wavefront
{
    __local uint slabs[1024][16];
    const int lid = get_local_id(0);

    for (int i = 0; i < 1024; i++)
        slabs[i][lid] = data[i * get_global_size(0) + get_global_id(0)];
    for (int i = 0; i < 1024; i++)
        data[i * get_global_size(0) + get_global_id(0)] = slabs[1023 - i][lid];
}
