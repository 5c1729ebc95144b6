// A program's own overload does not hide the built-in ones.
// options: --local-size 64
// verdict: counted=found, clamped=found, own=proved, narrow=proved, declared=undecided
typedef struct { float re, im; } complex;

__attribute__((overloadable)) float atomic_add(volatile __local float *sum, float x) { return x; }
__attribute__((overloadable)) complex min(complex a, complex b) { return a; }
__attribute__((overloadable)) float clz(float x) { return 0; }
__attribute__((overloadable)) void pass(__local float *tile) {}
__attribute__((overloadable)) void pass(__local int *tile);

__kernel void counted(__global int *data)
{
    __local int tile[64];
    int i = get_local_id(0);
    tile[i] = 0;
    atomic_add(&tile[63 - i], 1);  // expect: missing-barrier
}

__kernel void clamped(__global int *data)
{
    __local int tile[64];
    int i = get_local_id(0);
    tile[min(i, 5)] = i;  // expect: data-race
}

__kernel void own(__global float *data)
{
    __local float tile[64];
    int i = get_local_id(0);
    tile[i] = 0;
    data[i] = atomic_add(&tile[63 - i], 1);
}

__kernel void narrow(__global int *data)
{
    __local int tile[128];
    int i = get_local_id(0);
    tile[i * (clz(1) - 30)] = i;
}

__kernel void declared(__global int *data)
{
    __local int tile[64];
    pass(tile);
}
