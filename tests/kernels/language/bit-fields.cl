// Two fields in one word are not two objects.
// options: --local-size 64
// verdict: undecided
typedef struct { uint low : 4; uint high : 4; } nibbles;

__kernel void halves(__global int *data)  // expect: not-analyzed
{
    __local nibbles tile[32];
    int i = get_local_id(0);
    if (i & 1) tile[i / 2].low = 1;
    else tile[i / 2].high = 2;
}
