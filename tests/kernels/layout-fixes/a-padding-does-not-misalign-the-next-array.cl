// One more word in each row would push `raw` off its alignment.
// options: --local-size 32 --select bank-conflict --min-degree 2 --target cdna4
// help: adds no bytes
kernel void k(global uint *out) {
    const int lid = get_local_id(0);
    local uint t[31][32], raw[128];
    for (int i = 0; i < 31; i++) t[i][lid] = out[i];
    ((local uint4 *)raw)[lid] = lid;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < 4) out[4096 + lid] = t[lid][5] + raw[lid];  // expect: bank-conflict
}
