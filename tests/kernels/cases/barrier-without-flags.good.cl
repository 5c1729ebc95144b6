// The corrected twin.
// verdict: proved

#define WG 128
#define PER_ITEM 4

void meet(void)
{
    barrier(CLK_LOCAL_MEM_FENCE);
}

void flip_line(local float *lds, float *reg, uint me)
{
    for (uint k = 0; k < PER_ITEM; ++k)
        lds[k * WG + me] = reg[k];
    meet();
    for (uint k = 0; k < PER_ITEM; ++k)
        reg[k] = lds[PER_ITEM * WG - 1 - (k * WG + me)];
}

kernel __attribute__((reqd_work_group_size(WG, 1, 1))) void flip(global float *io)
{
    local float lds[PER_ITEM * WG];
    float reg[PER_ITEM];
    const uint me = get_local_id(0);
    io += get_group_id(0) * PER_ITEM * WG;

    for (uint k = 0; k < PER_ITEM; ++k) reg[k] = io[k * WG + me];
    flip_line(lds, reg, me);
    for (uint k = 0; k < PER_ITEM; ++k) io[k * WG + me] = reg[k];
}
